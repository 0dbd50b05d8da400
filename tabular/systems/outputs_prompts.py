"""Gathers outputs by their prompts, and asks where a prompt or an output comes twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from tabular.labels import as_number
from tabular.reading import NONE, Unclear
from tabular.systems.outputs_columns import SAMPLES, OutputReading, Roles
from tabular.table import Table


class Output(NamedTuple):
    text: str
    # The index of its row in the table.
    row: int
    had_end_token: bool = False


@dataclass
class Prompt:
    """Where systems have several samples for a prompt, each sample is one of these, and they share the id."""

    id: str
    # The index of a row that has its text.
    row: int
    outputs: dict[str, Output] = field(default_factory=dict)


def prompts_in(
    table: Table, roles: Roles, found: Sequence[tuple[str, Output]], reading: OutputReading
) -> list[Prompt]:
    """The prompts in the order of the file, with their outputs."""
    ids, rows = _prompt_ids(table, roles)
    samples = {id_: [Prompt(id_, row)] for id_, row in rows.items()}
    for system, output in found:
        own = samples[ids[output.row]]
        earlier = [sample.outputs[system] for sample in own if system in sample.outputs]
        if not earlier or reading.samples == "last":
            own[0].outputs[system] = output
        elif reading.samples == "all":
            if len(earlier) == len(own):
                own.append(Prompt(own[0].id, own[0].row))
            own[len(earlier)].outputs[system] = output
        elif not reading.samples and earlier[0].text.strip() != output.text.strip():
            problem = (
                f"{table.place(output.row)}: {system} has another output for the same prompt "
                f"in {table.place(earlier[0].row)}"
            )
            raise Unclear(problem, "samples", SAMPLES)
    return [sample for own in samples.values() for sample in own if sample.outputs]


def _prompt_ids(table: Table, roles: Roles) -> tuple[list[str], dict[str, int]]:
    """The id of each row's prompt, and by id a row that has its text. Without ids, the texts are numbered."""
    cells = zip(*map(table.column, roles.prompt), strict=True)
    # Each prompt comes once for every system.
    spaced_alike = cache(lambda row: tuple(" ".join(cell.split()) for cell in row))
    texts = list(map(spaced_alike, cells))
    if roles.prompt_id:
        # pandas writes 8 as 8.0 in a file whose column has a gap.
        keys = zip(*map(table.ids, roles.prompt_id), strict=True)
        ids = [
            ":".join((p.endswith(".0") and as_number(p)) or p for p in key) if any(key) else ""
            for key in keys
        ]
    else:
        numbers: dict[tuple[str, ...], str] = {}
        ids = [numbers.setdefault(text, str(len(numbers) + 1)) for text in texts]
    by_text = {NONE: "to tell prompts apart by their texts"}
    rows: dict[str, int] = {}
    for index, (id_, text) in enumerate(zip(ids, texts, strict=True)):
        if not id_:
            raise Unclear(f"{table.place(index)}: the prompt's id is empty", "prompt_id", by_text)
        # A sheet may give a prompt's text only once.
        if not any(texts[first := rows.setdefault(id_, index)]):
            rows[id_] = index
        elif any(text) and text != texts[first]:
            problem = f"{table.place(index)}: the prompt {id_[:60]} has another text in {table.place(first)}"
            raise Unclear(problem, "prompt_id", by_text)
    for row in (row for row in rows.values() if not any(texts[row])):
        raise table.mistake(row, "the prompt is empty")
    return ids, rows
