"""The part of a report that sets people against models."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

import agreement
from reports.figures.raters import Rater

CONFIDENCE_BINS = 4


def compare_raters(
    raters: list[Rater], votes: agreement.Votes, sample: agreement.Votes, threads: pd.Series
) -> dict[str, Any]:
    """Scores and paired tests are against the truth where there is one, and against the crowd."""
    references = [rater for rater in raters[1::-1] if rater.kind in ("truth", "crowd") and len(rater.labels)]
    models = [rater for rater in raters if rater.kind == "model"]
    return {
        "raters": _described(raters),
        "rater_pairs": [
            {"first": a.name, "second": b.name, **asdict(agreement.compare(a.labels, b.labels, threads))}
            for a, b in combinations(raters, 2)
        ],
        "scores": [
            {
                "rater": rater.name,
                "against": reference.name,
                **asdict(agreement.score(reference.labels, rater.labels, threads)),
            }
            for reference in references
            for rater in raters
            if rater.kind != "truth" and rater is not reference and len(rater.labels)
        ],
        "model_pairs": [
            pair for reference in references for pair in _model_pairs(reference, models, threads)
        ],
        "models": [
            {
                "name": model.name,
                "alt_test": asdict(agreement.alt_test(sample, model.labels)),
                **_confidence(model, votes, threads),
            }
            for model in models
        ],
    }


def compare_closeness(
    raters: list[Rater], compare: Callable[[pd.Series, pd.Series, pd.Series], Any], threads: pd.Series
) -> dict[str, Any]:
    """Each two raters by `compare`, for answers that can be near each other without being the same."""
    return {
        "raters": _described(raters),
        "closeness": [
            {"first": a.name, "second": b.name, **_plain(compare(a.labels, b.labels, threads))}
            for a, b in combinations(raters, 2)
        ],
    }


def _plain(figures: Any) -> dict[str, Any]:
    return figures if isinstance(figures, dict) else asdict(figures)


def _described(raters: list[Rater]) -> list[dict[str, Any]]:
    return [{"name": r.name, "kind": r.kind, "items": len(r.labels), "note": r.note} for r in raters]


def _model_pairs(reference: Rater, models: list[Rater], threads: pd.Series) -> list[dict[str, Any]]:
    """Each two models against a reference. `p_corrected` allows for how many such `tests` there are."""
    pairs: list[dict[str, Any]] = [
        {"first": a.name, "second": b.name, "against": reference.name, "p_corrected": None}
        | asdict(agreement.paired_test(reference.labels, a.labels, b.labels, threads))
        for a, b in combinations(models, 2)
    ]
    tested = [pair for pair in pairs if pair["p"] is not None]
    for pair, corrected in zip(tested, agreement.holm([pair["p"] for pair in tested]), strict=True):
        pair["p_corrected"] = corrected
    return [pair | {"tests": len(tested)} for pair in pairs]


def _confidence(model: Rater, votes: agreement.Votes, threads: pd.Series) -> dict[str, Any]:
    """Whether the model is surer where more of the crowd chose its label."""
    confidence = pd.Series(model.confidence, dtype=float).dropna()
    confidence = confidence[confidence.index.isin(votes.items)]
    if confidence.empty:
        return {"confidence": None, "confidence_bins": []}
    counts = votes.counts[votes.items.get_indexer(confidence.index)]
    chosen = votes.labels.get_indexer(model.labels[confidence.index])
    support = pd.Series(
        np.where(chosen >= 0, counts[np.arange(len(chosen)), chosen], 0) / counts.sum(axis=1),
        confidence.index,
    )
    quarter = (confidence.rank(method="min") - 1) * CONFIDENCE_BINS // len(confidence)
    bins = pd.DataFrame({"confidence": confidence, "support": support}).groupby(quarter).mean()
    return {
        "confidence": asdict(agreement.rank_correlation(confidence, support, threads)),
        "confidence_bins": bins.to_dict("records"),
    }
