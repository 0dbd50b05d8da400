"""A row for each item, with everybody's labels in one list, as published data sets have. It is read as an export is."""

import re
from itertools import islice
from typing import Any

from tabular.json_rows import as_typed
from tabular.nested import as_list, as_object, parsed
from tabular.reading import VoteReading
from tabular.table import Table, column_name
from tabular.votes.columns import ABOUT_ITEM, ITEM, LABEL, WORKER, present
from tabular.votes.tools.answers import answer_of
from tabular.votes.tools.building import Vote, export_of
from tabular.votes.tools.export import Export

NAME = "lists of votes"
OF_WORKERS = re.compile(rf"(.*[._])?({'|'.join(WORKER)})s?")
OF_LABELS = re.compile(rf"(.*[._])?({'|'.join(LABEL)}|score)s?(_?list)?")
ROWS_LOOKED_AT = 200
Lists = dict[str, list[Any]]


def fits(table: Table) -> bool:
    """Whether lists name workers, or hold a label twice, as the options that one person ticked never do."""
    first = (
        row for row in islice(table.rows, ROWS_LOOKED_AT) if any(cell[:1] in "[{" for cell in row if cell)
    )
    has_workers = bool(present(table, WORKER))
    for lists in (_lists_in(table, row) for row in first):
        if _workers_in(lists) and len(lists) > 1:
            return True
        labels = [list(map(as_typed, each)) for name, each in lists.items() if OF_LABELS.fullmatch(name)]
        if not has_workers and any(len(set(each)) < len(each) for each in labels):
            return True
    return False


def read(table: Table, reading: VoteReading) -> Export:
    names = (*ITEM, "id", "pairid", "post_id", "comment_id", "uid", *ABOUT_ITEM["text"])
    key = next((name for name in names if name in table.header), None)
    votes = []
    for index, row in enumerate(table.rows):
        lists = _lists_in(table, row)
        fields = {
            name: cell for name, cell in zip(table.header, row, strict=True) if name and cell[:1] not in "[{"
        }
        item = {key: row[table.header.index(key)]} if key else {"row": index + 1}
        who = _workers_in(lists)
        answers = {
            n: each for n, each in lists.items() if OF_LABELS.fullmatch(n) or n == column_name(reading.label)
        }
        count = len(lists[who]) if who else max(map(len, answers.values()), default=0)
        if uneven := [name for name, each in answers.items() if len(each) != count]:
            raise table.mistake(index, f"the list in {uneven[0]} does not have one label for each worker")
        for place in range(count):
            worker = {who: lists[who][place]} if who else {"position": place + 1}
            given = {name: answer_of(each[place], table) for name, each in answers.items()}
            votes.append(Vote(index, item, worker, given, fields))
    export = export_of(table, votes)
    if "position" in export.workers:
        table.notes.append(
            "The file does not say who gave each label, so the workers are only the places in the lists."
        )
    return export


def _lists_in(table: Table, row: list[str]) -> Lists:
    """By name, a row's lists: of a column, of an object in one, or of the keys in a list of objects."""
    lists: Lists = {}
    for name, cell in zip(table.header, row, strict=True):
        members = as_list(value := parsed(cell))
        if members and all(isinstance(member, dict) for member in members):
            inner = {key: [member.get(key) for member in members] for key in members[0]}
        else:
            inner = as_object(value) or {name: members}
        lists |= {column_name(key): each for key, each in inner.items() if isinstance(each, list) and each}
    return lists


def _workers_in(lists: Lists) -> str:
    return next((name for name in lists if OF_WORKERS.fullmatch(name)), "")
