"""The answers in an MTurk batch results file, by question."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from tabular.json_rows import DECODER
from tabular.nested import parsed
from tabular.table import Table
from tabular.votes.tools.answers import NOTHING_CHOSEN, REMARK, Answer, answer_of, is_prose

# What crowd-form's elements put after a question's name.
HOLDS_THE_ANSWER = ("label", "labels", "entities", "boundingBoxes", "polygons", "keypoints")


def answers_of(table: Table) -> dict[str, list[Answer]]:
    """Each question's answer on each row. crowd-form writes a true or false field for each option."""
    fields: dict[str, list[Answer]] = defaultdict(lambda: [""] * len(table.rows))
    for place, heading in enumerate(table.headings):
        if table.header[place] == "answer.taskanswers":
            for index, row in enumerate(table.rows):
                for name, value in _flattened("", _parsed(table, index, row[place])):
                    fields[name][index] = NOTHING_CHOSEN if value == [] else answer_of(value, table)
        elif table.header[place].startswith("answer."):
            name = heading.strip().partition(".")[2]
            fields[name] = _plain(table, name, [row[place].strip() for row in table.rows])

    questions: dict[str, list[Answer]] = {}
    options: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, answers in fields.items():
        question, _, option = name.partition(".")
        ticks = [str(answer).casefold() for answer in answers]
        if option and set(ticks) <= {"true", "false", ""}:
            options[question][option] = ticks
        elif not option.startswith("inputImageProperties"):
            questions[question if option in HOLDS_THE_ANSWER else name] = answers
    # Radio buttons without a common name are saved as pos.on, neg.on and so on.
    lone = {question: ticks["on"] for question, ticks in options.items() if list(ticks) == ["on"]}
    if len(lone) > 1 and all(row.count("true") == 1 for row in zip(*lone.values(), strict=True) if any(row)):
        options = {question: ticks for question, ticks in options.items() if question not in lone} | {
            "choice": lone
        }
    questions |= {question: _chosen(ticks) for question, ticks in options.items()}
    return {question: answers for question, answers in questions.items() if any(answers)}


def _plain(table: Table, name: str, cells: list[str]) -> list[Answer]:
    """The answers in a column. MTurk writes {} for a box left empty, and a|b for two ticks."""
    cells = ["" if cell == "{}" else cell for cell in cells]
    if name.partition(".")[2] in HOLDS_THE_ANSWER and any(cell.startswith("[") for cell in cells):
        return [NOTHING_CHOSEN if cell == "[]" else answer_of(parsed(cell), table) for cell in cells]
    if REMARK.search(name) or is_prose(cells):
        return list(cells)
    return [cell.split("|") if "|" in cell else cell for cell in cells]


def _chosen(ticks: dict[str, list[str]]) -> list[Answer]:
    rows = list(zip(*ticks.values(), strict=True))
    if len(ticks) == 1:
        return [row[0] for row in rows]
    return [
        [option for option, tick in zip(ticks, row, strict=True) if tick == "true"] if any(row) else ""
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
