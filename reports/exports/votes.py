"""The table of votes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from annotation.imports.exported_design import COLUMN, design_cells
from annotation.models import Dataset, Study, Vote
from annotation.questions.compare import MIRROR
from annotation.questions.showing import Showing
from annotation.questions.task import NOT_ASKED
from annotation.sql import plain_values
from annotation.studies.counting import recoding_of
from reports.exports.columns import AnswerColumns, iso, item_columns
from reports.exports.rounds import Columns, SharedNames, rounds_of, stacked
from reports.exports.tables import Reader
from tabular.writing import Sheet, columns_of

OF_VOTE = ("item", "worker", "status", "simulated", "seconds", "submitted_at")
# Scripts rely on this order where the one question is `label`. Other columns follow.
LABEL_FIRST = (
    *("item", "worker", "label", "status", "simulated", "thread", "shown", "seconds", "submitted_at"),
    *("truth", "truth_name", "discards", "chosen_id", "chosen_text", "text", "in_sample", "mirrored"),
)
VOTE_FIELDS = ("item_id", "worker_id", "status", "sampled", "answers", "traces", "seconds", "cast_at")


class StoredItems(NamedTuple):
    ids: list[int]
    keys: list[str]
    threads: list[str]
    truths: list[str]
    fields: list[dict[str, str]]


class ItemCells(NamedTuple):
    header: list[str]
    # By item id: its key and then the cells under the header; and its fields.
    cells: dict[int, tuple[Any, ...]]
    fields: dict[int, dict[str, str]]
    # By the name of each of the dataset's columns, its heading; and the heading for `Item.mirrored`.
    headings: dict[str, str]
    mirrored: str


class RoundCells(NamedTuple):
    columns: Columns
    # The headings of the answers, and all of them in order.
    answers: list[str]
    header: list[str]


def votes_table(study: Study, reader: Reader) -> Sheet:
    """A row for each vote of every round, a round at a time."""
    rounds = rounds_of(study, reader.round)
    names = SharedNames(rounds, [*OF_VOTE, "thread", "truth"])
    items = _stored_items(study.dataset)
    parts = [_round_cells(each, names, reader, items) for each in rounds]
    design = names.own(COLUMN)
    header = [name for part in parts for name in part.header]
    answers = sorted((name for part in parts for name in part.answers), key=names.own(NOT_ASKED).__eq__)
    first = LABEL_FIRST if names.bare else ("item", "worker", *answers, *OF_VOTE)
    if "chosen_text" in header and names.bare:
        first = tuple(name for name in first if name != "text")
    present = set(header)
    order = [*(name for name in first if name in present), *header, *names.when, design]
    return stacked([part.columns for part in parts], order)


def _round_cells(study: Study, names: SharedNames, reader: Reader, stored: StoredItems) -> RoundCells:
    questions, bare = study.task.questions, names.bare
    cast = study.votes.exclude(status__in=["check", "practice", "quiz"]).order_by("id")
    votes = plain_values(cast, *VOTE_FIELDS, "assignment__submitted_at", "instructions_version")
    item_ids, worker_ids, statuses, sampled, answers, traces, seconds, cast_at, times, versions = columns_of(
        votes, 10
    )
    words = study.task.said
    nothing = Showing({}, words)
    # Most votes say what some other says.
    decoded = {text: msgspec.json.decode(text) for text in {*answers, *traces}}
    distinct = [decoded[text] for text in set(answers)]
    columns = AnswerColumns(study, questions, names, distinct, bare, names.asked)
    discarding = [question for question in questions if question.discard or bare]
    in_sample = _in_sample(study, item_ids, statuses, sampled)
    marks = [names.of_answer(question, "_discards", bare) for question in discarding]
    sample = {names.own("in_sample"): in_sample} if in_sample else {}
    design_column = names.own(COLUMN)
    items = _item_cells(study, names, reader, stored, shows_text="chosen_text" not in columns.header)
    workers = {
        id_: (name, bool(simulated))
        for id_, name, simulated in plain_values(study.workers.all(), "id", reader.name_field, "simulated")
    }

    def cells_of(given: str, traced: str, item_id: int) -> list[Any]:
        item = Showing(items.fields[item_id], words, key=items.cells[item_id][0]) if item_id else nothing
        discards = [decoded[given].get(question.key) == question.discard for question in discarding]
        return [*columns.cells(decoded[given], decoded[traced], item), *discards]

    by_item = any(question.has_own_texts() for question in questions) or bool(columns.systems.compared)
    # Votes that are alike have the same cells, which are worked out once.
    kinds: dict[tuple[str, str, int], int] = {}
    given = zip(answers, traces, item_ids if by_item else [0] * len(votes), strict=True)
    alike = [kinds.setdefault(each, len(kinds)) for each in given]
    table = {
        **_spread(["worker", "simulated"], workers, worker_ids),
        **_spread([*columns.header, *marks], {n: cells_of(*each) for each, n in kinds.items()}, alike),
        **_spread(["item", *items.header], items.cells, item_ids),
        **{
            "status": statuses,
            "seconds": seconds,
            "submitted_at": [
                iso(time) if (time := here or there) else None
                for here, there in zip(times, cast_at, strict=True)
            ],
            design_column: _on_first_rows(
                design_cells(study, items.headings, items.mirrored, reader.withheld), len(votes)
            ),
            **sample,
            **dict(zip(names.when, ([study.round] * len(votes), versions), strict=True)),
        },
    }
    return RoundCells(table, columns.header, [*OF_VOTE, *columns.header, *marks, *sample, *items.header])


def _on_first_rows(cells: list[str], count: int) -> list[str | None]:
    """A column of so many rows that starts with these cells."""
    return [*cells[:count], *[None] * (count - len(cells))]


def _spread(
    header: list[str], cells: Mapping[Any, Sequence[Any]], keys: Sequence[Any]
) -> dict[str, Sequence[Any]]:
    """By name, a column that has for each key one of its cells."""
    return dict(zip(header, columns_of(list(map(cells.__getitem__, keys)), len(header)), strict=True))


def _stored_items(dataset: Dataset) -> StoredItems:
    rows = plain_values(dataset.items.all(), "id", "key", "thread", "truth", "fields")
    ids, keys, threads, truths, texts = columns_of(rows, 5)
    return StoredItems(ids, keys, threads, truths, msgspec.json.decode(f"[{','.join(texts)}]"))


def _item_cells(
    study: Study, names: SharedNames, reader: Reader, stored: StoredItems, shows_text: bool
) -> ItemCells:
    """What a vote's row says of its item."""
    dataset, bare = study.dataset, names.bare
    roles, truth_name = dataset.columns, dataset.truth_name
    has_truth, has_text = bare or bool(roles.label), bare and shows_text and bool(roles.text)
    # By column, what each item that is counted in an order of its own says of that, and what the others say.
    recoded: dict[str, tuple[dict[int, Any], Any]] = {}
    mirrored = ""
    for question in study.task.questions:
        recoding = recoding_of(study, question)
        if MIRROR in recoding.values():
            heading = names.of_answer(question, "_mirrored", bare)
            recoded[heading] = dict.fromkeys(recoding, True), False
            panes = question.panes()
            if dataset.source == Dataset.Source.VOTES or (panes and list(panes.columns) == roles.pair):
                mirrored = heading
        elif recoding:
            codes = {id_: msgspec.json.encode(each).decode() for id_, each in recoding.items()}
            recoded[names.of_answer(question, "_counted_as", bare)] = codes, ""
    header = ["thread", *(["truth", names.own("truth_name")] if has_truth else []), *recoded]
    header += [names.own("text")] if has_text else []
    is_there = ["text"] if has_text and roles.text == "text" else []
    own = item_columns(study, names, [*reader.withheld, *is_there])
    ids, keys, threads, truths, fields = stored
    cells = [keys, threads, *([truths, [truth and truth_name for truth in truths]] if has_truth else [])]
    cells += [[by_item.get(id_, other) for id_ in ids] for by_item, other in recoded.values()]
    for column in [*([roles.text] if has_text else []), *own.values()]:
        cells.append([each.get(column, "") for each in fields])
    return ItemCells(
        [*header, *own],
        dict(zip(ids, zip(*cells, strict=True), strict=True)),
        dict(zip(ids, fields, strict=True)),
        {name: heading for heading, name in own.items()},
        mirrored,
    )


def _in_sample(
    study: Study, item_ids: Sequence[int], statuses: Sequence[str], sampled: Sequence[Any]
) -> list[bool]:
    """For each vote, whether agreement figures may use it. Empty where they use every counted vote."""
    if not study.stop_early:
        return list(map(bool, sampled)) if set(sampled) - {None} else []
    import pandas as pd

    from annotation.work.adaptive import agreement_sample

    frame = pd.DataFrame({"item": item_ids, "status": statuses})
    counted = frame[frame["status"] == Vote.Status.COUNTED]
    return frame.index.isin(counted.index[agreement_sample(study, counted)]).tolist()
