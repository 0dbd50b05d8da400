"""Items from a table of the researcher's own."""

from collections.abc import Mapping
from pathlib import Path

from annotation.datasets import check_name, store_dataset
from annotation.drafts import DatasetDraft, FunnelStep, ItemDraft
from annotation.models import Dataset
from jobs.progress import Progress, silent
from mistakes import UserError
from tabular import Table, read_table

# What each column is for, and the headings that it goes by unless the user names another.
HEADINGS = {
    "id": ("id",),
    "text": ("question", "text"),
    "prior": ("prior",),
    "label": ("label",),
    "split": ("split",),
    "thread": ("thread",),
}
PRIOR_NAME = "Before it"
MAX_SPLIT_LENGTH = 20


def import_items(
    name: str, path: str | Path, columns: Mapping[str, str] | None = None, progress: Progress = silent
) -> Dataset:
    """`columns` gives the file's own heading for any key of HEADINGS, as in {"text": "utterance"}.

    An empty heading leaves that column unread: with {"id": ""} the rows are numbered.
    """
    check_name(name)
    progress(0, "Reading the table")
    draft = draft_dataset(Path(path), columns or {})
    progress(0.5, "Storing the items")
    return store_dataset(name, draft)


def read_items(
    path: str | Path, columns: Mapping[str, str] | None = None
) -> tuple[list[ItemDraft], list[str]]:
    """The table's items, and sentences that the user should read. Nothing is stored."""
    draft = draft_dataset(Path(path), columns or {})
    return draft.items, draft.notes


def draft_dataset(path: Path, columns: Mapping[str, str]) -> DatasetDraft:
    headings = {**HEADINGS, **{role: (heading,) if heading else () for role, heading in columns.items()}}
    table = read_table(path, [name for names in headings.values() for name in names])
    found = {
        role: table.require(*names) if role == "text" or columns.get(role) else table.find(*names)
        for role, names in headings.items()
    }
    if not table.rows:
        raise UserError(f"{table.name} has a header and no rows.")
    items, without_text = items_in(table, found)
    with_text = len(table.rows) - without_text
    funnel = [
        FunnelStep(step="Rows read", unit="rows", removed=0, left=len(table.rows)),
        FunnelStep(step="No text", unit="rows", removed=without_text, left=with_text),
        FunnelStep(step="Repeated", unit="rows", removed=with_text - len(items), left=len(items)),
    ]
    notes = table.notes + [
        f"Rows left out ({step['step'].lower()}): {step['removed']:,}." for step in funnel if step["removed"]
    ]
    if unused := [name for name in table.header if name and name not in found.values()]:
        notes.append(f"These columns were not read: {', '.join(unused)}.")
    labels = {item.truth for item in items} - {""}
    if len({label.casefold() for label in labels}) < len(labels):
        notes.append("Some labels differ only in case, and count as different labels.")
    return DatasetDraft(
        kind=Dataset.Kind.TEXTS,
        items=items,
        files=[path.name],
        funnel=funnel,
        notes=notes,
        settings={"columns": dict(sorted(columns.items()))} if columns else {},
        truth_name="Dataset label" if labels else "",
    )


def items_in(table: Table, found: Mapping[str, str | None]) -> tuple[list[ItemDraft], int]:
    """The distinct items in table order, and the number of rows that have no text."""
    keys = table.ids(found["id"]) if found["id"] else map(str, range(1, len(table.rows) + 1))
    threads = table.ids(found["thread"]) if found["thread"] else table.column(None)
    cells = (map(str.strip, table.column(found[role])) for role in ("text", "prior", "label", "split"))
    items: dict[str, ItemDraft] = {}
    first_with_prior: dict[str, str] = {}
    without_text = 0
    for index, (key, thread, text, prior, label, split) in enumerate(zip(keys, threads, *cells, strict=True)):
        if not text:
            without_text += 1
            continue
        if not key:
            raise table.mistake(index, "the id is empty; fill it in, or use --number-rows")
        if len(split) > MAX_SPLIT_LENGTH:
            raise table.mistake(index, f"the split is longer than {MAX_SPLIT_LENGTH} characters")
        if prior and not thread:
            # Replies to one text are one conversation, which a model must not both train and be scored on.
            thread = first_with_prior.setdefault(prior, key)
        item = ItemDraft(key, thread, [[PRIOR_NAME, prior]] if prior else [], text, label, split.lower())
        if items.setdefault(key, item) != item:
            raise table.mistake(
                index, f"the id {key} already belongs to another row; change it, or use --number-rows"
            )
    return list(items.values()), without_text
