"""Which two systems really differ, and how many more prompts it would take to part the rest."""

import numpy as np

from agreement.raters import holm
from agreement.systems.fitting import ENTANGLED, Fit
from agreement.systems.means import is_confounded
from agreement.systems.power import ALPHA, detectable
from agreement.systems.results import Comparison
from agreement.systems.separation import Separation
from agreement.systems.uncertainty import Family, Uncertainty

# A study that would have to grow more than this is chasing a difference of about zero.
MOST_GROWTH = 1000

TOO_FEW = "There are too few votes to tell how much they vary."
ONE_WORKER_EACH = "Each was rated by one worker of its own, whose leniency cannot be told from its quality."
ABOUT_ZERO = "The difference is about zero, so no likely number of prompts would part them."
MORE_WORKERS = "More prompts alone would not part them: it would take more workers too."
NO_PROMPTS = "There are too few known prompts to tell what more of them would do."


def differences(fit: Fit, order: np.ndarray, separation: Separation | None) -> list[Comparison]:
    """Each two systems, in their `order`, with Holm's correction over all the pairs that can be tested."""
    first, second = (order[places] for places in np.triu_indices(len(order), 1))
    values, groups = fit.linear.values, fit.linear.groups
    gap = np.where(groups[first] == groups[second], values[first] - values[second], np.nan)
    margin, p, more = np.full((3, len(gap)), np.nan)
    reasons = np.full(len(gap), untestable(fit), object)
    tested = np.isfinite(gap) & (untestable(fit) is None)
    if tested.any():
        spread = fit.uncertainty(Family(first[tested], second[tested]))
        margin[tested], p[tested] = spread.margin(), spread.p(gap[tested])
    if separation:
        apart = np.isnan(gap)
        p[apart] = separation.p_values()[first[apart], second[apart]]
        reasons[apart] = [
            separation.pair_reason(*pair) for pair in zip(first[apart], second[apart], strict=True)
        ]
    corrected = p.copy()
    corrected[~np.isnan(p)] = holm(p[~np.isnan(p)].tolist())
    if separation:
        corrected[apart] = np.fmin(corrected, _by_chains(first, second, corrected))[apart]
    differ = corrected < ALPHA
    if (close := tested & ~differ).any():
        # Holm's level for the next pair to be parted.
        level = ALPHA / (~np.isnan(p) & ~differ).sum()
        spread = Uncertainty(spread.parts[:, close[tested]], spread.part_degrees[:, close[tested]])
        more[close], reasons[close] = _more_prompts(fit, np.abs(gap[close]), spread, level)
    names = fit.coded.names
    rows = zip(
        first,
        second,
        *map(optional, (gap, gap - margin, gap + margin, p, corrected, more)),
        differ,
        reasons,
        strict=True,
    )
    return [
        Comparison(
            first=names[a],
            second=names[b],
            difference=difference,
            low=low,
            high=high,
            p=chance,
            p_corrected=chance_corrected,
            differ=bool(is_apart),
            more_prompts=None if prompts is None else int(prompts),
            reason=reason,
        )
        for a, b, difference, low, high, chance, chance_corrected, prompts, is_apart, reason in rows
    ]


def few_workers(fit: Fit, pairs: list[Comparison]) -> list[str]:
    """A sentence, where it is chiefly the workers who keep the systems from being told apart."""
    if not pairs or len(fit.sampled) < 2 or fit.scored.sum() < 2:
        return []
    systems = np.flatnonzero(fit.scored)
    first, second = (systems[places] for places in np.triu_indices(len(systems), 1))
    spread = fit.uncertainty(Family(first, second))
    if np.median(spread.parts[1] / spread.variance) < 0.5:
        return []
    these = Uncertainty(spread.parts * [[1], [0]], spread.part_degrees)
    p = these.p(fit.linear.values[first] - fit.linear.values[second])
    apart = int((np.array(holm(p.tolist())) < ALPHA).sum())
    if apart <= sum(pair.differ for pair in pairs):
        return []
    return [
        f"Most of the uncertainty comes from how the {fit.coded.count('workers'):,} workers differ, so more workers "
        f"would help more than more prompts. For these workers alone, {apart:,} of {len(p):,} "
        f"{'pair' if len(p) == 1 else 'pairs'} would differ."
    ]


def optional(values: np.ndarray) -> list[float | None]:
    """Plain floats, with None for NaN."""
    return np.where(np.isfinite(values), values.astype(object), np.array(None)).tolist()


def untestable(fit: Fit) -> str | None:
    """Why no pair can be tested, if that is so."""
    if np.isnan(fit.linear.values[0]):
        return ENTANGLED
    if not fit.has_intervals:
        return TOO_FEW
    if fit.linear.method != "bradley_terry" and "workers" not in fit.sampled and is_confounded(fit.coded):
        return ONE_WORKER_EACH
    return None


def _by_chains(first: np.ndarray, second: np.ndarray, corrected: np.ndarray) -> np.ndarray:
    """For each pair, the weakest link of its best chain: if A beats B and B beats C, then A beats C."""
    size = max(first.max(), second.max()) + 1
    weakest = np.full((size, size), np.inf)
    weakest[first, second] = np.nan_to_num(corrected, nan=np.inf)
    for middle in range(size):
        np.minimum(weakest, np.maximum(weakest[:, [middle]], weakest[middle]), out=weakest)
    return np.where(np.isnan(corrected), np.nan, weakest[first, second])


def _more_prompts(
    fit: Fit, gap: np.ndarray, spread: Uncertainty, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """The further prompts, judged like these and by the same workers, that give 80% power, or why none do."""
    if "prompts" not in fit.sampled:
        return np.full(len(gap), np.nan), np.full(len(gap), NO_PROMPTS, object)

    def is_enough(growth: np.ndarray, workers: float = 1) -> np.ndarray:
        parts = np.array([spread.parts[0] / growth, spread.parts[1] * workers])
        grown = Uncertainty(parts, np.array([spread.part_degrees[0] * growth, spread.part_degrees[1]]))
        return gap >= detectable(grown.variance, grown.degrees, level)

    low, high = np.ones(len(gap)), np.full(len(gap), float(MOST_GROWTH))
    possible, with_workers = is_enough(high), is_enough(high, 0)
    for _ in range(10):
        middle = np.sqrt(low * high)
        enough = is_enough(middle)
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    more = np.ceil((high - 1) * fit.coded.count("prompts"))
    # Two figures are all that such a guess is worth.
    unit = 10 ** np.maximum(np.floor(np.log10(more)) - 1, 0)
    reasons = np.where(with_workers, MORE_WORKERS, ABOUT_ZERO).astype(object)
    reasons[possible] = None
    return np.where(possible, np.ceil(more / unit) * unit, np.nan), reasons
