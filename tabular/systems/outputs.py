"""Reads what several systems wrote for the same prompts: a row, a column or a file for each system."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from errors import UserError
from tabular.labels import label_key, typed_key
from tabular.loading import read_parts
from tabular.nested import parsed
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
from tabular.systems.outputs_prompts import Output, Prompt, prompts_in
from tabular.table import Table, column_name, joined

__all__ = ["EMPTY", "OutputReading", "Outputs", "outputs_in", "read_outputs"]

# What stands for an empty output. A blank would be left out of a ranking, and so spare its system the last place.
EMPTY = "[empty]"
# No more systems than can be ranked once their votes are paid for.
MAX_SYSTEMS, MAX_NAME_LENGTH = 500, 200
UNSAID = OutputReading()
CONTROL = re.compile("[\\x00-\\x1f\\x7f-\\x9f]")
# Some systems always start so, which would give them away. An indented first line of code stays as it is.
LEADING_BLANK = re.compile(r"\A(\s*\n| (?=\S))")
END_TOKENS = ("</s>", "<eos>", "<end_of_turn>", "<|end|>", "<|endoftext|>", "<|eot_id|>", "<|im_end|>")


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
    prompts = prompts_in(table, roles, _with_empty(table, roles, own, reading), reading)
    used = OutputReading(**reading.parts() | table.reading.parts() | roles.parts())
    return Outputs(table, roles, prompts, chosen, every, used, len(found))


def system_heading(table: Table, column: str) -> str:
    """The name of the system that has a column: its heading, as it was typed."""
    return _plain((table.headings or table.header)[table.header.index(column)])


def _plain(name: str) -> str:
    return CONTROL.sub("", " ".join(name.split()))


def _united(parts: Sequence[Table]) -> Table:
    """One table with every column, since each system's file may have some of its own."""
    headings = {
        n: heading for t in parts for n, heading in zip(t.header, t.headings or t.header, strict=False)
    }
    widened = []
    for part in parts:
        lacking = [name for name in headings if name not in part.header]
        rows = [row + [""] * len(lacking) for row in part.rows] if lacking else part.rows
        typed = (part.headings or part.header) + [headings[name] for name in lacking]
        widened.append(replace(part, header=part.header + lacking, headings=typed, rows=rows))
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
            yield name, _blind(_said_in(text), index)


def _blind(text: str, row: int) -> Output:
    """An output without the blanks and the end-of-text token that only some systems put around it."""
    text = text.rstrip()
    token = next(filter(text.endswith, END_TOKENS), "")
    if token == "</s>" and "<s>" in text:
        # This is HTML.
        token = ""
    return Output(LEADING_BLANK.sub("", text.removesuffix(token).rstrip(), 1), row, bool(token))


def _said_in(cell: str) -> str:
    """The text of a chat API's message, whose other keys may tell its system. Any other cell stays as it is."""
    message = parsed(cell) if cell.startswith("{") and "assistant" in cell else None
    if (
        isinstance(message, dict)
        and message.get("role") == "assistant"
        and isinstance(message.get("content"), str)
    ):
        return message["content"]
    return cell


def _system_names(
    table: Table, found: Sequence[tuple[str, Output]], reading: OutputReading
) -> dict[str, str]:
    """By each name as it was typed, the system that it stands for."""
    names: dict[str, str] = {}
    first_spelling: dict[str, str] = {}
    for typed, output in found:
        if typed in names:
            continue
        if not 0 < len(name := _plain(typed)) <= MAX_NAME_LENGTH:
            problem = f"is longer than {MAX_NAME_LENGTH} characters" if name else "is empty"
            raise Unclear(f"{table.place(output.row)}: the system's name {problem}", "system", table.header)
        first = first_spelling.setdefault(typed_key(name), name)
        if first != name and not reading.alike_names:
            problem = f"The systems {first!r} and {name!r} differ only in how they are typed"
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
    if len(blank) == len(found):
        raise Unclear(f"Every output in {table.name} is empty", "output", table.header)
    if blank and roles.system == NONE and not reading.empty:
        system, output = blank[0]
        more = f", and so are {len(blank) - 1:,} more" if blank[1:] else ""
        raise Unclear(f"{table.place(output.row)}: the cell of {system} is empty{more}", "empty", EMPTY_CELLS)
    if reading.empty == "missing":
        return [(system, output) for system, output in found if output.text.strip()]
    return [
        (system, output if output.text.strip() else output._replace(text=EMPTY)) for system, output in found
    ]
