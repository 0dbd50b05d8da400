"""A paper's tables as Markdown or LaTeX."""

import re
from typing import Any

from reports.render.numbers import capitalised
from reports.render.tex.files import tex_file
from reports.render.tex.tables import floats


def as_markdown(tables: list[dict[str, Any]]) -> str:
    parts = []
    for table in tables:
        rows = [
            [" ".join(cell.replace("|", "\\|").split()) for cell in row]
            for row in [table["header"], *table["rows"]]
        ]
        widths = [min(max(map(len, column)), 48) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * max(width, 3) for width in widths])
        lines = [
            "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
            for row in rows
        ]
        parts += [f"## {table['title']}", "\n".join(lines), *table["notes"]]
    return "\n\n".join(parts) + "\n"


def as_latex(tables: list[dict[str, Any]]) -> str:
    """A note that every table has is given once."""
    shared = {note for note in tables[0]["notes"] if all(note in table["notes"] for table in tables)}
    found: list[str] = []
    for table in tables:
        notes = table["notes"]
        if found and shared:
            notes = [
                *(note for note in notes if note not in shared),
                "See also the notes to the first of these tables.",
            ]
        found += floats(_caption(table["title"]), table["header"], table["rows"], " ".join(notes))
    return tex_file([], found)


def _caption(title: str) -> str:
    """LaTeX numbers a table itself, so the number that it has in the original paper goes last."""
    if numbered := re.fullmatch(r"(Table \d+): (.+)", title):
        return f"{capitalised(numbered[2])} (after {numbered[1]} of the original paper)."
    return f"{title}."


FORMATS = {"tex": as_latex, "md": as_markdown}
