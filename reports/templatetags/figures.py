"""Figures and small charts for templates. Charts are SVG in percent coordinates, so they fit any width."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from crowds.money import written
from modeling.runs import describe_metrics
from reports.render import numbers

register = template.Library()
register.filter("metrics", describe_metrics)
register.filter("money", written)
register.filter("percent", numbers.percent)
register.filter("coefficient", numbers.coefficient)
register.filter("p_value", numbers.p_value)

FORMS = {"percent": numbers.percent, "coefficient": numbers.coefficient}
# Kappa seldom falls far below zero, so its axis starts here.
LOWEST_KAPPA = -0.25


@register.filter
def interval(estimate: Mapping[str, Any], form: str = "coefficient") -> str:
    return numbers.interval(estimate, FORMS[form])


@register.filter
def shade(share: float | None) -> str:
    """The class of a heat map's cell."""
    return "" if share is None else f"h{min(max(int(share * 6), 0), 5)}"


@register.filter
def place(share: float | None) -> str:
    return f"{100 * min(max(share or 0, 0), 1):.1f}%"


@register.filter
def from_top(share: float | None) -> str:
    return place(1 - (share or 0))


@register.simple_tag
def whisker(estimate: Mapping[str, Any], chance: float | None = None, form: str = "coefficient") -> str:
    """A dot with its interval, and a tick at what chance would give."""
    if estimate["value"] is None:
        return ""
    start, mark = (LOWEST_KAPPA, 0.0) if form == "coefficient" else (0, chance or 0)
    ends = [estimate["value"] if estimate[end] is None else estimate[end] for end in ("low", "value", "high")]
    return format_html(
        '<svg class="whisker" aria-hidden="true"><line class="axis" x2="100%" y1="50%" y2="50%"/>'
        '<line class="tick" x1="{0}" x2="{0}" y2="100%"/><line class="span" x1="{1}" x2="{3}" y1="50%" y2="50%"/>'
        '<circle cx="{2}" cy="50%" r="4.5"/></svg>',
        *(place((value - start) / (1 - start)) for value in (mark, *ends)),
    )


@register.simple_tag
def bar(share: float | None) -> str:
    return format_html(
        '<svg class="bar-chart" aria-hidden="true"><rect width="{}" height="100%" rx="3"/></svg>',
        place(share),
    )
