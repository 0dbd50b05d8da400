"""Items from a table of the researcher's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import DatasetDraft, FunnelStep, ItemDraft
from annotation.datasets.storing import check_name, store_dataset
from annotation.models import Dataset
from annotation.questions.compare import SIDES, TIE, is_mirrored
from errors import UserError
from jobs.progress import Progress, silent
from tabular import Table, read_tables
from tabular.reading import UNSAID, Reading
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
    reading: Reading = UNSAID,
) -> Dataset:
    """Read tables, and store their rows as a dataset.

    Every column is kept. `context` names those that a study shows above the text, unless it says otherwise.

    `columns` gives the file's own heading for any key of HEADINGS, as in {"text": "utterance"}.

    An empty heading leaves that role unfilled: with {"id": ""} the rows are numbered.
    """
    check_name(name)
    progress(0, "Reading the table")
    files = [paths] if isinstance(paths, str | Path) else paths
    draft = draft_dataset(files, columns or {}, context, reading)
    progress(0.5, "Storing the items")
    return store_dataset(name, draft)


def draft_dataset(
    paths: Sequence[str | Path],
    columns: Mapping[str, str],
    context: Sequence[str] = (),
    reading: Reading = UNSAID,
) -> DatasetDraft:
    """Read tables as a dataset, without storing it."""
    table = read_tables(
        [Path(path) for path in paths],
        [*(name for names in _headings(columns).values() for name in names), *context],
        splits=True,
        reading=reading,
    )
    return draft_from(table, [Path(path).name for path in paths], columns, context)


def _headings(columns: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """By role, the headings to look for: the user's own, or else the usual ones."""
    return {**HEADINGS, **{role: (heading,) if heading else () for role, heading in columns.items()}}


def draft_from(
    table: Table, files: list[str], columns: Mapping[str, str], context: Sequence[str] = ()
) -> DatasetDraft:
    """Turn a table into items, with a funnel and notes on what was left out."""
    found = {role: _find(table, role, names, columns) for role, names in _headings(columns).items()}
    if not table.rows:
        raise UserError(f"{table.name} has a header and no rows.")
    if found["other"] and not found["text"]:
        raise UserError("Name the first text of the pair too, with --text.")
    shown = [(table.require(heading), heading.replace("_", " ")) for heading in context]
    roles = Columns(
        _names(table),
        whole=True,
        text=found["text"] or "",
        other=found["other"] or "",
        context=shown + ([(found["prior"], PRIOR_NAME)] if found["prior"] else []),
        label=found["label"] or "",
    )
    if roles.label and roles.label in (roles.text, roles.other, *dict(roles.context)):
        raise UserError(f"The column {roles.label} holds the label, so workers must not be shown it.")
    items, without_text, varying = items_in(table, found, roles)
    with_text = len(table.rows) - without_text
    funnel = [
        FunnelStep(step="Rows read", unit="rows", removed=0, left=len(table.rows)),
        FunnelStep(step="No text", unit="rows", removed=without_text, left=with_text),
        FunnelStep(step="Repeated", unit="rows", removed=with_text - len(items), left=len(items)),
    ]
    notes = table.notes + [
        f"Rows left out ({step['step'].lower()}): {step['removed']:,}." for step in funnel if step["removed"]
    ]
    if varying:
        notes.append(
            f"These columns were not read, as they differ among the rows of one id: {', '.join(sorted(varying))}. "
            "To keep every row as an item, number the rows."
        )
        items = [
            item._replace(fields={c: item.fields[c] for c in item.fields if c not in varying})
            for item in items
        ]
    roles.names = [name for name in roles.names if name and name not in varying]
    labels = {item.truth for item in items} - {""}
    if len({label.casefold() for label in labels}) < len(labels):
        notes.append("Some labels differ only in case, and count as different labels.")
    return DatasetDraft(
        columns=roles,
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


def _find(table: Table, role: str, names: Sequence[str], columns: Mapping[str, str]) -> str | None:
    """The column that has a role. Where two could be the text, neither is: a study then says what to show."""
    if columns.get(role):
        return table.require(*names)
    return None if role == "text" and len(set(names) & set(table.header)) > 1 else table.find(*names)


def _names(table: Table) -> list[str]:
    """A name for each column, with a number where it has none or repeats one. An empty column needs none."""
    names: list[str] = []
    for place, name in enumerate(table.header):
        if not name and any(row[place].strip() for row in table.rows):
            name = f"column_{place + 1}"
        while name and (name in names or (name != table.header[place] and name in table.header)):
            name = f"{name}_{place + 1}"
        names.append(name)
    return names


def items_in(
    table: Table, found: Mapping[str, str | None], roles: Columns
) -> tuple[list[ItemDraft], int, set[str]]:
    """The distinct items in order, how many rows have no text, and the columns in which repeats differ."""
    keys = table.ids(found["id"]) if found["id"] else map(str, range(1, len(table.rows) + 1))
    threads = table.ids(found["thread"]) if found["thread"] else table.column(None)
    labels, splits = (map(str.strip, table.column(found[role])) for role in ("label", "split"))
    texts = [column for column in (roles.text, roles.other) if column]
    items: dict[str, ItemDraft] = {}
    first_with_prior: dict[str, str] = {}
    without_text, varying = 0, set()
    for index, (row, key, thread, label, split) in enumerate(
        zip(table.rows, keys, threads, labels, splits, strict=True)
    ):
        fields = {
            name: cell for name, cell in zip(roles.names, row, strict=True) if cell and not cell.isspace()
        }
        if not all(column in fields for column in texts):
            without_text += 1
            continue
        if not key:
            raise table.mistake(index, "the id is empty; fill it in, or use --number-rows")
        if len(split) > MAX_SPLIT_LENGTH:
            raise table.mistake(index, f"the split is longer than {MAX_SPLIT_LENGTH} characters")
        if roles.context and not thread:
            prior = max((cell for _, cell in roles.context_of(fields)), key=len, default="")
            # Replies to one text are one conversation, which a model must not both train and be scored on.
            # A column such as a topic is shared too widely to stand for one.
            if found["prior"] in fields or len(prior) >= SHORTEST_CONVERSATION:
                thread = first_with_prior.setdefault(prior, key)
        item = ItemDraft(key, fields, thread, label, split.lower())
        if roles.pair:
            mirrored = is_mirrored(key, [fields[column] for column in roles.pair])
            item = item._replace(truth=_winner(table, index, label, found), mirrored=mirrored)
        if (first := items.setdefault(key, item)) != item:
            differing = {
                c for c in roles.names if first.fields.get(c, "").strip() != fields.get(c, "").strip()
            }
            differing -= {found["label"], found["split"]}
            if (
                first[2:] != item[2:]
                or differing & {*texts, *dict(roles.context)}
                or (differing and not texts)
            ):
                raise table.mistake(
                    index, f"the id {key} already belongs to another row; change it, or use --number-rows"
                )
            varying |= differing
    return list(items.values()), without_text, varying


def _winner(table: Table, index: int, label: str, found: Mapping[str, str | None]) -> str:
    """A pair's known label, as A, B or tie. Numbers are refused, since some count from 0 and some from 1."""
    spellings = {"": "", "tie": TIE, "equal": TIE, "same": TIE}
    for value, column in zip(SIDES, (found["text"], found["other"]), strict=True):
        spellings |= dict.fromkeys([value.lower(), f"model_{value.lower()}", column or ""], value)
    if (spelling := column_name(label)) not in spellings:
        raise table.mistake(index, f"the label {label!r} names neither text; write A, B or tie")
    return spellings[spelling]
