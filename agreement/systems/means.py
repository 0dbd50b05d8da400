"""Mean scores: plain where that is fair, and otherwise allowing for the workers and prompts."""

from dataclasses import replace

import numpy as np

from agreement.systems.coding import Coded, Linear, crossed
from agreement.systems.leniency import adjusted_means

CONFOUNDED = (
    "Each worker rated only one system, so a system's quality is confounded with its workers' leniency, "
    "and the scores are plain means."
)
OTHER_PROMPTS = (
    "The systems were not all judged on the same prompts, and their plain means do not allow for that."
)


def mean_ratings(coded: Coded, covariates: np.ndarray) -> Linear:
    """Plain means if all the workers rated the same outputs, or if nothing links them. Otherwise, adjusted."""
    if covariates.size:
        return adjusted_means(coded, covariates, _step(coded))
    if "workers" not in coded.units:
        return _plain(coded, "mean", np.ones(len(coded.outcome)))
    output = _outputs(coded)
    rating = crossed(output, coded.units["workers"])
    weights = 1 / np.bincount(rating)[rating]
    if is_confounded(coded) or rating.max() + 1 == (output.max() + 1) * coded.count("workers"):
        return _plain(coded, "mean", weights)
    return adjusted_means(coded, covariates, _step(coded))


def mean_penalties(coded: Coded, covariates: np.ndarray) -> Linear:
    """The mean over an output's workers, and then over a system's outputs, as MQM scores are published."""
    if covariates.size:
        return replace(adjusted_means(coded, covariates, _step(coded)), method="penalty")
    output = _outputs(coded)
    return _plain(coded, "penalty", 1 / np.bincount(output)[output])


def is_confounded(coded: Coded) -> bool:
    """Whether there are several systems, and no worker rated two of them."""
    if len(coded.names) < 2 or "workers" not in coded.units:
        return False
    return bool(coded.by_system(coded.units["workers"]).sum() == coded.count("workers"))


def _plain(coded: Coded, method: str, weights: np.ndarray) -> Linear:
    system, size = coded.systems[:, 0], len(coded.names)
    total = np.bincount(system, weights)
    means = np.bincount(system, weights * coded.outcome) / total
    notes = [CONFOUNDED] if is_confounded(coded) else []
    if "prompts" in coded.units and coded.by_system(coded.units["prompts"]).min() < coded.count("prompts"):
        notes.append(OTHER_PROMPTS)
    return Linear(
        method=method,
        values=means,
        bread=np.diag(1 / total),
        columns=coded.systems,
        terms=(weights * (coded.outcome - means[system]))[:, None],
        information=weights[:, None],
        independent=np.diag(1 / total),
        step=_step(coded),
        groups=np.zeros(size, int),
        notes=notes,
    )


def _outputs(coded: Coded) -> np.ndarray:
    system = coded.systems[:, 0]
    return crossed(coded.units["prompts"], system) if "prompts" in coded.units else system


def _step(coded: Coded) -> float:
    """The usual gap between neighbouring scores, or 1 if they are all the same."""
    gaps = np.diff(np.unique(coded.outcome.round(12)))
    return float(np.median(gaps)) if len(gaps) else 1.0
