"""What the preview of an upload shows of spans: their counts, and the words of the first ones."""

from collections import Counter
from contextlib import suppress

import pandas as pd

from annotation.plurals import counted
from console.uploading.grids import ROWS_SHOWN, Grid
from console.uploading.tallies import Tally
from tabular.spans.shapes import Mark, marks_in
from tabular.votes import VoteFile

SPANS_SHOWN, LONGEST_QUOTE = 8, 60


def span_tallies(title: str, answers: pd.Series) -> list[Tally]:
    """How many spans have each label and each follow-up, and how many relations each label."""
    marks = [mark for cell in answers.tolist() for mark in _marks(cell)]
    counts = {
        (title, "Spans"): Counter(mark.label for mark in marks),
        ("Follow-up", "Spans"): Counter(mark.follow_up for mark in marks if mark.follow_up),
        ("Relation", "Links"): Counter(link.label for mark in marks for link in mark.links),
    }
    return [Tally(*headings, dict(each.most_common())) for headings, each in counts.items()]


def span_facts(answers: pd.Series, what: str) -> list[str]:
    spans, blank = (
        int(answers.str.count('"label":').sum() - answers.str.count('"to":').sum()),
        (answers == "[]").sum(),
    )
    return [counted(spans, "span"), *([f"{counted(blank, what)} with nothing marked"] if blank else [])]


def span_grid(file: VoteFile, who: str, what: str) -> Grid:
    """The first votes, with each span as the words that it stands on."""
    first = file.votes.head(ROWS_SHOWN)
    columns = [("Item", "item"), (who.capitalize(), who)]
    cells = [first["item"].tolist(), first["worker"].tolist()]
    for key, field in file.span_fields.items():
        texts = file.others[field].head(ROWS_SHOWN).tolist()
        columns += [(key if len(file.kinds) > 1 else "Spans", "label"), (field, "text")]
        cells += [list(map(_in_words, file.answers[key].head(ROWS_SHOWN), texts)), texts]
    rows = [(number, list(row)) for number, row in enumerate(zip(*cells, strict=True), 1)]
    return Grid(f"The first {what}s of {file.name}", rows, columns)


def _in_words(cell: str, text: str) -> str:
    marks = _marks(cell)
    shown = [
        f"“{_shortened(text[mark.start : mark.end])}” {', '.join(filter(None, [mark.label, mark.follow_up]))}"
        for mark in marks[:SPANS_SHOWN]
    ]
    more = [f"and {len(marks) - SPANS_SHOWN:,} more"] if len(marks) > SPANS_SHOWN else []
    return "Nothing marked" if cell == "[]" else " · ".join([*shown, *more]) or cell


def _shortened(quote: str) -> str:
    """Its start and its end, which show whether the offsets are right."""
    half = LONGEST_QUOTE // 2
    return quote if len(quote) <= LONGEST_QUOTE else f"{quote[:half]}…{quote[-half:]}"


def _marks(cell: str) -> list[Mark]:
    """A cell's spans. One that only quotes its words has no places yet."""
    with suppress(ValueError):
        return marks_in(cell) if cell else []
    return []
