"""Lays a report's figures out for templates/report/body.html."""

import math
from typing import Any

from reports.render.numbers import COEFFICIENTS

HEAT_MAP_WORKERS = 16
MATRICES_SHOWN, MATRIX_LABELS = 6, 10


def chart_context(report: dict[str, Any]) -> dict[str, Any]:
    """The context of templates/report/body.html."""
    names, outcome = report["labels"], report["majority"]
    tally = [(row["name"], row["items"]) for row in outcome["labels"]] + [("Tie", outcome["ties"])]
    tally += [
        (name, count)
        for name, count in (("Discarded", outcome["discarded"]), ("No votes yet", outcome["no_votes"]))
        if count
    ]
    most = max((worker["votes"] for worker in report["worker_profiles"]), default=1)
    return {
        "report": report,
        "coefficients": [(name, report[key]) for key, name in COEFFICIENTS.items() if key in report],
        # With two labels, each one's kappa is the overall one.
        "label_kappas": [
            (names.get(label, label), k)
            for label, k in report["label_kappa"].items()
            if len(report["label_kappa"]) > 2
        ],
        "tally": [(name, count, count / report["items"]) for name, count in tally],
        "heat_map": _heat_map(report["worker_pairs"]),
        "matrices": [
            _matrix(s, names)
            for s in report["scores"][:MATRICES_SHOWN]
            if 0 < len(s["labels"]) <= MATRIX_LABELS
        ],
        "dots": [
            {**worker, "x": math.log1p(worker["votes"]) / math.log1p(most)}
            for worker in report["worker_profiles"]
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
