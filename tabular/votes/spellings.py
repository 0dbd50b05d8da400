"""Where no study says what the labels are: which cells are one label, and which are no vote. Or it asks."""

import re
from collections import defaultdict
from collections.abc import Collection

import pandas as pd

from tabular.labels import GAPS, LIKE_TRUTH, TRUTH, as_number, label_key, means_no_label, typed_key
from tabular.reading import Unmatched
from tabular.votes.tidying import respelled

# What statistics packages put for a missing number.
MISSING_CODES = ("-9", "-99", "-999", "99", "999")
LONGEST_SCALE = 11
# Past this many labels, people may well have none in common.
FEW_LABELS = 30
FEWEST_VOTES = 4
PLAIN_DECIMAL = re.compile(r"-?\d+\.\d+")


def gaps_among(name: str, votes: pd.DataFrame, matched: Collection[str], is_number: bool) -> list[str]:
    """The labels that stand for no vote. `matched` are those that the user has spoken for."""
    labels = [label for label in votes["label"].unique().tolist() if label]
    perhaps = [label for label in labels if len(label) < 9 and means_no_label(label) and label not in matched]
    rest = [label for label in labels if label not in perhaps]
    if (rest and all(map(as_number, rest))) or is_number:
        gaps = [label for label in perhaps if not as_number(label)]
        doubtful = _missing_codes(votes, [label for label in labels if as_number(label)], matched)
    else:
        gaps = [label for label in perhaps if label_key(label) in GAPS]
        # None is a common class, and a minus is a label beside a plus.
        meant = {"none", *(["-", "–"] if "+" in labels else [])}
        doubtful = [label for label in perhaps if label not in gaps and label_key(label) not in meant]
        doubtful += [label for label in _slips(votes["label"], rest) if label not in matched]
    if doubtful:
        raise Unmatched(f"In {name}, {' and '.join(doubtful)} may be a label, or stand for no vote", doubtful)
    return gaps


def _slips(cells: pd.Series, labels: list[str]) -> list[str]:
    """Words that stand once each among ratings. As labels they would cost the figures that need numbers."""
    words = [label for label in labels if not as_number(label)]
    is_scale = len(labels) - len(words) > max(2, len(words))
    return words if is_scale and cells.isin(words).sum() == len(words) < len(cells) / 10 else []


def _missing_codes(votes: pd.DataFrame, labels: list[str], matched: Collection[str]) -> list[str]:
    """Numbers such as -1 and 99 that stand apart from a short scale."""
    numbers = {label: float(as_number(label) or 0) for label in labels}
    codes = [label for label in labels if as_number(label) in ("-1", *MISSING_CODES)]
    scale = [number for label, number in numbers.items() if label not in codes]
    if len(scale) < 2 or max(map(abs, scale)) >= LONGEST_SCALE * (10 if min(scale) >= 0 else 1):
        return []
    doubtful = []
    for code in (code for code in codes if code not in matched):
        if numbers[code] == -1:
            # Of -1, 0 and 1 it is most often the negative class, on which people then agree.
            is_doubtful = min(scale) >= 0 and (max(scale) > 1 or not _is_agreed_on(votes, code))
        else:
            is_doubtful = abs(numbers[code]) > 2 * max(map(abs, scale)) or (numbers[code] < 0 <= min(scale))
        doubtful += [code] if is_doubtful else []
    return doubtful


def _is_agreed_on(votes: pd.DataFrame, label: str) -> bool:
    """Whether a vote for this label makes another on its item clearly likelier, as a gap does not."""
    votes = votes[votes["label"] != ""]
    is_it = votes["label"] == label
    counts = is_it.groupby(votes["item"].to_numpy()).agg(["sum", "size"])
    pairs = (counts["sum"] * (counts["size"] - 1)).sum()
    agreeing, chance = (counts["sum"] * (counts["sum"] - 1)).sum(), is_it.mean()
    return bool(not pairs or agreeing / pairs > chance + 0.1 * (1 - chance))


def one_spelling_each(votes: pd.DataFrame, matched: Collection[str]) -> dict[str, str]:
    """By label, its commonest spelling: of 2,5 and 2.5, Pos and pos, or TRUE and 1."""
    counts = votes["label"].value_counts().drop("", errors="ignore")
    labels = sorted(map(str, counts.index), key=lambda label: (-counts[label], label))
    keys = {label: typed_key(label) for label in labels}
    for pair in LIKE_TRUTH:
        if set(keys.values()) <= {*TRUTH, *pair} and set(keys.values()) & set(TRUTH):
            same = dict(zip(pair, TRUTH, strict=True))
            keys = {label: same.get(key, key) for label, key in keys.items()}
    alike = defaultdict(list)
    for label in labels:
        alike[keys[label]].append(label)
    are_numbers = all(map(as_number, labels))
    spellings: dict[str, str] = {}
    for key, group in alike.items():
        if _are_codes(votes, group):
            continue
        is_plain = len(group) == 1 and PLAIN_DECIMAL.fullmatch(group[0])
        first = key if are_numbers and not is_plain else group[0]
        spellings |= {label: first for label in group if label != first and label not in matched}
    return spellings


def _are_codes(votes: pd.DataFrame, group: list[str]) -> bool:
    """Whether one worker writes both 1.1 and 1.10, which then are entries of a codebook."""
    decimals = [label for label in group if PLAIN_DECIMAL.fullmatch(label)]
    if len(decimals) < 2:
        return False
    theirs = votes.loc[votes["label"].isin(decimals), ["worker", "label"]].drop_duplicates()
    return bool(theirs["worker"].duplicated().any())


def check_common_labels(
    name: str, votes: pd.DataFrame, spellings: dict[str, str], matched: Collection[str]
) -> None:
    """Ask where some workers have no label in common with the others, as with pos beside positive."""
    votes = votes.assign(label=respelled(votes["label"], spellings))
    used = votes.loc[votes["label"] != "", ["worker", "label"]].value_counts()
    if used.index.get_level_values("label").nunique() > FEW_LABELS:
        return
    by_worker = used.reset_index().groupby("worker").agg(labels=("label", frozenset), votes=("count", "sum"))
    sets: list[frozenset[str]] = []
    # One who always gives the same label shows nothing, and nor does one who never repeats any.
    telling = by_worker[
        (by_worker["votes"] >= FEWEST_VOTES) & (by_worker["labels"].map(len) < by_worker["votes"])
    ]
    for labels in telling["labels"].unique():
        if len(labels) > 1:
            sets = [each for each in sets if not each & labels] + [
                labels.union(*(s for s in sets if s & labels))
            ]
    if len(sets) < 2:
        return
    usual, *others = sorted(sets, key=lambda each: (-votes["label"].isin(each).sum(), sorted(each)))
    items = set(votes.loc[votes["label"].isin(usual), "item"])
    for labels in others:
        theirs = votes[votes["label"].isin(labels)]
        if not labels & set(matched) and theirs["item"].isin(items).any():
            raise Unmatched(
                f"In {name}, {theirs['worker'].iloc[0]} has the labels {', '.join(sorted(labels))}, "
                "and none in common with the others",
                sorted(labels),
                sorted(usual),
            )
