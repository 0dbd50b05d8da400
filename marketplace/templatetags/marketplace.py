"""How amounts and durations are written on the marketplace's pages."""

from django import template

from marketplace.money import dollars

register = template.Library()


@register.filter
def usd(cents: int) -> str:
    return f"${dollars(cents)}"


@register.filter
def duration(seconds: int) -> str:
    for unit, length in [("days", 86400), ("hours", 3600), ("minutes", 60)]:
        if seconds >= 2 * length:
            return f"{seconds // length} {unit}"
    return f"{seconds} seconds"
