"""Checks the spans of votes against their texts, and settles how each file counts its offsets."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tabular.reading import Unclear
from tabular.spans.offsets import CHARACTERS, COUNTED_OTHERWISE, COUNTINGS, fault_of, off_words, recounted
from tabular.spans.shapes import Mark
from tabular.table import Table

# One span may lie on whole words by chance.
FEWEST_SIGNS = 2
VOTES_LOOKED_AT = 500


class Marked(NamedTuple):
    """One vote's spans, with its text and the table's row that it came from."""

    row: int
    text: str
    marks: list[Mark]


def place(table: Table, votes: Sequence[Marked], usual: str, said: str) -> set[str]:
    """Put every span's offsets in code points, and return the countings that mattered.

    `usual` is how the tool that wrote the table counts, if one did, and `said` what the user said.
    """
    if said and said not in COUNTINGS:
        raise Unclear(f"{said!r} is not a way to count offsets", "offsets", COUNTINGS)
    in_doubt: dict[str, list[Marked]] = defaultdict(list)
    for vote in votes:
        if (
            vote.marks
            and (not vote.text.isascii() or "\r" in vote.text)
            and COUNTED_OTHERWISE.search(vote.text)
        ):
            in_doubt[table.row_files[vote.row] if table.row_files else table.name].append(vote)
        else:
            _check(table, vote)
    used = set()
    for name, own in in_doubt.items():
        counting = said or _counting(name, own[:VOTES_LOOKED_AT], usual)
        used.add(counting)
        for vote in own:
            # One project's spans may have been made by several versions of a tool. Quotes tell for each vote.
            ways = (
                [counting, *COUNTINGS] if all(mark.text for mark in vote.marks) and not said else [counting]
            )
            if not (
                marks := next(filter(None, (recounted(vote.marks, vote.text, way) for way in ways)), None)
            ):
                _check(table, vote)
                raise table.mistake(vote.row, f"counted as {counting}, a span does not fit the text")
            vote.marks[:] = marks
    return used


def _check(table: Table, vote: Marked) -> None:
    for mark in vote.marks:
        if fault := fault_of(mark, vote.text):
            raise table.mistake(vote.row, fault)


def _counting(name: str, votes: list[Marked], usual: str) -> str:
    """How one file counts: by its quotes, by where its words end, or as is usual."""
    first = usual or CHARACTERS
    ways = {way: [recounted(vote.marks, vote.text, way) for vote in votes] for way in (first, *COUNTINGS)}
    fitting = {way: each for way, each in ways.items() if all(each)}
    if not fitting:
        return first
    if all(each == next(iter(fitting.values())) for each in fitting.values()):
        best = next(iter(fitting))
        if best == first or usual or any(mark.text for vote in votes for mark in vote.marks):
            return best
    else:
        # Only the votes on which the countings differ can tell them apart.
        telling = [n for n in range(len(votes)) if any(ways[way][n] != ways[first][n] for way in fitting)]
        off = {
            way: sum(off_words(each[n] or [], votes[n].text) for n in telling)
            for way, each in fitting.items()
        }
        best = min(off, key=off.__getitem__)
        if first in off and (2 * off[best] >= off[first] or off[first] < (1 if usual else FEWEST_SIGNS)):
            return first
        if usual and (first not in off or not off[best]):
            return best
    choices = {way: COUNTINGS[way] for way in (best, first) if way in fitting}
    raise Unclear(
        f"The spans in {name} fit its words better if their offsets count as {best}", "offsets", choices
    )
