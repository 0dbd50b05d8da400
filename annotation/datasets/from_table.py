"""Items from a table of the researcher's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from annotation.datasets.drafts import DatasetDraft, FunnelStep, ItemDraft
from annotation.datasets.storing import check_name, store_dataset
from annotation.models import Dataset
from annotation.questions.pair import OPTIONS, TIE, is_mirrored
from errors import UserError
from jobs.progress import Progress, silent
from tabular import Table, read_tables
from tabular.table import column_name

# What each column is for, and the headings that it goes by unless the user names another.
HEADINGS = {
    "id": ("id",),
    "text": ("question", "text"),
    # The second text of a pair. It is read only where the user names it.
    "other": (),
    "prior": ("prior",),
    "label": ("label",),
    "split": ("split",),
    "thread": ("thread",),
}
PRIOR_NAME = "Before it"
MAX_SPLIT_LENGTH = 20
SHORTEST_CONVERSATION = 30


def import_items(
    name: str,
    paths: str | Path | Sequence[str | Path],
    columns: Mapping[str, str] | None = None,
    context: Sequence[str] = (),
    progress: Progress = silent,
) -> Dataset:
    """Read tables, and store their rows as a dataset.

    `context` names further columns to show above each item.

    `columns` gives the file's own heading for any key of HEADINGS, as in {"text": "utterance"}.

    An empty heading leaves that column unread: with {"id": ""} the rows are numbered.
    """
    check_name(name)
    progress(0, "Reading the table")
    draft = draft_dataset(paths if isinstance(paths, list | tuple) else [paths], columns or {}, context)  # type: ignore[list-item]
    progress(0.5, "Storing the items")
    return store_dataset(name, draft)


def read_items(
    path: str | Path, columns: Mapping[str, str] | None = None
) -> tuple[list[ItemDraft], list[str]]:
    """The table's items, and sentences that the user should read. Nothing is stored."""
    draft = draft_dataset([path], columns or {})
    return draft.items, draft.notes


def draft_dataset(
    paths: Sequence[str | Path], columns: Mapping[str, str], context: Sequence[str] = ()
) -> DatasetDraft:
    """Read tables as a dataset, without storing it."""
    table = read_tables(
        [Path(path) for path in paths],
        [*(name for names in _headings(columns).values() for name in names), *context],
    )
    return draft_from(table, [Path(path).name for path in paths], columns, context)


def _headings(columns: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """By role, the headings to look for: the user's own, or else the usual ones."""
    return {**HEADINGS, **{role: (heading,) if heading else () for role, heading in columns.items()}}


def draft_from(
    table: Table, files: list[str], columns: Mapping[str, str], context: Sequence[str] = ()
) -> DatasetDraft:
    """Turn a table into items, with a funnel and notes on what was left out."""
    found = {
        role: table.require(*names) if role == "text" or columns.get(role) else table.find(*names)
        for role, names in _headings(columns).items()
    }
    if not table.rows:
        raise UserError(f"{table.name} has a header and no rows.")
    shown = {heading: table.require(heading) for heading in context}
    if leaked := {found["text"], found["other"], found["prior"], *shown.values()} & {found["label"]} - {None}:
        raise UserError(f"The column {leaked.pop()} holds the label, so workers must not be shown it.")
    items, without_text = items_in(table, found, shown)
    with_text = len(table.rows) - without_text
    funnel = [
        FunnelStep(step="Rows read", unit="rows", removed=0, left=len(table.rows)),
        FunnelStep(step="No text", unit="rows", removed=without_text, left=with_text),
        FunnelStep(step="Repeated", unit="rows", removed=with_text - len(items), left=len(items)),
    ]
    notes = table.notes + [
        f"Rows left out ({step['step'].lower()}): {step['removed']:,}." for step in funnel if step["removed"]
    ]
    if unused := [name for name in table.header if name and name not in [*found.values(), *shown.values()]]:
        notes.append(f"These columns were not read: {', '.join(unused)}.")
    labels = {item.truth for item in items} - {""}
    if len({label.casefold() for label in labels}) < len(labels):
        notes.append("Some labels differ only in case, and count as different labels.")
    return DatasetDraft(
        kind=Dataset.Kind.PAIRS if found["other"] else Dataset.Kind.TEXTS,
        items=items,
        files=files,
        funnel=funnel,
        notes=notes,
        settings={
            name: given
            for name, given in (("columns", dict(sorted(columns.items()))), ("context", list(context)))
            if given
        },
        truth_name="Dataset label" if labels else "",
    )


def items_in(
    table: Table, found: Mapping[str, str | None], shown: Mapping[str, str]
) -> tuple[list[ItemDraft], int]:
    """The distinct items in table order, and the number of rows that have no text."""
    keys = table.ids(found["id"]) if found["id"] else map(str, range(1, len(table.rows) + 1))
    threads = table.ids(found["thread"]) if found["thread"] else table.column(None)
    cells = (map(str.strip, table.column(found[role])) for role in ("text", "other", "label", "split"))
    names = [*(heading.replace("_", " ") for heading in shown), PRIOR_NAME]
    contexts = zip(*(table.column(column) for column in [*shown.values(), found["prior"]]), strict=True)
    items: dict[str, ItemDraft] = {}
    first_with_prior: dict[str, str] = {}
    without_text = 0
    rows = zip(keys, threads, contexts, *cells, strict=True)
    for index, (key, thread, around, text, other, label, split) in enumerate(rows):
        context = [[name, cell.strip()] for name, cell in zip(names, around, strict=True) if cell.strip()]
        if not text or (found["other"] and not other):
            without_text += 1
            continue
        if not key:
            raise table.mistake(index, "the id is empty; fill it in, or use --number-rows")
        if len(split) > MAX_SPLIT_LENGTH:
            raise table.mistake(index, f"the split is longer than {MAX_SPLIT_LENGTH} characters")
        # A column such as a topic is shared too widely to stand for a conversation.
        prior = max((cell for _, cell in context), key=len, default="")
        if (around[-1].strip() or len(prior) >= SHORTEST_CONVERSATION) and not thread:
            # Replies to one text are one conversation, which a model must not both train and be scored on.
            thread = first_with_prior.setdefault(prior, key)
        item = ItemDraft(key, thread, context, text, label, split.lower())
        if other:
            options = [{"id": f"{key}:A", "text": text}, {"id": f"{key}:B", "text": other}]
            truth, mirrored = _winner(table, index, label, found), is_mirrored(key, options)
            item = item._replace(text="", options=options, truth=truth, mirrored=mirrored)
        if items.setdefault(key, item) != item:
            raise table.mistake(
                index, f"the id {key} already belongs to another row; change it, or use --number-rows"
            )
    return list(items.values()), without_text


def _winner(table: Table, index: int, label: str, found: Mapping[str, str | None]) -> str:
    """A pair's known label, as A, B or tie. Numbers are refused, since some count from 0 and some from 1."""
    spellings = {"": "", "tie": TIE, "equal": TIE, "same": TIE}
    for value, column in zip(OPTIONS, (found["text"], found["other"]), strict=True):
        spellings |= dict.fromkeys([value.lower(), f"model_{value.lower()}", column or ""], value)
    if (spelling := column_name(label)) not in spellings:
        raise table.mistake(index, f"the label {label!r} names neither text; write A, B or tie")
    return spellings[spelling]
