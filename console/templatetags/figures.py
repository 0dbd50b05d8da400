"""How numbers and links are written on the console's pages."""

from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html

from crowds.money import written
from modeling.runs import describe_metrics

register = template.Library()
register.filter("metrics", describe_metrics)
register.filter("money", written)

UNDEFINED = "–"


@register.filter
def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{share:.1%}".replace(".0%", "%")


@register.filter
def coefficient(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:z.2f}".replace("-", "−")


@register.filter
def at(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.simple_tag(takes_context=True)
def address(context: template.Context, path: str) -> str:
    """The path as a link that can be sent to someone."""
    return (
        settings.TURNOUT_URL + path if settings.TURNOUT_URL else context["request"].build_absolute_uri(path)
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, route: str, title: str) -> str:
    path = reverse(route, args=[context["study"].name])
    current = format_html(' aria-current="{}"', "page") if context["request"].path == path else ""
    return format_html('<a href="{}"{}>{}</a>', path, current, title)
