"""A paper's tables as Markdown or LaTeX."""

from typing import Any

from reports.render import latex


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
    return (
        "\n\n".join(
            latex.table(" ".join([t["title"] + ".", *t["notes"]]), t["header"], t["rows"]) for t in tables
        )
        + "\n"
    )
