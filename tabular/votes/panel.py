"""Checks a few raters against each other, since no list of names knows every column that is not one.

Each function takes their labels with a row for each item, a column for each rater, and "" for no label.
"""

from itertools import combinations

import pandas as pd

MOST_RATERS = 12
FEWEST_ITEMS = 10
# How unlikely a true rater's never standing alone must be, for a question. A ruling most often comes last.
UNLIKELY, UNLIKELY_AT_THE_END = 0.005, 0.12
# Where others agree better than GOOD, a rater who reaches only a third of that is hardly one.
GOOD = 0.3
# In standard errors of a correlation.
NOISE = 2.5
# The share of wrong guesses at the labels that a column must save, to be telling.
TELLING = 0.35
OF_NUMBERS = ("sum", "mean", "median", "min", "max")


def derived(labels: pd.DataFrame, is_ordered: bool = True) -> list[str]:
    """The raters who seem worked out from the others: their sum or mean, whether they agree, or a ruling."""
    if not 3 <= len(labels.columns) <= MOST_RATERS:
        return []
    names = list(map(str, labels))
    for place in range(2, len(names)):
        if _is_computed(labels[names[place]], labels[names[:place]]):
            return [name for name in names[place:] if _is_computed(labels[name], labels[names[:place]])]
    for name in reversed(names):
        limit = UNLIKELY_AT_THE_END if is_ordered and name == names[-1] else UNLIKELY
        if _chance_of_following(labels[name], labels.drop(columns=name)) < limit:
            return [name]
    return []


def _is_computed(own: pd.Series, others: pd.DataFrame) -> bool:
    is_split = _distinct(others) > 1
    if is_split.sum() < FEWEST_ITEMS / 2:
        return False
    if own.nunique() == 2 and (own.groupby(is_split).nunique() == 1).all():
        return True
    numbers, given = others.apply(pd.to_numeric, errors="coerce"), pd.to_numeric(own, errors="coerce")
    # Of two labels the least or the most is also what a strict or a lenient rater gives.
    ways = OF_NUMBERS if numbers.stack().nunique() > 2 and is_split.sum() >= FEWEST_ITEMS else OF_NUMBERS[:2]
    return any(((numbers.agg(way, axis=1) - given).abs() < 0.051).all() for way in ways)


def _chance_of_following(own: pd.Series, others: pd.DataFrame) -> float:
    """If it never leaves the others' majority: how likely that is of one who errs as they do. Else 1."""
    votes = others.stack()
    counts = votes[votes != ""].groupby(level=0).value_counts()
    sizes = counts.groupby(level=0).transform("sum")
    majority = counts[(2 * counts > sizes) & (sizes > 1)].reset_index(level=1).iloc[:, 0]
    given = own.reindex(majority.index)
    if ((given != "") & (given != majority)).any():
        return 1.0
    disputes = ((_distinct(others) > 1) & (own != "")).sum()
    return float((1 - 1 / (len(others.columns) + 1)) ** disputes)


def _distinct(labels: pd.DataFrame) -> pd.Series:
    """For each item, how many different labels it has."""
    return pd.Series([len(set(row) - {""}) for row in labels.to_numpy().tolist()], labels.index)


def at_chance(labels: pd.DataFrame) -> list[str]:
    """The raters who agree with nobody, while others agree well."""
    if not 3 <= len(labels.columns) <= MOST_RATERS:
        return []
    scores = {
        pair: _agreement(labels[pair[0]], labels[pair[1]]) for pair in combinations(map(str, labels), 2)
    }
    known = {pair: score for pair, score in scores.items() if score is not None}
    best = max(known.values(), default=0)
    own = {name: [score for pair, score in known.items() if name in pair] for name in map(str, labels)}
    # On few items the best pair is partly luck, and one fair score of the odd column may be too.
    limit = min(best / 3, best - NOISE / len(labels) ** 0.5)
    poor = {name: sum(each) / len(each) for name, each in own.items() if each and max(each) < best / 2}
    return [name for name, mean in poor.items() if mean < limit] if best > GOOD else []


def _agreement(first: pd.Series, second: pd.Series) -> float | None:
    """The correlation of ratings, or Cohen's kappa of other labels. None where few items have both."""
    both = (first != "") & (second != "")
    if both.sum() < FEWEST_ITEMS:
        return None
    first, second = first[both], second[both]
    if min(first.nunique(), second.nunique()) < 2:
        return 0.0
    chance = first.value_counts(normalize=True).mul(second.value_counts(normalize=True)).sum()
    kappa = float(((first == second).mean() - chance) / (1 - chance))
    numbers = [pd.to_numeric(each, errors="coerce") for each in (first, second)]
    return max(kappa, float(numbers[0].corr(numbers[1]))) if all(n.notna().all() for n in numbers) else kappa


def tells(column: pd.Series, labels: pd.Series) -> bool:
    """Whether a column of few values gives the labels away, as the same labels in other words do."""
    pairs = pd.DataFrame({"own": column.to_numpy(), "label": labels.to_numpy()})
    pairs = pairs[(pairs != "").all(axis=1) & pairs.notna().all(axis=1)]
    if pairs.empty or pairs["own"].nunique() > min(len(pairs) / 3, pairs["label"].nunique() + 3):
        return False
    usual, guessed = pairs["label"].value_counts().max(), pairs.value_counts().groupby(level=0).max().sum()
    return bool(guessed - usual > TELLING * (len(pairs) - usual))
