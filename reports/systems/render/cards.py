"""Lays out the cards under a ranking's chart: length and position, breakdowns, and judges."""

from typing import Any

from agreement.systems.analysis import Analysis
from agreement.systems.explanations import Breakdown, Effect, Group
from reports.systems.render import explaining
from reports.systems.render.axes import Axis
from reports.systems.render.tables import breakdown_rows
from reports.systems.render.wording import Scores, printable, rank_range, some_of

# The axis of a share of wins reaches at least so far from a half, so that a small effect looks small.
LEAST_REACH = 0.15
# A breakdown with no more systems than this shows their scores at once.
OPEN_SYSTEMS = 6


def effect_cards(analysis: Analysis) -> dict[str, Any]:
    """A card for each effect that is known, and a sentence for each that is not."""
    scores = Scores(analysis)
    length = {
        "title": "Does length matter?",
        "sentence": explaining.length_sentence(analysis),
        "more": explaining.equal_length_sentence(analysis),
        "standings": [
            (each.rank, printable(each.name), scores.figure(each.score), each.plain_rank - each.rank)
            for each in analysis.at_equal_length
        ],
    }
    position = {"title": "Does position matter?", "sentence": explaining.position_sentence(analysis)}
    both: list[tuple[dict[str, Any], Effect]] = [(length, analysis.length), (position, analysis.position)]
    return {
        "known": [card | _plot(analysis, effect) for card, effect in both if effect.value is not None],
        "unknown": [card["sentence"] for card, effect in both if effect.value is None and card["sentence"]],
    }


def _plot(analysis: Analysis, effect: Effect) -> dict[str, Any]:
    """The effect on an axis that has no effect at its middle."""
    is_share = explaining.is_paired(analysis)
    origin = 0.5 if is_share else 0
    ends = [abs(each - origin) for each in (effect.low, effect.value, effect.high) if each is not None]
    reach = max(*ends, LEAST_REACH if is_share else 0)
    axis = Axis.around([origin - reach, origin + reach], origin)
    return {
        "whisker": axis.whisker(effect.value, effect.low, effect.high),
        "ticks": axis.ticks("%" if is_share else ""),
        "origin": axis.origin_place,
    }


def breakdown_card(analysis: Analysis, breakdown: Breakdown) -> dict[str, Any]:
    scores = Scores(analysis)
    groups = [group for group in breakdown.groups if group.systems]
    columns = [_column(group, scores) for group in groups]
    return {
        "field": printable(breakdown.field),
        "sentence": explaining.breakdown_sentence(breakdown),
        "note": printable(breakdown.note),
        "summary": breakdown_rows(breakdown).rows,
        "values": [printable(group.value) for group in groups],
        "is_open": len(analysis.systems) <= OPEN_SYSTEMS,
        "rows": [
            (printable(system.name), [column.get(system.name) for column in columns])
            for system in analysis.systems
        ],
    }


def _column(group: Group, scores: Scores) -> dict[str, dict[str, Any]]:
    return {
        each.name: {"score": scores.figure(each.score), "ranks": rank_range(each), "is_best": not place}
        for place, each in enumerate(group.systems)
    }


def judge_card(analysis: Analysis) -> dict[str, Any] | None:
    if not analysis.judges:
        return None
    has_negative = any(min(judge.kendall.low or 0, judge.kendall.value or 0) < 0 for judge in analysis.judges)
    axis = Axis(-1 if has_negative else 0, 1, 0)
    return {
        "ticks": [
            (axis.place(value), label)
            for value, label in ((-1, "−1"), (0, "0"), (1, "1"))
            if value >= axis.start
        ],
        "origin": axis.origin_place,
        "rows": [
            {
                "judge": judge,
                "name": printable(judge.name),
                "whisker": axis.whisker(judge.kendall.value, judge.kendall.low, judge.kendall.high),
                "same_order": [
                    explaining.whole_percent(each)
                    for each in (judge.same_order.value, judge.same_order.low, judge.same_order.high)
                ],
                "top": printable(some_of(judge.top)),
                "note": printable(judge.note),
            }
            for judge in analysis.judges
        ],
    }
