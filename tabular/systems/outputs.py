"""Reads what several systems wrote for the same prompts: a row, a column or a file for each system."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from errors import UserError
from tabular.labels import as_number, label_key
from tabular.loading import read_parts
from tabular.reading import BY_FILE, NONE, Unclear
from tabular.systems.outputs_columns import (
    ALIKE_NAMES,
    EMPTY_CELLS,
    EXPECTED,
    SAMPLES,
    OutputReading,
    Roles,
    names_in,
    roles_in,
)
from tabular.table import Table, column_name, joined

__all__ = ["EMPTY", "OutputReading", "Outputs", "outputs_in", "read_outputs"]

# What stands for an empty output. A blank would be left out of a ranking, and so spare its system the last place.
EMPTY = "[empty]"
MAX_SYSTEMS, MAX_NAME_LENGTH = 1000, 200
UNSAID = OutputReading()


class Output(NamedTuple):
    text: str
    # The index of its row in the table.
    row: int


@dataclass
class Prompt:
    """Where systems have several samples for a prompt, each sample is one of these, and they share the id."""

    id: str
    # The index of a row that has its text.
    row: int
    outputs: dict[str, Output] = field(default_factory=dict)


@dataclass
class Outputs:
    table: Table
    roles: Roles
    prompts: list[Prompt]
    # Those that were chosen, and all that the table has, in the order of the alphabet.
    systems: list[str]
    every_system: list[str]
    # All that was used, so that the same files can be read the same way again.
    reading: OutputReading
    # How many outputs the table has, of all systems and with any repeats.
    count: int


def read_outputs(paths: Iterable[str | Path], reading: OutputReading = UNSAID) -> Outputs:
    return outputs_in(output_tables(paths, reading), reading)


def output_tables(paths: Iterable[str | Path], reading: OutputReading = UNSAID) -> list[Table]:
    """A table for each file or sheet."""
    said = ",".join([reading.prompt, reading.prompt_id, reading.system, reading.output]).split(",")
    return read_parts(paths, [*EXPECTED, *filter(None, said)], reading, alike_sheets=True)


def outputs_in(parts: Sequence[Table], reading: OutputReading = UNSAID) -> Outputs:
    """The outputs in these tables. Whatever could be read in two ways raises Unclear."""
    for part, known in (("samples", SAMPLES), ("alike_names", ALIKE_NAMES), ("empty", EMPTY_CELLS)):
        if getattr(reading, part) not in ("", *known):
            raise Unclear(f"{getattr(reading, part)[:40]!r} is none of the choices", part, known)
    table = _united(parts)
    if not table.rows:
        raise UserError(f"{table.name} has a header and no rows.")
    roles = roles_in(table, reading, len(parts) > 1)
    found = list(_cells(table, roles, [part.source for part in parts for _ in part.rows]))
    names = _system_names(table, found, reading)
    every = sorted(set(names.values()), key=lambda name: (name.casefold(), name))
    chosen = _chosen(every, reading.systems)
    kept = set(chosen)
    own = [(names[name], output) for name, output in found if names[name] in kept]
    prompts = _gathered(table, roles, _with_empty(table, roles, own, reading), reading)
    used = OutputReading(**reading.parts() | table.reading.parts() | roles.parts())
    return Outputs(table, roles, prompts, chosen, every, used, len(found))


def system_heading(table: Table, column: str) -> str:
    """The name of the system that has a column: its heading, as it was typed."""
    return " ".join((table.headings or table.header)[table.header.index(column)].split())


def _united(parts: Sequence[Table]) -> Table:
    """One table with every column, since each system's file may have some of its own."""
    headings = {
        n: heading for t in parts for n, heading in zip(t.header, t.headings or t.header, strict=False)
    }
    widened = []
    for part in parts:
        lacking = [name for name in headings if name not in part.header]
        more = {
            "header": part.header + lacking,
            "headings": (part.headings or part.header) + [headings[name] for name in lacking],
            "rows": [row + [""] * len(lacking) for row in part.rows] if lacking else part.rows,
        }
        widened.append(Table(**vars(part) | more))
    for part in parts:
        if absent := [n for n in headings if n in EXPECTED and n not in part.header and part.rows]:
            # Its cells would pass for empty outputs.
            raise UserError(
                f"{part.name} has no column named {absent[0]}, as the other files have: rename it."
            )
    return joined(widened)


def _cells(table: Table, roles: Roles, sources: Sequence[str]) -> Iterator[tuple[str, Output]]:
    """Each output, with the name of its system."""
    for column in roles.output:
        if roles.system == NONE:
            names: Sequence[str] = [system_heading(table, column)] * len(table.rows)
        else:
            names = sources if roles.system == BY_FILE else table.column(roles.system)
        for index, (name, text) in enumerate(zip(names, table.column(column), strict=True)):
            yield name, Output(text, index)


def _system_names(
    table: Table, found: Sequence[tuple[str, Output]], reading: OutputReading
) -> dict[str, str]:
    """By each name as it was typed, the system that it stands for."""
    names: dict[str, str] = {}
    first_spelling: dict[str, str] = {}
    for typed, output in found:
        if typed in names:
            continue
        if not 0 < len(name := " ".join(typed.split())) <= MAX_NAME_LENGTH:
            problem = f"is longer than {MAX_NAME_LENGTH} characters" if name else "is empty"
            raise Unclear(f"{table.place(output.row)}: the system's name {problem}", "system", table.header)
        first = first_spelling.setdefault(name.casefold(), name)
        if first != name and not reading.alike_names:
            problem = f"The systems {first!r} and {name!r} differ only in their capitals"
            raise Unclear(problem, "alike_names", ALIKE_NAMES)
        names[typed] = first if reading.alike_names == "same" else name
        if len(first_spelling) > MAX_SYSTEMS:
            raise Unclear(
                f"{table.name} would have more than {MAX_SYSTEMS:,} systems", "system", table.header
            )
    return names


def _chosen(every: list[str], given: str) -> list[str]:
    """The systems that the user named, who need not mind their capitals."""
    chosen = set()
    for name in names_in(given, every):
        alike = (
            [name] if name in every else [each for each in every if column_name(each) == column_name(name)]
        )
        if len(alike) != 1:
            near = [each for each in every if label_key(name) in label_key(each)]
            raise Unclear(f"There is no system named {name[:60]!r}", "systems", alike or near or every)
        chosen.add(alike[0])
    return [name for name in every if name in chosen or not chosen]


def _with_empty(
    table: Table, roles: Roles, found: list[tuple[str, Output]], reading: OutputReading
) -> list[tuple[str, Output]]:
    """The outputs, with EMPTY for a blank one. In a system's column, a blank may also mean that there is none."""
    blank = [(system, output) for system, output in found if not output.text.strip()]
    if blank and roles.system == NONE and not reading.empty:
        system, output = blank[0]
        more = f", and so are {len(blank) - 1:,} more" if blank[1:] else ""
        raise Unclear(f"{table.place(output.row)}: the cell of {system} is empty{more}", "empty", EMPTY_CELLS)
    if reading.empty == "missing":
        return [(system, output) for system, output in found if output.text.strip()]
    return [
        (system, output if output.text.strip() else Output(EMPTY, output.row)) for system, output in found
    ]


def _gathered(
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
    texts = [tuple(" ".join(cell.split()) for cell in row) for row in cells]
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
