"""A ranking's tables as rows of plain text, for LaTeX, Markdown and terminals."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from agreement.estimate import Estimate
from agreement.systems.analysis import Analysis
from agreement.systems.explanations import Breakdown
from reports.render.numbers import UNDEFINED, capitalised, cell, coefficient
from reports.systems.render.explaining import whole_percent
from reports.systems.render.wording import Scores, printable, rank_range, score_name, some_of


class Rows(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def ranking_rows(analysis: Analysis) -> Rows:
    scores = Scores(analysis)
    return Rows(
        ["System", capitalised(score_name(analysis)), "Rank"],
        [
            [printable(each.name), scores.cell(each.score, each.low, each.high), rank_range(each)]
            for each in analysis.systems
        ],
    )


def judge_rows(analysis: Analysis) -> Rows:
    def written(estimate: Estimate, form: Callable[[float | None], str]) -> str:
        return cell(msgspec.to_builtins(estimate), form)

    return Rows(
        ["Judge", "Kendall's τ", "Spearman's ρ", "Same order", "Alike / reversed", "Its best"],
        [
            [
                printable(judge.name),
                written(judge.kendall, coefficient),
                written(judge.spearman, coefficient),
                written(judge.same_order, whole_percent),
                f"{judge.alike:,} / {judge.reversed:,}" if judge.told_apart else UNDEFINED,
                printable(some_of(judge.top)) or UNDEFINED,
            ]
            for judge in analysis.judges
        ],
    )


def judge_notes(analysis: Analysis) -> list[str]:
    """What the judges' table has no room for."""
    notes = (
        (judge.name, judge.note if judge.kendall.reason is None else f"Undefined, as {judge.kendall.reason}.")
        for judge in analysis.judges
    )
    return [printable(f"{name}: {note}") for name, note in notes if note]


def breakdown_rows(breakdown: Breakdown) -> Rows:
    """A row for each group: the system that comes first, and the systems that are not shown to be behind any."""
    rows = []
    for group in breakdown.groups:
        behind = {pair.second for pair in group.differing}
        open_to = [system.name for system in group.systems if system.name not in behind]
        best, may_be = (
            (group.systems[0].name, some_of(open_to)) if group.systems else (UNDEFINED, group.reason)
        )
        if group.systems and not behind:
            may_be = "any"
        rows.append([printable(group.value), f"{group.votes:,}", printable(best), printable(may_be or "")])
    return Rows([printable(breakdown.field), "Votes", "Comes first", "May be the best"], rows)
