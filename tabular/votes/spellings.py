"""Where no study says what the labels are: which cells are one label, and which are no vote. Or it asks."""

import re
from collections import defaultdict
from collections.abc import Collection

import pandas as pd

from tabular.labels import GAPS, LIKE_TRUTH, TRUTH, as_number, label_key, means_no_label, typed_key
from tabular.reading import Unmatched
from tabular.votes.tidying import respelled

# What statistics packages put for a missing number.
MISSING_CODE = re.compile(r"-?(7+|8+|9+)|-1")
LONGEST_SCALE = 11
FEW_WORKERS = 10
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
        doubtful += [gap for gap in gaps if label_key(gap) in ("?", "none") and _is_agreed_on(votes, gap)]
    else:
        gaps = [label for label in perhaps if label_key(label) in GAPS]
        # None is a common class, and a minus is a label beside a plus.
        meant = {"none", *(["-", "–"] if "+" in labels else [])}
        doubtful = [label for label in perhaps if label not in gaps and label_key(label) not in meant]
        # Python writes None for a gap, on which people then do not agree.
        if (
            "None" in perhaps
            and (votes["label"] == "None").sum() > FEWEST_VOTES
            and not _is_agreed_on(votes, "None")
        ):
            doubtful.append("None")
        doubtful += [label for label in _words_among_ratings(votes, rest) if label not in matched]
    if doubtful:
        others = sorted(label for label in rest if label not in doubtful)
        raise Unmatched(
            f"In {name}, {' and '.join(doubtful)} may be a label, or stand for no vote", doubtful, others
        )
    return gaps


def _words_among_ratings(votes: pd.DataFrame, labels: list[str]) -> list[str]:
    """Words among ratings that people do not agree on. As labels they would cost the figures that need numbers."""
    words = [label for label in labels if not as_number(label)]
    is_scale = len(labels) - len(words) > max(2, len(words))
    return [word for word in words if not _is_agreed_on(votes, word)] if is_scale else []


def _missing_codes(votes: pd.DataFrame, labels: list[str], matched: Collection[str]) -> list[str]:
    """Numbers such as -1 and 99 that stand apart from the scale."""
    numbers = {label: float(as_number(label) or 0) for label in labels}
    doubtful = []
    for code in (label for label in labels if MISSING_CODE.fullmatch(label) and label not in matched):
        number, scale = numbers[code], [each for label, each in numbers.items() if label != code]
        if len(scale) < 2:
            continue
        if code == "-1":
            # Of -1, 0 and 1 it is most often the negative class, on which people then agree.
            is_doubtful = min(scale) >= 0 and (max(scale) > 1 or not _is_agreed_on(votes, code))
        elif number < 0:
            is_doubtful = all(each >= 0 or MISSING_CODE.fullmatch(f"{each:g}") for each in scale)
        else:
            below = [each for each in scale if each < number]
            is_short = 1 < len(below) <= LONGEST_SCALE and max(below) - min(below) < len(below) + 1
            is_doubtful = is_short and number > max(below) + 2 and number >= max(scale)
        doubtful += [code] if is_doubtful else []
    return doubtful


def _is_agreed_on(votes: pd.DataFrame, label: str) -> bool:
    """Whether a vote for this label makes another on its item clearly likelier, as a gap does not."""
    votes = votes[votes["label"] != ""]
    is_it = votes["label"] == label
    counts = is_it.groupby(votes["item"].to_numpy()).agg(["sum", "size"])
    pairs = (counts["sum"] * (counts["size"] - 1)).sum()
    agreeing, chance = (counts["sum"] * (counts["sum"] - 1)).sum(), is_it.mean()
    return bool(not pairs or agreeing / pairs > chance + 0.15 * (1 - chance))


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
    """Whether one worker writes both 1.1 and 1.10, or both A and a, which then are entries of a codebook."""
    codes = [
        label for label in group if PLAIN_DECIMAL.fullmatch(label) or (len(label) == 1 and label.isalpha())
    ]
    if len(codes) < 2:
        return False
    theirs = votes.loc[votes["label"].isin(codes), ["worker", "label"]].drop_duplicates()
    return bool(theirs["worker"].duplicated().any())


def check_common_labels(
    name: str, votes: pd.DataFrame, spellings: dict[str, str], matched: Collection[str]
) -> None:
    """Ask where some workers have labels of their own in place of the others', as with pos beside positive."""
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
    vocabularies, fewest = list(telling["labels"].unique()), 2
    if 1 < len(telling) <= FEW_WORKERS and not all(
        as_number(label) for each in vocabularies for label in each
    ):
        # One label that all spell alike, such as neutral, must not hide the others. One slip shows nothing.
        rare = set(used.groupby(level="label").sum().loc[lambda counts: counts < FEWEST_VOTES].index)
        common = frozenset.intersection(*vocabularies)
        if common:
            vocabularies, fewest = [each - common - rare for each in vocabularies], 1
    for labels in vocabularies:
        if len(labels) >= fewest:
            sets = [each for each in sets if not each & labels] + [
                labels.union(*(s for s in sets if s & labels))
            ]
    if len(sets) < 2:
        return
    usual, *others = sorted(sets, key=lambda each: (-votes["label"].isin(each).sum(), sorted(each)))
    items = set(votes.loc[votes["label"].isin(usual), "item"])
    for labels in (each.difference(matched) for each in others):
        theirs = votes[votes["label"].isin(labels)]
        if theirs["item"].isin(items).any():
            raise Unmatched(
                f"In {name}, {theirs['worker'].iloc[0]} has the labels {', '.join(sorted(labels))}, "
                "which the others do not use",
                sorted(labels),
                sorted(usual),
            )
