"""A row for each vote."""

from collections.abc import Sequence

import pandas as pd
from msgspec.structs import replace

from tabular.reading import BY_FILE, BY_ROW, Unclear, VoteReading
from tabular.table import Table, column_name
from tabular.votes.columns import (
    ABOUT_ITEM,
    ABOUT_VOTE,
    BOOKKEEPING,
    ITEM,
    WORKER,
    choose,
    extras,
    is_by_file,
    is_own_export,
    item_columns,
    must_choose,
    named_among,
    one_named,
    present,
)
from tabular.votes.found import Found, frame_of
from tabular.votes.keys import keys_of
from tabular.votes.label_column import label_column, predicted_column
from tabular.votes.purpose import LABEL_KEY, Purpose

BATTLE = ("model_a", "model_b", "turn")
ENDINGS = ("shown", "entry", "text", "chosen_id", "chosen_text", "rejected_id", "rejected_text")


def read(table: Table, reading: VoteReading, purpose: Purpose, is_alone: bool) -> Found:
    """Unless it `is_alone`, other files or sheets come with it, and so its name can say who voted."""
    is_own = is_own_export(table)
    answers = _own_answers(table, reading, purpose) if is_own else purpose.in_columns(table.header, reading)
    if purpose.predictions and not reading.label and not is_own:
        answers = {key: predicted_column(table, column) for key, column in answers.items()}
    if (
        not answers
        and reading.label
        and len(named := named_among(table, "label", reading.label, table.header)) > 1
    ):
        answers = _as_questions(table, named, purpose)
    label = None if answers else label_column(table, reading, purpose)
    labels = [label] if label else list(answers.values())
    items, worker = _item_and_worker(
        table, reading, labels, may_lack_worker=purpose.predictions or not is_alone
    )
    if not answers:
        answers = {purpose.main_key(table.name): label or _only_other(table, [*items, worker])}

    taken = {*items, worker, *answers.values()}
    about = extras(table.header, _roles(table, list(answers.values()), is_own), taken)
    votes = frame_of(table, ({"worker": worker} if worker else {}) | about)
    votes["item"] = keys_of(table, frame_of(table, {name: name for name in items}))
    if worker:
        _fill_down(table, votes)
    return Found(
        table,
        votes if worker else votes.assign(worker=""),
        frame_of(table, answers),
        frame_of(
            table, {name: name for name in table.header if name and name not in taken - {about.get("text")}}
        ),
        replace(
            reading,
            rows_are="votes",
            item=",".join(items) or BY_ROW,
            worker=worker or "",
            label=next(iter(answers.values())) if len(answers) == 1 else reading.label,
        ),
        is_own=is_own,
    )


def _own_answers(table: Table, reading: VoteReading, purpose: Purpose) -> dict[str, str]:
    """By key, the answers' columns in Turnout's own export. An item's column, which comes later, may be `label` too."""
    between = range(table.header.index("worker") + 1, table.header.index("status"))
    keys = {table.header[place]: table.headings[place].strip() for place in between} or {LABEL_KEY: LABEL_KEY}
    derived = {f"{name}_{ending}" for name in keys for ending in ENDINGS}
    names = [name for name in keys if name not in derived and name != "not_asked" and name in table.header]
    if purpose.questions is None and not reading.label:
        return {keys[name]: name for name in names}
    # A question's key may end as a derived column does.
    if found := purpose.in_columns([name for name in keys if name in table.header], reading, is_own=True):
        return found
    if not reading.label and len(names) != 1:
        raise must_choose(table, "label", names)
    label = one_named(table, "label", reading.label, table.header) if reading.label else names[0]
    return {purpose.main_key(table.name): label}


def _as_questions(table: Table, columns: list[str], purpose: Purpose) -> dict[str, str]:
    """By key, several columns that the user named: each is a question."""
    keys = {column_name(key): key for key in (columns if purpose.questions is None else purpose.questions)}
    if not set(columns) <= set(keys):
        raise Unclear(f"Only one of these columns of {table.name} can be read as the label", "label", columns)
    return {keys[name]: name for name in columns}


def _fill_down(table: Table, votes: pd.DataFrame) -> None:
    """Where an item stands only on the first of its rows, as merged cells are saved in a CSV, repeat it."""
    is_blank = votes["item"] == ""
    if is_blank.mean() > 0.4 and not is_blank.iloc[0]:
        filled = votes.assign(item=votes["item"].mask(is_blank).ffill())
        if not filled.duplicated(["item", "worker"]).any():
            votes["item"] = filled["item"]
            table.notes.append("Rows without an item were taken to be about the item above them.")


def _roles(table: Table, labels: list[str], is_own: bool) -> dict[str, tuple[str, ...]]:
    """By role, the columns that may say more of a vote and its item."""
    roles = ABOUT_ITEM | ABOUT_VOTE
    if is_own and len(labels) == 1 and not present(table, ("shown", "entry")):
        # It has several questions, and says these of each apart.
        roles |= {name: (f"{labels[0]}_{name}",) for name in ("shown", "mirrored", "counted_as", "discards")}
        roles["truth"] = ("truth",) if labels == [LABEL_KEY] else ()
    return roles


def _only_other(table: Table, taken: Sequence[str | None]) -> str:
    """The one column that is left to hold the labels."""
    rest = [name for name in table.header if name and name not in taken]
    likely = [
        name for name in rest if name not in ABOUT_ITEM["text"] and not BOOKKEEPING.fullmatch(name)
    ] or rest
    if len(likely) != 1 or likely[0] in ("count", "n", *ABOUT_ITEM["truth"]):
        raise must_choose(table, "label", rest or table.header)
    return likely[0]


def _item_and_worker(
    table: Table, reading: VoteReading, labels: list[str], may_lack_worker: bool
) -> tuple[list[str], str | None]:
    """The columns that say what was judged and by whom."""

    def others(*groups: Sequence[str], taken: Sequence[str] = ()) -> list[list[str]]:
        return [[name for name in names if name not in (*labels, *taken)] for names in groups]

    is_own, by_file = is_own_export(table), is_by_file(reading, table.header)
    if reading.item:
        items = item_columns(table, reading.item)
    else:
        item = "item" if is_own else choose(table, "item", "", *others(ITEM, ["id"], ABOUT_ITEM["text"]))
        items = _with_parts(table, item) if item and not is_own else [item] if item else []
    usual = [["worker"]] if is_own else others(WORKER, ["model"], taken=items)
    worker = choose(table, "worker", "" if by_file else reading.worker, *usual)
    rest = [name for name in table.header if name and name not in (*items, worker, *labels)]
    if not items and not reading.item and not _are_in_step(table):
        raise must_choose(table, "item", [*(rest if len(table.header) > 1 else []), BY_ROW])
    if not (worker or by_file or may_lack_worker):
        raise must_choose(table, "worker", [*rest, BY_FILE])
    if worker and items == ["id"] and not reading.item:
        _refuse_row_numbers(table)
    return items, worker


def _with_parts(table: Table, item: str) -> list[str]:
    """The item's column, and in a file of MT-Bench or Chatbot Arena the others that say which battle it was."""
    parts = present(table, BATTLE) if {"model_a", "model_b"} <= set(table.header) else []
    battles = set(zip(*map(table.column, [item, *parts]), strict=True)) if parts else set()
    return [item, *parts] if len(battles) > len(set(table.column(item if parts else None))) else [item]


def _are_in_step(table: Table) -> bool:
    """Whether it is a bare list of labels from each of several files, which all end on the same row."""
    last_rows = dict(zip(table.row_files, table.row_numbers, strict=False))
    return len(table.header) == 1 and len(last_rows) > 1 and len(set(last_rows.values())) == 1


def _refuse_row_numbers(table: Table) -> None:
    """An `id` that differs on every row, while the texts repeat, may number the votes and not the items."""
    if len(set(table.column("id"))) == len(table.rows):
        for name in present(table, ABOUT_ITEM["text"]):
            if len(set(table.column(name))) < 0.9 * len(table.rows):
                raise must_choose(table, "item", ["id", name])
