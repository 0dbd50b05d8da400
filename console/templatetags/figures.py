"""How numbers are written on the console's pages."""

from typing import Any

from django import template

from modeling.runs import describe_metrics

register = template.Library()
register.filter("metrics", describe_metrics)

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
