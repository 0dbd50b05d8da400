"""A row for each item and a column for each rater, or the other way round."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from errors import UserError
from tabular.reading import ROWS_ARE, Unclear, VoteReading
from tabular.table import Table, column_name
from tabular.votes.column_doubts import check_columns, refuse_counts
from tabular.votes.columns import (
    ABOUT_ITEM,
    DESCRIBING,
    ITEM,
    LABEL,
    WORKER,
    choose,
    extras,
    is_by_file,
    item_columns,
    named_among,
    present,
)
from tabular.votes.found import Found, frame_of
from tabular.votes.keys import keys_of
from tabular.votes.label_column import OTHER_LABELS, predicted_names
from tabular.votes.orientation import RESPONDENT, are_raters, check_way_round, rows_are
from tabular.votes.purpose import Purpose
from tabular.votes.raters import RATER, as_keys, is_measure, is_no_vote, label_counts, vote_columns

MOST_LISTED = 8


def fits(table: Table, reading: VoteReading, purpose: Purpose) -> bool:
    """Whether the table has a column for each rater or item, as far as its headings say."""
    if reading.rows_are:
        return reading.rows_are != "votes"
    if is_by_file(reading, table.header) or len(table.header) == 1:
        return False
    if _lists(table, reading.worker):
        return True
    if _lists(table, reading.label):
        # Beside a column that names the item, they are several questions.
        return not (reading.item or present(table, (*ITEM, *ABOUT_ITEM["text"]))) and _has_a_row_each(
            table, reading
        )
    if reading.label or (purpose.predictions and predicted_names(table)):
        return False
    if reading.worker or present(table, (*WORKER, "model")):
        named = present(table, (*ITEM, *LABEL, "id", *ABOUT_ITEM["text"]))
        # A survey tool numbers its respondents too.
        is_unnamed = not named or (
            named == ["id"] and len(table.header) > 4 and not present(table, OTHER_LABELS)
        )
        return not reading.item and is_unnamed and _has_a_row_each(table, reading)
    return not present(table, LABEL) or sum(bool(RATER.fullmatch(name)) for name in table.header) > 1


def _lists(table: Table, given: str) -> bool:
    return "," in given and column_name(given) not in table.header


def _has_a_row_each(table: Table, reading: VoteReading) -> bool:
    """Whether hardly any of the workers has a second row."""
    column = choose(table, "worker", reading.worker, WORKER, ["model"])
    return not column or len(set(table.column(column))) > 0.8 * len(table.rows)


def read(table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool) -> Found | None:
    """None where the table turns out to have a single column of labels, which is not named for its worker."""
    if twice := [
        name for name, count in pd.Series(table.header).value_counts().items() if name and count > 1
    ]:
        raise UserError(f"{table.name} has two columns named {twice[0]}: rename one.")
    cells = frame_of(table, {name: name for name in table.header})
    way = reading.rows_are or _way_by_names(table, reading)
    listed = _listed(table, reading, way)
    key = _key_columns(table, reading, way, cells, listed)
    if not (columns := listed):
        free = [name for name in cells if name not in key and not is_no_vote(str(name), way == "workers")]
        counts = label_counts(cells[free])
        columns = vote_columns(counts)
        if not (is_alone or reading.rows_are):
            if len(columns) < 2:
                return None
            _check_by_file(table, cells[key])
        if not way:
            _check_not_long(table, cells)
        if way and len(columns) < 2:
            columns = [
                name for name, labels in counts.items() if way == "workers" or len(labels) < labels.total()
            ]
        if len(columns) < (1 if purpose.predictions else 2):
            refuse_counts(table, cells[free])
            raise _neither(table, cells)
        if way == "workers" and not (reading.rows_are or reading.worker):
            check_way_round(table, cells[columns], way)
        way = way or rows_are(table, cells, key, columns)
        check_columns(table, cells, counts, columns, way, are_people=not purpose.predictions)
    return _melted(table, reading, purpose, cells, way, key, columns)


def _way_by_names(table: Table, reading: VoteReading) -> str:
    """What a row is, if the user or a heading says."""
    # People may be what is rated.
    if _lists(table, reading.worker) or (are_raters(table.header) and not reading.worker):
        return "items"
    return (
        "workers"
        if _lists(table, reading.label) or reading.worker or present(table, (*WORKER, "model"))
        else ""
    )


def _listed(table: Table, reading: VoteReading, way: str) -> list[str]:
    """The columns of votes, where the user named them: as raters, or as the answers of a survey."""
    part = {"items": "worker", "workers": "label"}.get(way)
    given = getattr(reading, part) if part else ""
    return named_among(table, part, given, table.header) if part and given else []


def _key_columns(
    table: Table, reading: VoteReading, way: str, cells: pd.DataFrame, listed: list[str]
) -> list[str]:
    """The columns that name each row's item or worker. Without any, the rows are numbered."""
    if way != "workers" and reading.item:
        return item_columns(table, reading.item)
    people = (name for name in RESPONDENT if name in cells and cells[name].is_unique and cells[name].all())
    if way == "workers":
        key = choose(table, "worker", reading.worker, WORKER, ["model"]) or next(people, None)
    else:
        key = choose(table, "item", "", ITEM, ["id"] if way else []) or (None if way else next(people, None))
    key = key or ("id" if "id" in cells else _first_as_key(cells))
    return [] if key is None or key in listed else [key]


def _first_as_key(cells: pd.DataFrame) -> str | None:
    """The first column, if its cells all differ and are not labels."""
    name = str(cells.columns[0])
    if RATER.fullmatch(name) or not cells[name].is_unique:
        return None
    top = as_keys(cells.iloc[:1000, :200])
    others = set(top.drop(columns=name).to_numpy().ravel())
    is_label = not is_no_vote(name, False) and (
        set(top[name]) <= others | {""} or is_measure(set(top[name]) - {""})
    )
    return None if is_label else name


def _check_by_file(table: Table, keys: pd.DataFrame) -> None:
    """Ask where the same ids come again in the next file, which may then be another person's."""
    if table.row_files and not keys.columns.empty and keys.duplicated().mean() > 0.05:
        ways = {
            "votes": "if each file is one person's, with a column for each question",
            "items": ROWS_ARE["items"],
        }
        raise Unclear(f"The same items come again in {table.name}", "rows_are", ways)


def _check_not_long(table: Table, cells: pd.DataFrame) -> None:
    """A table of single votes under unknown names, or with no header, must not pass for a wide one."""
    first = cells.iloc[:, :2]
    if len(cells.columns) < 3 or sum(bool(RATER.fullmatch(str(name))) for name in cells) > 1:
        return
    if all(first[name].duplicated().mean() > 0.3 for name in first) and first.duplicated().mean() < 0.05:
        raise _neither(table, cells)


def _neither(table: Table, cells: pd.DataFrame) -> Unclear:
    listed = ", ".join(str(name)[:40] for name in cells.columns[:20] if name)
    return Unclear(
        f"It is not clear where {table.name} holds its votes, in the columns {listed}", "rows_are", ROWS_ARE
    )


def _melted(
    table: Table,
    reading: VoteReading,
    purpose: Purpose,
    cells: pd.DataFrame,
    way: str,
    key: list[str],
    columns: list[str],
) -> Found:
    """A vote for each filled cell of these columns, row by row."""
    typed = {name: heading.strip() for name, heading in zip(table.header, table.headings, strict=True)}
    about = extras(table.header, ABOUT_ITEM, key) if way == "items" else {}
    # Files with the same raters have other items, which are numbered on.
    keys = keys_of(table, cells[key]) if key else pd.Series(map(str, range(1, len(cells) + 1)), dtype=object)
    labels = cells[columns].to_numpy()
    rows, places = np.nonzero(labels != "")
    headings = np.array([typed[name] for name in columns], dtype=object)[places]
    row_role, column_role = ("item", "worker") if way == "items" else ("worker", "item")
    votes = cells.loc[rows, list(about.values())].set_axis(list(about), axis=1)
    votes[row_role], votes[column_role] = keys.to_numpy()[rows], headings

    rest = [str(name) for name in cells.columns.drop([*key, *columns]) if name]
    if unused := [typed[name] for name in rest if name not in DESCRIBING]:
        table.notes.append(f"These columns were not read as votes: {', '.join(unused[:12])}.")
    # A heading with a comma cannot stand in a list, and a long list of all of them says nothing.
    is_listed = not any("," in name for name in columns) and (rest or len(columns) <= MOST_LISTED)
    names = ",".join(columns) if is_listed else ""
    parts = (
        {"item": ",".join(key), "worker": names}
        if way == "items"
        else {"worker": ",".join(key), "label": names}
    )
    return Found(
        table,
        votes,
        pd.DataFrame({purpose.main_key(table.name): labels[rows, places]}, rows, dtype=object),
        cells.loc[rows, rest if way == "items" else []],
        replace(reading, rows_are=way, **parts),
    )
