"""Lays a report's figures out for templates/report/body.html."""

import math
from typing import TYPE_CHECKING, Any

from annotation.studies.pooling import in_words
from reports.questions import sections_of
from reports.render.final_labels import are_the_crowds, final_rows
from reports.render.rounds import compared, selection_note, versions_sentence
from reports.systems import reported

if TYPE_CHECKING:
    from reports.questions import categories

HEAT_MAP_WORKERS = 16
MATRICES_SHOWN, MATRIX_LABELS = 6, 10
TALLY_ROWS = 24


def chart_context(report: dict[str, Any]) -> dict[str, Any]:
    """The context of templates/report/body.html."""
    sections = sections_of(report)
    by_round = compared(report) if len(report["rounds"]) > 1 else []
    return {
        "report": report,
        "sections": sections,
        "rankings": reported.charts(report),
        "not_ranked": reported.unranked(report),
        "only": sections[0] if len(sections) == 1 else None,
        "by_round": [
            row | {"figures": list(row["agreement"].items() if row["votes"] else ()) or [("", None)]}
            for row in by_round
        ],
        "has_several_keys": len({key for row in by_round for key in row["agreement"]}) > 1,
        "scope_name": in_words(report["shown_rounds"]).capitalize(),
        "selection_note": selection_note(report),
        "revised": versions_sentence(report),
        "final_rows": final_rows(report),
        "shows_final_tally": not are_the_crowds(report),
    }


def label_charts(figures: "categories.Figures") -> dict[str, Any]:
    """What the templates draw of a question that has labels."""
    outcome = figures.majority
    tally = [(row["name"], row["items"]) for row in outcome["labels"]]
    if len(tally) > TALLY_ROWS:
        tally.sort(key=lambda row: -row[1])
        tally[TALLY_ROWS:] = [("All other labels", sum(count for _, count in tally[TALLY_ROWS:]))]
    rest = {"Discarded": outcome["discarded"], "No votes yet": outcome["no_votes"]}
    tally += [("Tie", outcome["ties"]), *((name, count) for name, count in rest.items() if count)]
    total = max(sum(count for _, count in tally), 1)
    most = max((worker["votes"] for worker in figures.worker_profiles), default=1)
    return {
        "tally": [(name, count, count / total) for name, count in tally],
        "heat_map": _heat_map(figures.worker_pairs),
        "matrices": [
            _matrix(scores, figures.matrix_names())
            for scores in figures.scores[:MATRICES_SHOWN]
            if 0 < len(scores["labels"]) <= MATRIX_LABELS
        ],
        "dots": [
            {**worker, "x": math.log1p(worker["votes"]) / math.log1p(most)}
            for worker in figures.worker_profiles
        ],
        "dot_ticks": [
            (n, math.log1p(n) / math.log1p(most)) for n in (1, 10, 100, 1000, 10_000) if n < most / 2
        ]
        + [(most, 1)],
    }


def _heat_map(pairs: list[dict[str, Any]]) -> list[tuple[str, list[dict[str, Any] | None]]]:
    """Kappa for each two of the workers who share most items."""
    workers = list(dict.fromkeys(pair[end] for pair in pairs for end in ("first", "second")))[
        :HEAT_MAP_WORKERS
    ]
    kappas = {frozenset([pair["first"], pair["second"]]): pair["kappa"] for pair in pairs}
    return [(row, [kappas.get(frozenset([row, column])) for column in workers]) for row in workers]


def _matrix(scores: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """A confusion matrix, with each cell's share of its row."""
    rows = [
        (names.get(label, label), [(count, count / max(sum(counts), 1)) for count in counts])
        for label, counts in zip(scores["labels"], scores["confusion"], strict=True)
    ]
    return {**scores, "rows": rows}
