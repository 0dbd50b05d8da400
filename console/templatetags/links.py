from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()

# Pages that belong under another's tab.
WITHIN = {"try": ["tried"], "crowds": ["publish", "invitations"], "review": ["decide"]}


@register.simple_tag(takes_context=True)
def address(context: template.Context, path: str) -> str:
    """The path as a link that can be sent to someone."""
    return (
        settings.TURNOUT_URL + path if settings.TURNOUT_URL else context["request"].build_absolute_uri(path)
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, route: str, title: str, of: Any = None) -> str:
    path = reverse(route, args=[(of or context["study"]).name])
    current = (
        format_html(' aria-current="{}"', "page")
        if context["request"].resolver_match.url_name in (route, *WITHIN.get(route, []))
        else ""
    )
    return format_html('<a href="{}"{}>{}</a>', path, current, title)
