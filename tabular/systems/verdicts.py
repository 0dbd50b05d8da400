"""Reads which of two systems won, from a label, a system's name, or a column of ticks for each outcome."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from tabular.labels import as_number, label_key
from tabular.nested import parsed
from tabular.reading import Unclear, Unmatched, as_flags
from tabular.systems.cells import Cells, labels_of, spread
from tabular.systems.matches import matched
from tabular.systems.names import name_key
from tabular.systems.reading import SIDE, SYSTEM, SystemsReading
from tabular.systems.roles import names_in
from tabular.systems.scores import numbers_in
from tabular.table import column_name
from tabular.winners import SAYS_TIE, SIDES, TIE, side_named

# What a label says of `a`. NaN is no vote.
WON = {"A": 1.0, "B": 0.0, TIE: 0.5, "": np.nan}
NOT_KNOWN = -1.0
TIE_COLUMNS = ("tie", "is_tie", "tied", "draw", "is_draw")
WORDS = {"a": "A", "left": "A", "first": "A", "b": "B", "right": "B", "second": "B"}
NOUNS = {"model", "system", "response", "answer", "output", "option", "assistant", "text", "the", "is", "one"}
PRAISE = {"better", "best", "wins", "win", "won", "winner", "prefer", "preferred", "i"}
GRADES = {
    "much",
    "slightly",
    "somewhat",
    "strongly",
    "clearly",
    "significantly",
    "far",
    "weakly",
    "definitely",
}
# As Arena-Hard's judges write: A>B, or B>>A for much better.
GREATER = re.compile(r"([ab])_?(>>?|<<?)_?(?!\1)[ab]")


def outcomes(cells: Cells, reading: SystemsReading, a: pd.Series, b: pd.Series) -> np.ndarray:
    """For each row 1 if `a` won, 0 if `b` did, 0.5 for a tie, and NaN for no vote."""
    columns = names_in(cells, reading.winner)
    if columns[1:]:
        return _ticked(cells, columns)
    labels, pair = cells.labels(columns[0]), (reading.a, reading.b)
    texts = labels_of(labels)
    said = [_said(label, reading.match, pair) for label in texts]
    sides = [side_of(label, pair) if side is None else side for label, side in zip(texts, said, strict=True)]
    by_side = spread(labels, [NOT_KNOWN if side is None else WON[side] for side in sides])
    by_name = np.where(spread(labels, [side is None for side in said]), _by_name(labels, a, b), NOT_KNOWN)
    by_name = np.where((by_name == NOT_KNOWN) & ~np.isin(by_side, (0, 1)), by_side, by_name)
    is_said = spread(labels, [side is not None for side in said])
    by_name = np.where(is_said, by_side, by_name)
    won = _one_way(cells, reading, labels, by_side, by_name)
    if (unknown := won == NOT_KNOWN).any():
        raise _which_side(cells, reading, labels[unknown])
    if any(
        side in WON and side != TIE and _is_graded(label) for label, side in zip(texts, sides, strict=True)
    ):
        cells.notes.append("A preference counts as one win, however strong.")
    if reading.winner in pair:
        # Beside a winner and a loser, only a column of its own can say that they tied.
        for name in (name for name in TIE_COLUMNS if name in cells.header):
            won = np.where(numbers_in(cells, name, {}) > 0, 0.5, won)
    return won


def _one_way(
    cells: Cells, reading: SystemsReading, labels: pd.Series, by_side: np.ndarray, by_name: np.ndarray
) -> np.ndarray:
    """The outcomes by the one reading that fits all rows. Systems may well be named A and B, or 0 and 1."""
    if reading.winner_is or reading.winner in (reading.a, reading.b):
        return by_side if reading.winner_is == SIDE else by_name
    fits_name, fits_side = ((won != NOT_KNOWN).all() for won in (by_name, by_side))
    may_be_sides = fits_side or set(labels[by_side == NOT_KNOWN].unique()) <= {"0", "1", "2"}
    if fits_name and may_be_sides and not np.array_equal(by_name, by_side, equal_nan=True):
        choices = {SYSTEM: "if it is the system's name", SIDE: f"if it stands for {reading.a} or {reading.b}"}
        raise Unclear(f"In {cells.name}, the winner could be read in two ways", "winner_is", choices)
    is_by_name = (by_name == NOT_KNOWN).sum() < (by_side == NOT_KNOWN).sum()
    # Where the winners are 1 and 2, a system that is numbered so wins some rows by chance.
    return by_name if is_by_name and (fits_name or not may_be_sides) else by_side


def _by_name(labels: pd.Series, a: pd.Series, b: pd.Series) -> np.ndarray:
    """The outcomes where the label is the name of one of the row's systems, as typed or else in any spelling."""
    won = np.full(len(labels), NOT_KNOWN)
    for key in (name_key, str):
        places = {key(name): place for place, name in enumerate(labels_of(a))} | {"": -2}
        named = spread(labels, [places.get(key(label), -1) if label else -1 for label in labels_of(labels)])
        if (named >= 0).any():
            for side, outcome in ((b, 0.0), (a, 1.0)):
                won[named == spread(side, [places[key(name)] for name in labels_of(side)])] = outcome
    return won


def _said(label: str, match: Mapping[str, str], pair: Sequence[str]) -> str | None:
    if (meaning := matched(label, match)) is None:
        return None
    if (side := meaning.upper() if meaning in ("a", "b") else side_of(meaning, pair)) is None:
        raise Unmatched(f"{meaning[:60]!r} is no outcome", [label], ("a", "b", TIE), may_stay=False)
    return side


def side_of(label: str, pair: Sequence[str]) -> str | None:
    """A, B or tie, also for a graded preference. Empty for no vote, and None for any other label."""
    if as_number(label):
        return None
    if isinstance(listed := parsed(label), list) and len(listed) < 2 and "[[" not in label:
        label = "".join(map(str, listed))
    label = label.strip("[]")
    name = column_name(label)
    if greater := GREATER.fullmatch(name):
        label = greater[1] if ">" in greater[2] else {"a": "b", "b": "a"}[greater[1]]
    elif SAYS_TIE.fullmatch(name):
        return TIE
    elif name in pair and len(name) > 1:
        return SIDES[pair.index(name)]
    words = [word for word in _words(label) if word not in NOUNS | PRAISE | GRADES]
    if len(words) == 1 and (words[0] != label_key(label) or words[0].isalpha()):
        # With --a model_b, the label B is still that column's.
        owners = [side for side, column in zip(SIDES, pair, strict=True) if words[0] in _words(column)]
        if len(owners) == 1 or words[0] in WORDS:
            return owners[0] if len(owners) == 1 else WORDS[words[0]]
    # None may mean that neither was good.
    return None if name == "none" else side_named(label, pair)


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|[^\w\s+():,.-]", label_key(label[:200]))


def _is_graded(label: str) -> bool:
    return bool(GRADES.intersection(_words(label))) or label.endswith("+") or ">>" in label


def _which_side(cells: Cells, reading: SystemsReading, unknown: pd.Series) -> Unclear:
    labels = unknown.unique().tolist()
    problem = f"{cells.table.place(int(unknown.index[0]))}: the winner {labels[0][:60]!r}"
    if not all(map(as_number, labels)) or len(labels) < 2:
        problem += f" is neither {reading.a}, {reading.b} nor a tie"
        return Unmatched(problem, labels, ("a", "b", TIE), may_stay=False)
    low, *middle, high = sorted(labels, key=lambda label: float(as_number(label) or 0))
    if middle[1:]:
        example = {f"{low}..{middle[0]}": "a", f"{middle[-1]}..{high}": "b"}
    else:
        example = {low: "a", **dict.fromkeys(middle, TIE), high: "b"}
    return _Numbered(problem + " is a number, and files count the sides in different ways", example)


class _Numbered(Unclear):
    def __init__(self, problem: str, example: dict[str, str]) -> None:
        self.example = example
        super().__init__(problem, "match")

    def advice(self) -> str:
        return f"say which are a, b and tie, as in {as_flags({'match': self.example})}"


def _ticked(cells: Cells, columns: list[str]) -> np.ndarray:
    """The outcomes from a column for a, one for b and any for ties, of which each row ticks one."""
    ticks = np.nan_to_num(np.column_stack([numbers_in(cells, name, {}) for name in columns]))
    wrong = ~np.isin(ticks, (0, 1)).all(axis=1) | (ticks.sum(axis=1) > 1)
    if wrong.any():
        raise cells.mistake(pd.Series(wrong), f"just one of {', '.join(columns)} must be 1, and the others 0")
    is_blank = ticks.sum(axis=1) == 0
    if is_blank.any() and not columns[2:]:
        raise cells.mistake(
            pd.Series(is_blank), "neither side is ticked; give --winner a third column for ties"
        )
    return np.where(is_blank, np.nan, ticks @ [1, 0, *[0.5] * (len(columns) - 2)])
