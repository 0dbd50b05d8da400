"""Builds an `Export` from votes, one at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from errors import UserError
from tabular.json_rows import as_typed
from tabular.spans.shapes import Mark, cell_of, marks_of
from tabular.table import Table
from tabular.votes.tools.answers import Answer, as_cells
from tabular.votes.tools.export import Cells, Export


@dataclass(slots=True)
class Vote:
    """One worker's answers on one item. The parts are those of `Export`, and may hold any JSON value."""

    row: int
    items: Mapping[str, Any]
    workers: Mapping[str, Any]
    answers: dict[str, Answer]
    fields: Mapping[str, Any] = field(default_factory=dict)
    seconds: Any = None
    stamp: Any = None
    # By question about spans. An empty list is an answer.
    spans: Mapping[str, Sequence[Mark]] = field(default_factory=dict)


def export_of(table: Table, votes: Sequence[Vote], kinds: Mapping[str, str] | None = None) -> Export:
    """`kinds` has those that the export states. The others are told from the answers."""
    answers, found = {}, {}
    for question in _names(vote.answers for vote in votes):
        given = [vote.answers.get(question, "") for vote in votes]
        cells, kind = as_cells(question, given, (kinds or {}).get(question, ""))
        if any(cells):
            answers[question], found[question] = cells, kind
    for question in _names(vote.spans for vote in votes):
        answers[question] = [
            cell_of(vote.spans[question]) if question in vote.spans else "" for vote in votes
        ]
        found[question] = "spans"
    if not answers:
        raise UserError(f"{table.name} holds no votes.")
    answered = [any(cells) for cells in zip(*answers.values(), strict=True)]
    note_left_out(table, "Rows without an answer", answered.count(False))
    votes = [vote for vote, kept in zip(votes, answered, strict=True) if kept]
    seconds, stamps = [as_typed(vote.seconds) for vote in votes], [as_typed(vote.stamp) for vote in votes]
    return Export(
        rows=[vote.row for vote in votes],
        items=_columns([vote.items for vote in votes]),
        workers=_columns([vote.workers for vote in votes]),
        answers={
            question: [cell for cell, kept in zip(cells, answered, strict=True) if kept]
            for question, cells in answers.items()
        },
        kinds=found,
        fields=_columns([vote.fields for vote in votes]),
        seconds=seconds if any(seconds) else None,
        stamps=stamps if any(stamps) else None,
    )


def marks_at(table: Table, row: int, name: str, entries: Any, relations: Any = ()) -> list[Mark]:
    """The spans that a row has under a name."""
    try:
        return marks_of(entries, relations)
    except ValueError as wanted:
        raise table.mistake(row, f"{name} is not {wanted}") from None


def note_left_out(table: Table, what: str, count: int) -> None:
    if count:
        table.notes.append(f"{what} were left out: {count:,}.")


def file_of(table: Table, row: int) -> str:
    return table.row_files[row] if table.row_files else table.name


def _names(parts: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for part in parts for name in part))


def _columns(parts: Sequence[Mapping[str, Any]]) -> Cells:
    """A column for each name that is ever filled."""
    columns = {name: [as_typed(part.get(name)) for part in parts] for name in _names(parts)}
    return {name: cells for name, cells in columns.items() if any(cells)}
