"""The ranking within each value of a field."""

from collections import Counter
from dataclasses import replace

import msgspec
import pandas as pd

from agreement.systems.explanations import Breakdown, Group
from agreement.systems.judgments import FIELD, Judgments
from agreement.systems.power import ALPHA
from agreement.systems.ranking import rank
from agreement.systems.results import Ranking

MOST_GROUPS, FEWEST_VOTES = 20, 10
# Numbers with too many values are cut into so many ranges, of about equal size.
RANGES = 4
BLANK, OTHERS = "(blank)", "(all other values)"


def breakdowns(judgments: Judgments) -> list[Breakdown]:
    """One for each FIELD column."""
    columns = [column for column in judgments.votes if str(column).startswith(FIELD)]
    return [_breakdown(judgments, column) for column in columns]


def _breakdown(judgments: Judgments, column: str) -> Breakdown:
    field, votes = column.removeprefix(FIELD), judgments.votes
    labels, notes = _labels(votes[column])
    # A ranking of several outputs is one vote, though it has several rows.
    once = labels[~votes["vote"].duplicated().to_numpy()] if "vote" in votes else labels
    sizes = once.value_counts(sort=False).reindex(labels.cat.categories)
    if len(sizes) < 2:
        return Breakdown(field=field, note="All votes have the same value.")
    kept = sizes[sizes >= FEWEST_VOTES]
    if len(kept) > MOST_GROUPS or len(kept) == MOST_GROUPS < len(sizes):
        kept = kept[kept.index.isin(kept.nlargest(MOST_GROUPS - 1).index)]
    if kept.empty:
        return Breakdown(field=field, note=f"None of its values has {FEWEST_VOTES} votes.")
    parts = [(str(value), labels == value) for value in kept.index]
    if (rest := sizes.drop(kept.index)).size:
        parts.append((OTHERS if len(rest) > 1 else str(rest.index[0]), labels.isin(rest.index)))
    if len(rest) > 1:
        notes.append(f"The {len(rest):,} values with the fewest votes are put together.")
    rankings = {value: rank(replace(judgments, votes=votes[rows.to_numpy()])) for value, rows in parts}
    groups = [_group(value, ranking, len(rankings)) for value, ranking in rankings.items()]
    shown = [rankings[group.value] for group in groups if group.systems]
    notes += [
        f"Where a group has one {unit} for each system, its tests say nothing of other {unit}s."
        for unit in ("prompt", "worker")
        if unit in votes and any(f"{unit}s" not in ranking.sampled for ranking in shown)
    ]
    return Breakdown(field=field, groups=groups, note=" ".join(notes))


def _labels(values: pd.Series) -> tuple[pd.Series, list[str]]:
    """Each row's group, as a category in the order of showing, and a note if numbers were cut into ranges."""
    codes, distinct = pd.factorize(values)
    texts = pd.Series([str(value).strip() for value in distinct], dtype=object)
    numbers, notes = pd.to_numeric(texts, errors="coerce"), []
    is_given = texts != ""
    if is_given.any() and numbers[is_given].abs().lt(float("inf")).all():
        if numbers.nunique() > MOST_GROUPS:
            texts = _ranges(numbers, numbers.reindex(codes))
            notes.append("Its numbers are cut into ranges with about as many votes each.")
        else:
            texts = texts.str.removesuffix(".0")
        order = texts[numbers.dropna().sort_values().index]
    else:
        order = texts[is_given].sort_values(key=lambda each: each.str.casefold())
    names = [*texts.where(is_given, BLANK), BLANK]
    labels = pd.Categorical(names, [*dict.fromkeys([*order, BLANK])])
    # A missing value has the code -1, and so the last name.
    return pd.Series(labels[codes]).cat.remove_unused_categories(), notes


def _ranges(numbers: pd.Series, by_row: pd.Series) -> pd.Series:
    """For each distinct number, the range that holds it, as "3 to 17"."""
    cuts = by_row.quantile([part / RANGES for part in range(1, RANGES)], interpolation="lower").unique()
    within = numbers.groupby(cuts.searchsorted(numbers))
    ends = zip(within.transform("min"), within.transform("max"), strict=True)
    return pd.Series([f"{low:.12g}" if low == high else f"{low:.12g} to {high:.12g}" for low, high in ends])


def _group(value: str, ranking: Ranking, groups: int) -> Group:
    """A group's ranking, with Bonferroni's correction for the number of groups laid over that for its pairs."""
    group = Group(value=value, votes=ranking.votes, prompts=ranking.prompts)
    if ranking.votes < FEWEST_VOTES:
        return msgspec.structs.replace(group, reason="too few votes")
    if len(ranking.systems) < 2:
        return msgspec.structs.replace(group, reason="only one system")
    differing = [
        msgspec.structs.replace(pair, p_corrected=pair.p_corrected * groups)
        for pair in ranking.comparisons
        if pair.differ and pair.p_corrected is not None and pair.p_corrected * groups < ALPHA
    ]
    behind, ahead = Counter(pair.second for pair in differing), Counter(pair.first for pair in differing)
    systems = [
        msgspec.structs.replace(
            each, rank_low=1 + behind[each.name], rank_high=len(ranking.systems) - ahead[each.name]
        )
        for each in ranking.systems
    ]
    return msgspec.structs.replace(group, systems=systems, differing=differing)
