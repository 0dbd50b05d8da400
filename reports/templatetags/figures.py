"""Figures and small charts for templates. Charts are SVG in percent coordinates, so they fit any width."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.utils.html import format_html

from crowds import money
from modeling.runs import describe_metrics
from reports.render import numbers

register = template.Library()
register.filter("metrics", describe_metrics)
register.filter("money", money.written)
register.filter("percent", numbers.percent)
register.filter("coefficient", numbers.coefficient)
register.filter("p_value", numbers.p_value)

# Kappa seldom falls far below zero, so its axis starts here.
LOWEST_KAPPA = -0.25
LONG_DISTRIBUTION = 24


@register.filter
def interval(estimate: Mapping[str, Any], form: str = "coefficient") -> str:
    return numbers.interval(estimate, numbers.FORMS[form])


@register.filter
def written(value: float | None, form: str) -> str:
    return numbers.FORMS[form](value)


@register.filter
def with_lengths(bins: Sequence[Any]) -> list[tuple[Any, float]]:
    """Each bin of a distribution, and its count as a share of the largest. In a long one, only those chosen."""
    counts = [each["count"] if isinstance(each, Mapping) else each.count for each in bins]
    return [
        (each, count / max(*counts, 1))
        for each, count in zip(bins, counts, strict=True)
        if count or len(bins) <= LONG_DISTRIBUTION
    ]


@register.simple_tag(takes_context=True)
def title(context: template.Context, text: str) -> str:
    """A card's heading. With several questions, it stands under that of its question."""
    return format_html("<h{0}>{1}</h{0}>", 2 if context.get("only") else 3, text)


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
    start, mark = (LOWEST_KAPPA, 0.0) if form == "coefficient" else (0, chance or 0)
    return _whisker(estimate, start, 1, mark)


@register.simple_tag
def rank_whisker(estimate: Mapping[str, Any], things: int) -> str:
    """The same for a mean rank, with the tick at the middle rank."""
    return _whisker(estimate, 1, max(things, 2), (1 + things) / 2)


def _whisker(estimate: Mapping[str, Any], start: float, end: float, mark: float) -> str:
    if estimate["value"] is None:
        return ""
    ends = [estimate["value"] if estimate[at] is None else estimate[at] for at in ("low", "value", "high")]
    return format_html(
        '<svg class="whisker" aria-hidden="true"><line class="axis" x2="100%" y1="50%" y2="50%"/>'
        '<line class="tick" x1="{0}" x2="{0}" y2="100%"/><line class="span" x1="{1}" x2="{3}" y1="50%" y2="50%"/>'
        '<circle cx="{2}" cy="50%" r="4.5"/></svg>',
        *(place((value - start) / (end - start)) for value in (mark, *ends)),
    )


@register.simple_tag
def bar(share: float | None) -> str:
    return format_html(
        '<svg class="bar-chart" aria-hidden="true"><rect width="{}" height="100%" rx="3"/></svg>',
        place(share),
    )
