"""Lays rankings out for templates/report/systems/rankings.html."""

from collections.abc import Mapping
from typing import Any

from agreement.systems.analysis import Analysis
from agreement.systems.results import Comparison
from reports.render.numbers import UNDEFINED, capitalised, p_value
from reports.systems.render.axes import Axis
from reports.systems.render.cards import breakdown_card, effect_cards, judge_card
from reports.systems.render.findings import findings, headline, lead, overlap_note
from reports.systems.render.wording import Scores, basis, direction, printable, rank_range, score_name

# With more systems, the rows are set closer, and there is no matrix.
FEW_SYSTEMS = 20
# With so few, the list of all pairs is short, and says more than a matrix.
LISTED_SYSTEMS = 4
MEANINGS = {
    "mean": "",
    "adjusted_mean": "Ratings are adjusted for harsh and lenient workers.",
    "bradley_terry": "Zero is the average system. A lead of 1 means winning 73% of the time, a tie counting half.",
    "penalty": "The penalty is the weighted count of errors in an output.",
}


def laid_out(analyses: Mapping[str, Analysis]) -> list[dict[str, Any]]:
    """What the template draws of each question's ranking."""
    return [
        {
            "key": key,
            "title": printable(analysis.question or (key if len(analyses) > 1 else "")),
            "headline": headline(analysis),
            "findings": findings(analysis),
            "basis": basis(analysis),
            "chart": _chart(analysis),
            "pairs": _pairs(analysis),
            "effects": effect_cards(analysis),
            "breakdowns": [breakdown_card(analysis, each) for each in analysis.breakdowns],
            "judges": judge_card(analysis),
        }
        for key, analysis in analyses.items()
    ]


def _chart(analysis: Analysis) -> dict[str, Any]:
    scores, systems = Scores(analysis), analysis.systems
    ends = (value for each in systems for value in (each.low, each.score, each.high))
    axis = Axis.around(ends, 0 if analysis.method == "bradley_terry" else None)
    has_leaders = any(each.rank_low > 1 for each in systems)
    return {
        "title": capitalised(score_name(analysis)),
        "direction": direction(analysis),
        "meaning": MEANINGS[analysis.method],
        "overlap": overlap_note(analysis),
        "is_dense": len(systems) > FEW_SYSTEMS,
        "has_leaders": has_leaders,
        "ticks": axis.ticks() if any(each.score is not None for each in systems) else [],
        "origin": axis.origin_place,
        "rows": [
            {
                "name": printable(each.name),
                "ranks": rank_range(each),
                "may_lead": has_leaders and each.rank_low == 1,
                "whisker": axis.whisker(each.score, each.low, each.high),
                "score": scores.figure(each.score),
                "interval": scores.interval(each.low, each.high),
                "reason": printable(each.reason or ""),
                "votes": each.votes,
            }
            for each in systems
        ],
    }


def _pairs(analysis: Analysis) -> dict[str, Any] | None:
    """A matrix where systems are few, and a list of all pairs or else of the best system's."""
    names, pairs = [each.name for each in analysis.systems], analysis.comparisons
    if len(names) < 3:
        return None
    is_whole, scores = len(names) <= FEW_SYSTEMS, Scores(analysis)
    listed = pairs if is_whole else [pair for pair in pairs if pair.first == names[0]]
    apart = sum(pair.differ for pair in pairs)
    return {
        "count": len(pairs),
        "apart": apart,
        "matrix": _matrix(names, pairs) if is_whole and apart and len(names) > LISTED_SYSTEMS else None,
        "is_open": len(names) <= LISTED_SYSTEMS,
        "only_of": "" if is_whole else printable(names[0]),
        "rows": [_pair_row(analysis, pair, scores) for pair in listed],
    }


def _pair_row(analysis: Analysis, pair: Comparison, scores: Scores) -> dict[str, Any]:
    value, low, high = lead(analysis, pair)
    return {
        "first": printable(pair.first),
        "second": printable(pair.second),
        "lead": scores.figure(value),
        "interval": scores.interval(low, high),
        "p": UNDEFINED if pair.p_corrected is None else p_value(pair.p_corrected).removeprefix("= "),
        "differ": pair.differ,
        "more_prompts": pair.more_prompts,
        "reason": printable(pair.reason or ""),
    }


def _matrix(names: list[str], pairs: list[Comparison]) -> list[tuple[str, list[str]]]:
    """For each system, how it stands to each: "ahead", "behind", "level" or "same"."""
    ahead = {(pair.first, pair.second) for pair in pairs if pair.differ}

    def standing(row: str, column: str) -> str:
        if row == column:
            return "same"
        return "ahead" if (row, column) in ahead else "behind" if (column, row) in ahead else "level"

    return [(printable(row), [standing(row, column) for column in names]) for row in names]
