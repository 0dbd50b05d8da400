"""A row for each item and a column for each rater, or the other way round."""

import re

import pandas as pd

from errors import UserError
from tabular.table import Table, column_name
from tabular.votes.cleaning import tidy_label
from tabular.votes.columns import ABOUT_ITEM, ITEM, LABEL, WORKER, Wanted, choose, extras, present

RATER = re.compile(rf"({'|'.join((*WORKER, *LABEL, 'ann', 'expert'))})(_?\d+|_[a-z])(_label)?|[arw]_?\d+")
NOT_A_RATER = re.compile(
    r"|id|index|unnamed:_0|notes?|comments?|split|timestamp|date|url|total|mean|average|agreement|label"
    r"|(majority|final|consensus|adjudicated)(_.*)?"
)
COUNT = re.compile(r"(votes|count|n|num)_.+|.+_(votes|count)")


def fits(table: Table, wanted: Wanted) -> bool:
    if wanted.worker and "," in wanted.worker and column_name(wanted.worker) not in table.header:
        return True
    if wanted.label:
        return False
    if wanted.worker or present(table, (*WORKER, "model")):
        return not (wanted.item or present(table, (*ITEM, *LABEL, "id", *ABOUT_ITEM["text"])))
    return not present(table, LABEL) or sum(bool(RATER.fullmatch(name)) for name in table.header) > 1


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    listed = wanted.worker.split(",") if wanted.worker and "," in wanted.worker else []
    worker = None if listed else choose(table, "worker", wanted.worker, WORKER, ["model"])
    if twice := [name for name in table.header if name and table.header.count(name) > 1]:
        raise UserError(f"{table.name} has two columns named {twice[0]}: rename one.")
    cells = pd.DataFrame(table.rows, index=table.row_numbers, columns=table.header, dtype=object)
    cells = cells.loc[:, ~cells.columns.duplicated()]
    key = worker or choose(table, "item", wanted.item, ITEM, ["id"])
    about = {} if worker else extras(table, ABOUT_ITEM, [key])
    if listed:
        columns = [table.require(name) for name in listed]
    else:
        described = {name for names in ABOUT_ITEM.values() for name in names}
        columns = [name for name in cells if name != key and name not in described]
        columns = [name for name in columns if not NOT_A_RATER.fullmatch(name)]
    labels = cells[columns].map(tidy_label)
    if key is None and (key := _first_as_key(cells, labels)) is not None:
        labels = labels.drop(columns=key, errors="ignore")
    keys = cells[key] if key is not None else pd.Series(map(str, range(1, len(cells) + 1)), cells.index)
    if not listed and not worker:
        labels = labels[_raters(table, labels, keys, keyed=key is not None)]
        _refuse_counts(table, labels)
    if len(labels.columns) < (1 if wanted.sole_rater or listed else 2) or (worker and not keys.is_unique):
        raise _neither(table)

    typed = {name: heading.strip() for name, heading in zip(table.header, table.headings, strict=True)}
    row_role, column_role = ("worker", "item") if worker else ("item", "worker")
    note = f"Each column was read as one {column_role}: {', '.join(typed[n] for n in labels.columns[:12])}"
    table.notes.append(note + (" and more." if len(labels.columns) > 12 else "."))
    if unused := [typed[n] for n in cells if n and n != key and n not in labels and n not in about.values()]:
        table.notes.append(f"These columns were not read as votes: {', '.join(unused[:12])}.")
    common = {row_role: keys} | {kind: cells[name] for kind, name in about.items()}
    parts = [
        pd.DataFrame({**common, column_role: typed[name], "label": cells[name]})[labels[name] != ""]
        for name in labels
    ]
    return pd.concat(parts).sort_index(kind="stable")


def _first_as_key(cells: pd.DataFrame, labels: pd.DataFrame) -> str | None:
    """The first column, if its cells all differ and are not labels."""
    name = str(cells.columns[0])
    others = set(labels.drop(columns=name, errors="ignore").to_numpy().ravel())
    is_key = cells[name].is_unique and (name not in labels or not set(labels[name]) <= others | {""})
    return name if is_key and not RATER.fullmatch(name) else None


def _raters(table: Table, labels: pd.DataFrame, keys: pd.Series, keyed: bool) -> list[str]:
    """The columns that are named as raters are, or that mostly hold labels which another column uses."""
    filled = {name: labels[name][labels[name] != ""].map(str.casefold) for name in labels}
    filled = {name: column for name, column in filled.items() if len(column)}
    users = pd.Series([label for column in filled.values() for label in column.unique()]).value_counts()
    shared = {name: (column.map(users) > 1).mean() for name, column in filled.items()}
    named = [name for name in filled if RATER.fullmatch(name)]
    if len(named) < len(filled):
        # A long table under unknown names, or with no header, must not pass for a wide one.
        repeats = keys.duplicated().mean() > 0.2
        unlike = not keyed and (min(shared.values()) < 0.7 or len(users) > 20)
        if len(named) < 2 and (repeats or unlike or (not keyed and set(filled) & set(users.index))):
            raise _neither(table)
    return [name for name in filled if name in named or shared[name] >= 0.5 or len(filled) == 1]


def _refuse_counts(table: Table, labels: pd.DataFrame) -> None:
    """Raters' numbers rise and fall together. Counts of votes compete, so their sums vary little."""
    numbers = labels.replace("", "0").apply(pd.to_numeric, errors="coerce")
    if labels.shape[1] < 2 or any(map(RATER.fullmatch, labels)) or not (numbers >= 0).all(axis=None):
        return
    compete = numbers.sum(axis=1).var() < 0.6 * numbers.var().sum() and (labels != "").mean(axis=None) > 0.4
    if compete or all(map(COUNT.fullmatch, labels)):
        raise _counts(table)


def _counts(table: Table) -> UserError:
    return UserError(
        f"{table.name} seems to count the votes for each label, and not to say who cast them: "
        "give the votes themselves, or if its columns are raters, list them as in --worker A,B,C."
    )


def _neither(table: Table) -> UserError:
    rest = [name for name in table.header[1:] if name]
    if rest and all(cell.strip().isdecimal() for row in table.rows for cell in row[1:]):
        numbers = pd.DataFrame([row[1:] for row in table.rows]).astype(float)
        if len(rest) > 1 and numbers.sum(axis=1).nunique() == 1:
            return _counts(table)
    listed = ", ".join(name[:40] for name in table.header[:20] if name)
    return UserError(
        f"It is not clear where {table.name} holds its votes: give --item, --worker and --label, "
        f"or list the raters' columns as in --worker A,B,C, from {listed}."
    )
