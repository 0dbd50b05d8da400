import secrets

from django import template
from django.utils.html import format_html

from console.once import FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def form_fields(context: template.Context) -> str:
    """The hidden fields of every console form: the CSRF token, and what tells a repeat from a new request."""
    hidden = '<input type="hidden" name="{}" value="{}">'
    return format_html(
        hidden * 2, "csrfmiddlewaretoken", context["csrf_token"], FIELD, secrets.token_urlsafe(12)
    )
