"""Every figure for one kind of answer, as plain data."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from agreement import coefficients as c
from agreement.answers import Answers
from agreement.estimate import Estimate
from agreement.intraclass import icc, icc_two_way
from agreement.numbers import interval_alpha, mean, ordinal_alpha
from agreement.rankings import concordance, mean_ranks
from agreement.sets import exact_agreement, option_figures, set_alpha
from agreement.spans import Spans, span_agreement
from agreement.votes import Votes


def summarise(given: c.Input) -> dict[str, Any]:
    """Every coefficient, as plain data. Ordinal and interval alpha come where the labels are a scale."""
    votes = Votes.of(given)
    estimates = {
        "observed_agreement": c.observed_agreement(votes),
        "fleiss_kappa": c.fleiss_kappa(votes),
        "cohen_kappa": c.cohen_kappa(votes),
        "krippendorff_alpha": c.krippendorff_alpha(votes),
        "gwet_ac1": c.gwet_ac1(votes),
    }
    if votes.numbers is not None and len(votes.labels) > 2:
        estimates |= {
            f"krippendorff_alpha_{level}": c.krippendorff_alpha(votes, level)
            for level in ("ordinal", "interval")
        }
    return {
        **_plain(estimates),
        "label_kappa": _plain(c.label_agreement(votes)),
        "resampled_by": _resampled_by(votes.thread),
    }


def summarise_numbers(frame: pd.DataFrame, threads: pd.Series | None = None) -> dict[str, Any]:
    """The mean, alphas and intraclass correlations of labels that are numbers."""
    answers = Answers.of(frame, threads)
    one_way, two_way = icc(answers), icc_two_way(answers)
    estimates = {
        "mean": mean(answers),
        "krippendorff_alpha_interval": interval_alpha(answers),
        "krippendorff_alpha_ordinal": ordinal_alpha(answers),
        "icc": one_way.single,
        "icc_mean": one_way.mean,
        "icc_two_way": two_way.single,
        "icc_two_way_mean": two_way.mean,
    }
    return {**_plain(estimates), "resampled_by": _resampled_by(answers.thread)}


def summarise_sets(
    frame: pd.DataFrame,
    threads: pd.Series | None = None,
    options: Sequence[str] | None = None,
    counted: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """The agreement on labels that are sets, and each option's kappa and share, in the order of `options`.

    `counted` has the same votes for alpha alone, where each item's options go by names of its own.
    """
    answers = Answers.of(frame, threads)
    alpha = set_alpha(answers) if counted is None else set_alpha(counted, threads)
    by_option = option_figures(answers, options=options)
    return {
        "krippendorff_alpha": asdict(alpha.masi),
        "krippendorff_alpha_jaccard": asdict(alpha.jaccard),
        "observed_agreement": asdict(exact_agreement(answers)),
        "label_kappa": _plain({name: figures.kappa for name, figures in by_option.items()}),
        "label_share": _plain({name: figures.share for name, figures in by_option.items()}),
        "resampled_by": _resampled_by(answers.thread),
    }


def summarise_rankings(frame: pd.DataFrame, threads: pd.Series | None = None) -> dict[str, Any]:
    """The mean ranks, best first, and the agreement on labels that are rankings."""
    answers = Answers.of(frame, threads)
    return {
        "mean_ranks": _plain(mean_ranks(answers)),
        **_plain(concordance(answers)._asdict()),
        "resampled_by": _resampled_by(answers.thread),
    }


def summarise_spans(
    frame: Spans | pd.DataFrame, texts: pd.Series | None = None, threads: pd.Series | None = None
) -> dict[str, Any]:
    """The agreement on labels that are lists of spans, and how many spans and links have each label."""
    spans = Spans.of(frame, texts, threads)
    return {
        **asdict(span_agreement(spans)),
        "label_spans": dict(zip(spans.labels, np.bincount(spans.label).tolist(), strict=True)),
        "relation_links": dict(zip(spans.links.labels, np.bincount(spans.links.label).tolist(), strict=True)),
        "resampled_by": _resampled_by(spans.answers.thread),
    }


def _plain(estimates: dict[Any, Estimate]) -> dict[str, Any]:
    return {str(name): asdict(estimate) for name, estimate in estimates.items()}


def _resampled_by(thread: np.ndarray) -> str:
    return "thread" if 1 < len(set(thread.tolist())) < len(thread) else "item"
