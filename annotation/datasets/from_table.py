"""Items from a table of the researcher's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import DatasetDraft, FunnelStep, ItemDraft
from annotation.datasets.known_labels import known_labels
from annotation.datasets.recipe import ITEMS, Recipe
from annotation.datasets.storing import check_name, store_dataset
from annotation.datasets.table_reader import TableReader
from annotation.media.bundle import Bundle, bundle_of
from annotation.media.finding import Found, find_files
from annotation.media.leaving_out import with_files
from annotation.media.listing import read_bundle
from annotation.models import Dataset
from annotation.questions.compare import is_mirrored, winner_named
from errors import UserError
from jobs.progress import Progress, silent
from tabular import Table
from tabular.reading import NONE, UNSAID, Reading, Unclear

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


class UnfitIds(Unclear):
    """A row's id cannot stand for its item. The user may name another column, or have the rows numbered."""

    def __init__(self, table: Table, index: int, problem: str) -> None:
        filled = ({row[place].strip() for row in table.rows} - {""} for place in range(len(table.header)))
        unique = [name for name, ids in zip(table.header, filled, strict=True) if len(ids) == len(table.rows)]
        super().__init__(f"{table.place(index)}: {problem}", "id", unique)

    def advice(self) -> str:
        return "mend it, name another column with --id, or use --number-rows"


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
    return store_dataset(name, draft, progress)


def draft_dataset(
    paths: Sequence[str | Path],
    columns: Mapping[str, str],
    context: Sequence[str] = (),
    reading: Reading = UNSAID,
) -> DatasetDraft:
    """Read tables, with any images and audio that they name, as a dataset. Nothing is stored."""
    reader, bundle = TableReader(reading, columns), bundle_of(paths)
    table = read_bundle(bundle, reader, [*reader.expected(HEADINGS), *context])
    return draft_from(table, [Path(path).name for path in paths], columns, context, bundle)


def draft_by(recipe: Recipe, paths: Sequence[str | Path], progress: Progress) -> DatasetDraft:
    """Read tables as a recipe says."""
    progress(0, "Reading the table")
    return draft_dataset(paths, recipe.roles, recipe.context, recipe.of_tables())


def draft_from(
    table: Table,
    files: list[str],
    columns: Mapping[str, str],
    context: Sequence[str] = (),
    bundle: Bundle | None = None,
) -> DatasetDraft:
    """Turn a table into items, with a funnel and notes on what was left out."""
    columns = TableReader(columns=columns).said_of(table)
    # Where two columns could be the text, neither is: a study then says what to show.
    has_two_texts = set(HEADINGS["text"]) <= set(table.header)
    reader = TableReader(columns=({"text": ""} if has_two_texts else {}) | columns)
    found = reader.roles(table, HEADINGS)
    if not table.rows:
        raise UserError(f"{table.name} has a header and no rows.")
    if found["other"] and not found["text"]:
        raise Unclear(
            "The pair has a second text, but no first",
            "text",
            (c for c in table.header if c != found["other"]),
        )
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
        problem = f"The column {roles.label} holds the label, so workers must not be shown it"
        raise Unclear(problem, "label", {NONE: "if it is no known label"})
    media = find_files(table, roles.names, bundle, roles.label, found["id"] or "")
    roles.media = media.kinds
    items, without_text, varying = items_in(table, found, roles, media)
    with_text = len(table.rows) - without_text
    funnel = [
        FunnelStep(step="Rows read", unit="rows", removed=0, left=len(table.rows)),
        FunnelStep(step="No text", unit="rows", removed=without_text, left=with_text),
        FunnelStep(step="Repeated", unit="rows", removed=with_text - len(items), left=len(items)),
    ]
    notes = (
        table.notes
        + media.notes
        + [
            f"Rows left out ({step['step'].lower()}): {step['removed']:,}."
            for step in funnel
            if step["removed"]
        ]
    )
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
    draft = DatasetDraft(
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
        recipe=replace(
            reader.recipe(ITEMS),
            context=[column for column, _ in shown],
            columns=roles.names,
            **table.reading.of_tables().parts(),
        ),
    )
    return with_files(draft, media.by_item) if media.kinds else draft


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
    table: Table, found: Mapping[str, str | None], roles: Columns, media: Found
) -> tuple[list[ItemDraft], int, set[str]]:
    """The distinct items in order, how many rows have no text, and the columns in which repeats differ."""
    keys = table.ids(found["id"]) if found["id"] else map(str, range(1, len(table.rows) + 1))
    threads = table.ids(found["thread"]) if found["thread"] else table.column(None)
    labels = known_labels(table.column(found["label"]))
    splits = map(str.strip, table.column(found["split"]))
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
            raise UnfitIds(table, index, "the id is empty")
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
            item = item._replace(truth=_winner(table, index, label, roles.pair), mirrored=mirrored)
        if not media.give(key, index):
            raise UnfitIds(table, index, f"the id {key} already belongs to a row with other files")
        if (first := items.setdefault(key, item)) != item:
            differing = {
                c for c in roles.names if first.fields.get(c, "").strip() != fields.get(c, "").strip()
            }
            differing -= {found["label"], found["split"]}
            if (
                first[2:] != item[2:]
                or differing & {*texts, *media.kinds, *dict(roles.context)}
                or (differing and not texts)
            ):
                raise UnfitIds(table, index, f"the id {key} already belongs to another row")
            varying |= differing
    return list(items.values()), without_text, varying


def _winner(table: Table, index: int, label: str, pair: Sequence[str]) -> str:
    """A pair's known label, as A, B or tie."""
    if (winner := winner_named(label, pair)) is None:
        problem = f"{table.place(index)}: the label {label[:60]!r} names neither text; write A, B or tie"
        raise Unclear(problem, "label", {NONE: "if the column does not say which text won"})
    return winner
