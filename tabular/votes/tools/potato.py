"""Potato's annotations. It saves each input of a question apart: every option, slider and text box."""

import re
from collections import defaultdict
from dataclasses import replace

from tabular.labels import as_number, label_key
from tabular.nested import parsed
from tabular.reading import VoteReading
from tabular.spans.offsets import UTF_16
from tabular.table import Table
from tabular.votes.tools.answers import Answer, answer_of, note_regions
from tabular.votes.tools.building import Vote, export_of, marks_at, note_left_out
from tabular.votes.tools.export import Export
from tabular.votes.tools.potato_layouts import Page, pages_of

NAME = "Potato"
# The kind of question, by the name of an input whose value is the answer.
VALUE_INPUTS = {"slider": "number", "number": "number", "text_box": "text", "select-one": "", "": ""}
FREE_RESPONSE = "free_response"
# What a worker ticks beside a scale for a text that cannot be rated.
BAD_TEXT = "bad_text"
SCALE_POINT = re.compile(r"^scale_(?=\d+$)")
MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
ROWS_LOOKED_AT = 1000


def fits(table: Table) -> bool:
    names = set(table.header)
    if table.records and ("instance_id_to_label_to_value" in names or {"label_annotations"} < names):
        return bool(names & {"user_id", "id", "instance_id"})
    if "instance_id" not in names or not names & {"user", "user_id"}:
        return False
    if any(":::" in name or name.endswith("._spans") for name in table.headings):
        return True
    if "annotator_origin" in names or (table.records and {"labels", "spans", "links"} <= names):
        return True
    return table.header[:2] == ["instance_id", "user_id"] and any(
        "." in heading and cell and (heading.endswith(f".{cell}") or _names_an_input(heading, cell))
        for row in table.rows[:ROWS_LOOKED_AT]
        for heading, cell in zip(table.headings, row, strict=True)
    )


def read(table: Table, reading: VoteReading) -> Export:
    pages = list(pages_of(table))
    people = [page for page in pages if page.origin in ("", "human")]
    note_left_out(table, "The answers of models and tools", len(pages) - len(people))
    kept = [page for page in people if not page.instance.endswith(".html")]
    note_left_out(table, "Survey pages", len(people) - len(kept))
    bad = sum(BAD_TEXT in inputs for page in kept for inputs in page.inputs.values())
    note_left_out(table, "Answers that call the text bad", bad)
    note_left_out(table, "Links between spans", sum(page.links for page in kept))

    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for page in kept:
        for schema, inputs in page.inputs.items():
            for name in inputs.keys() - {FREE_RESPONSE, BAD_TEXT}:
                values[schema][name].add(label_key(inputs[name]))
    of_options = {schema for schema, inputs in values.items() if _are_options(schema, inputs)}
    kinds = {}
    for schema, seen in values.items():
        kinds[f"{schema}.{FREE_RESPONSE}"] = "text"
        if schema in of_options:
            kinds[schema] = "scale" if _is_scale(list(seen)) else "choice"
        elif len(seen) == 1:
            kinds[schema] = VALUE_INPUTS.get(next(iter(seen)), "")
    # Offsets count in the text as it was shown, which is not the markup that Potato saves.
    is_placed = all(
        not MARKUP.search(page.text) and span["start"] is not None
        for page in kept
        for spans in page.spans.values()
        for span in spans
    )
    marked = list(dict.fromkeys(schema for page in kept for schema in page.spans)) if is_placed else []
    votes = [
        Vote(
            page.row,
            {"instance_id": page.instance},
            {"user": page.user},
            _answers(table, page, of_options) | ({} if marked else _span_labels(table, page)),
            {"text": page.text},
            page.seconds,
            spans={name: marks_at(table, page.row, name, page.spans.get(name, [])) for name in marked},
        )
        for page in kept
    ]
    return replace(export_of(table, votes, kinds), counting=UTF_16)


def _answers(table: Table, page: Page, of_options: set[str]) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    for schema, inputs in page.inputs.items():
        ticked = []
        for name, value in inputs.items():
            if name in VALUE_INPUTS:
                answers[schema] = answer_of(parsed(value), table) if name == "" else value
            elif name == BAD_TEXT:
                continue
            elif name == FREE_RESPONSE or schema not in of_options:
                answers[f"{schema}.{name}"] = value
            elif label_key(value) != "false" or label_key(name) == "false":
                ticked.append(SCALE_POINT.sub("", name))
        if ticked:
            # Where a radio button has saved several options, the schema's own column has the last.
            answers.setdefault(schema, ticked)
    return answers


def _span_labels(table: Table, page: Page) -> dict[str, Answer]:
    if page.spans:
        note_regions(table)
    return {schema: [span["label"] for span in spans] for schema, spans in page.spans.items()}


def _are_options(schema: str, inputs: dict[str, set[str]]) -> bool:
    """Whether the inputs are ticked, and are not rated or filled in one by one.

    A ticked option saves its name, "true", or the key that picks it.
    """
    inputs = {name: values for name, values in inputs.items() if name}
    if not inputs or set(inputs) & set(VALUE_INPUTS):
        return False
    keys = [
        values - {"true", "false", "on", label_key(name), label_key(f"{schema}:::{name}")}
        for name, values in inputs.items()
    ]
    used = [key for own in keys for key in own]
    return (
        all(len(own) <= 1 for own in keys) and len(set(used)) == len(used) and all(len(k) <= 2 for k in used)
    )


def _is_scale(options: list[str]) -> bool:
    """Whether the options are points, and more than just 0 and 1 or 1 and 2."""
    points = [as_number(SCALE_POINT.sub("", option)) for option in options if option]
    return all(points) and any(float(point or 0) > 2 for point in points)


def _names_an_input(heading: str, cell: str) -> bool:
    return heading.rpartition(".")[2] in VALUE_INPUTS or cell == "true"
