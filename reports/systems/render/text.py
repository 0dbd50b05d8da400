"""Rankings for a terminal."""

import unicodedata
from collections.abc import Iterator, Mapping

from agreement.systems.analysis import Analysis
from reports.systems.render.explaining import breakdown_sentence, effect_sentences, judge_sentence
from reports.systems.render.findings import findings, headline, overlap_note
from reports.systems.render.tables import Rows, breakdown_rows, ranking_rows
from reports.systems.render.wording import basis, direction, printable

# One very long name should not push every row's figures off the screen.
WIDEST_COLUMN = 48


def as_text(analyses: Mapping[str, Analysis]) -> str:
    parts = []
    for key, analysis in analyses.items():
        title = [printable(": ".join(filter(None, [key, analysis.question])))] if len(analyses) > 1 else []
        parts.append("\n".join([*title, headline(analysis)]))
        parts += filter(None, ("\n".join(lines) for lines in _blocks(analysis)))
    return "\n\n".join(parts)


def _blocks(analysis: Analysis) -> Iterator[list[str]]:
    if analysis.systems:
        key = f"{basis(analysis)}; {direction(analysis)}; 95% intervals in brackets."
        yield [*_aligned(ranking_rows(analysis)), key]
    yield [*findings(analysis), *filter(None, [overlap_note(analysis)])]
    yield effect_sentences(analysis)
    for breakdown in analysis.breakdowns:
        yield [breakdown_sentence(breakdown)]
        if breakdown.groups:
            yield [*_aligned(breakdown_rows(breakdown)), *filter(None, [printable(breakdown.note)])]
    yield [judge_sentence(judge) for judge in analysis.judges]


def _aligned(table: Rows) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [min(max(map(_width, column)), WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            text + " " * (width - _width(text)) for text, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def _width(text: str) -> int:
    """The cells that a terminal gives it: two for a Chinese character, and none for an accent."""
    return sum(
        2 if unicodedata.east_asian_width(each) in "WF" else 1
        for each in text
        if not unicodedata.combining(each)
    )
