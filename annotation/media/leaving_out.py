"""Leaves out the items that have a file which cannot be shown, and lists those files."""

from collections.abc import Callable
from dataclasses import replace

from annotation.datasets.drafts import DatasetDraft, FunnelStep, StatisticsTable
from annotation.media.sources import Source
from errors import UserError

TITLE = "Files that cannot be shown"
HEADER = ["Item", "Column", "File", "Why"]
IN_A_NOTE, IN_THE_TABLE = 10, 10_000


def with_files(draft: DatasetDraft, sources: dict[str, dict[str, Source]]) -> DatasetDraft:
    """The draft with its items' files, and without the items that name one which is missing or refused."""
    empty = {column: sum(column not in files for files in sources.values()) for column in draft.columns.media}
    notes = [f"Rows that name no file in {column}: {count:,}." for column, count in empty.items() if count]
    draft = replace(draft, sources=sources, notes=draft.notes + notes)
    return without_unusable(draft, "Missing or refused file", lambda file: file.problem)


def without_unusable(draft: DatasetDraft, step: str, problem_of: Callable[[Source], str]) -> DatasetDraft:
    """The draft without the items for which `problem_of` has a clause. `step` names them in the funnel."""
    rows = [
        [item.key, column, item.fields[column].strip()[:200], problem]
        for item in draft.items
        for column, file in draft.sources.get(item.key, {}).items()
        if (problem := problem_of(file))
    ]
    gone = {row[0] for row in rows}
    items = [item for item in draft.items if item.key not in gone]
    funnel = [*draft.funnel, FunnelStep(step=step, unit="rows", removed=len(gone), left=len(items))]
    if not rows:
        return replace(draft, funnel=funnel)
    clauses = list(dict.fromkeys(f"{name} {problem}" for _, _, name, problem in rows))
    more = f"; and {len(clauses) - IN_A_NOTE:,} more" if clauses[IN_A_NOTE:] else ""
    listed = "; ".join(clauses[:IN_A_NOTE]) + more
    if not items:
        raise UserError(f"No row has files that can be shown: {listed}.")
    rows = unusable_in(draft.tables) + rows
    notes = [f"These are the first {IN_THE_TABLE:,}."] if rows[IN_THE_TABLE:] else []
    return replace(
        draft,
        items=items,
        funnel=funnel,
        notes=[*draft.notes, f"Rows left out ({step.lower()}): {len(gone):,}. {listed}."],
        tables=[StatisticsTable(title=TITLE, header=HEADER, rows=rows[:IN_THE_TABLE], notes=notes)],
    )


def unusable_in(tables: list[StatisticsTable]) -> list[list[str]]:
    """From a dataset's tables: the item, the column, the name and the cause, for each file that was left out."""
    return next((table["rows"] for table in tables if table["title"] == TITLE), [])
