"""Brings the several files that Potato writes to one shape: a page for each user and instance."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tabular.json_rows import as_typed
from tabular.nested import as_list, as_object, objects, parsed
from tabular.table import Table

OWN = re.compile(r"user(_id)?|instance_id|displayed_text|annotator_origin.*|engine_\w+|.*\._room(_id)?")
TIME = re.compile(r"(\d+)d (\d+)h (\d+)m (\d+)s")


@dataclass
class Page:
    row: int
    instance: str
    user: str
    # "human", or the kind of machine that answered.
    origin: str = ""
    text: str = ""
    seconds: str = ""
    # By schema, the value of each input that was filled.
    inputs: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    # By schema, the spans, each with its `label`, `start`, `end` and `text` where those are saved.
    spans: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    # How many links join its spans.
    links: int = 0

    def fill(self, schema: Any, name: Any, value: Any) -> None:
        if text := as_typed(value).strip():
            self.inputs[as_typed(schema)][as_typed(name)] = text

    def mark(self, spans: Any, schema: str = "spans") -> None:
        for span in objects(spans):
            label = span.get("annotation") or span.get("name") or span.get("label")
            place = {"start": span.get("start"), "end": span.get("end"), "text": span.get("span")}
            self.spans[as_typed(span.get("schema")) or schema].append({"label": as_typed(label), **place})


def pages_of(table: Table) -> Iterator[Page]:
    if "instance_id_to_label_to_value" in table.header:
        return (page for row, state in enumerate(table.records) for page in _from_state(row, state))
    if table.records and ("label_annotations" in table.header or {"labels", "spans"} <= set(table.header)):
        return (_from_line(row, line) for row, line in enumerate(table.records))
    return (
        _from_row(row, dict(zip(table.headings, cells, strict=True))) for row, cells in enumerate(table.rows)
    )


def _from_state(row: int, state: dict[str, Any]) -> Iterator[Page]:
    """user_state.json, which keeps the survey pages apart."""
    labels, spans, links = (
        as_object(state.get(f"instance_id_to_{kind}_to_value")) for kind in ("label", "span", "link")
    )
    for instance in labels | spans:
        page = Page(row, instance, as_typed(state.get("user_id")), _origin(state.get("origin")))
        for key, value in _pairs(labels.get(instance)):
            page.fill(key.get("schema"), key.get("name"), value)
        page.mark([span for span, _ in _pairs(spans.get(instance))])
        for schema, own in as_object(spans.get(instance)).items():
            page.mark(own, schema)
        page.links = _count(links.get(instance))
        yield page


def _from_line(row: int, line: dict[str, Any]) -> Page:
    page = _page(row, line)
    for schema, inputs in as_object(line.get("label_annotations", line.get("labels"))).items():
        for name, value in (inputs if isinstance(inputs, dict) else {"": inputs}).items():
            page.fill(schema, name, value)
    page.mark(line.get("span_annotations"))
    for schema, spans in as_object(line.get("spans")).items():
        page.mark(spans, schema)
    page.links = sum(map(_count, as_object(line.get("links")).values()))
    if time := TIME.search(as_typed(as_object(line.get("behavioral_data")).get("time_string"))):
        days, hours, minutes, seconds = map(int, time.groups())
        page.seconds = str(((days * 24 + hours) * 60 + minutes) * 60 + seconds)
    return page


def _from_row(row: int, cells: dict[str, str]) -> Page:
    page = _page(row, cells)
    for heading, cell in cells.items():
        if not cell or OWN.fullmatch(heading):
            continue
        if heading.startswith("span_annotation:::"):
            page.mark(parsed(cell))
        elif heading.endswith("._spans"):
            page.mark(parsed(cell), heading.removesuffix("._spans"))
        elif heading.endswith(f".{cell}") and ":::" not in heading:
            # Both the schema and the option may have full stops of their own.
            page.fill(heading.removesuffix(f".{cell}"), cell, cell)
        else:
            schema, _, name = heading.rpartition(":::" if ":::" in heading else ".")
            page.fill(schema or name, name if schema else "", cell)
    return page


def _page(row: int, record: dict[str, Any]) -> Page:
    return Page(
        row,
        instance=as_typed(record.get("instance_id", record.get("id"))),
        user=as_typed(record.get("user_id", record.get("user"))),
        origin=_origin(record.get("annotator_origin")),
        text=as_typed(record.get("displayed_text")),
    )


def _origin(declared: Any) -> str:
    return as_typed(declared.get("kind") if isinstance(declared, dict) else declared)


def _count(value: Any) -> int:
    return len(as_list(value) or as_object(value))


def _pairs(value: Any) -> list[tuple[dict[str, Any], Any]]:
    return [(as_object(pair[0]), pair[1]) for pair in map(as_list, as_list(value)) if len(pair) == 2]
