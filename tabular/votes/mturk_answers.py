"""The answers in an MTurk batch results file, by question."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from tabular.json_rows import DECODER
from tabular.table import Table
from tabular.votes.answers import NOTHING_CHOSEN, joined, label_of


def answers_of(table: Table) -> dict[str, list[str]]:
    """Each question's label on each row. crowd-form writes a true or false field for each option."""
    fields: dict[str, list[str]] = defaultdict(lambda: [""] * len(table.rows))
    for place, heading in enumerate(table.headings):
        if table.header[place] == "answer.taskanswers":
            for index, row in enumerate(table.rows):
                for name, value in _flattened("", _parsed(table, index, row[place])):
                    fields[name][index] = NOTHING_CHOSEN if value == [] else label_of(value, table)
        elif table.header[place].startswith("answer."):
            # MTurk writes {} for a box left empty.
            cells = [row[place].strip() for row in table.rows]
            fields[heading.strip().partition(".")[2]] = ["" if cell == "{}" else cell for cell in cells]

    questions: dict[str, list[str]] = {}
    options: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, cells in fields.items():
        question, _, option = name.partition(".")
        if option and {cell.casefold() for cell in cells} <= {"true", "false", ""}:
            options[question][option] = [cell.casefold() for cell in cells]
        else:
            questions[question if option in ("label", "labels", "entities") else name] = cells
    questions |= {question: _chosen(ticks) for question, ticks in options.items()}
    return {question: cells for question, cells in questions.items() if any(cells)}


def _chosen(ticks: dict[str, list[str]]) -> list[str]:
    rows = list(zip(*ticks.values(), strict=True))
    if len(ticks) == 1:
        return [row[0] for row in rows]
    # Among checkboxes, ticking none is an answer. Among radio buttons it is not.
    nothing = NOTHING_CHOSEN if any(row.count("true") > 1 for row in rows) else ""
    return [
        joined([option for option, tick in zip(ticks, row, strict=True) if tick == "true"])
        or (nothing if any(row) else "")
        for row in rows
    ]


def _parsed(table: Table, index: int, cell: str) -> Any:
    try:
        answers = DECODER.decode(cell.strip() or "{}")
    except json.JSONDecodeError:
        raise table.mistake(index, "Answer.taskAnswers is not valid JSON") from None
    return answers[0] if isinstance(answers, list) and len(answers) == 1 else answers


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, part)
    elif name:
        yield name, value
