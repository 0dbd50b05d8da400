"""The table of votes."""

from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from annotation.models import Study, Vote
from annotation.questions.compare import MIRROR
from annotation.questions.showing import Showing
from annotation.sql import plain_values
from annotation.studies.counting import recoding_of
from reports.exports.columns import AnswerColumns, Names, iso, item_columns, sole_label
from reports.exports.tables import Reader
from tabular.writing import Sheet

OF_VOTE = ("item", "worker", "status", "simulated", "seconds", "submitted_at")
# Scripts rely on this order where the one question is `label`. Other columns follow.
LABEL_FIRST = (
    *("item", "worker", "label", "status", "simulated", "thread", "shown", "seconds", "submitted_at"),
    *("truth", "truth_name", "discards", "chosen_id", "chosen_text", "text", "in_sample", "mirrored"),
)
VOTE_FIELDS = ("item_id", "worker_id", "status", "sampled", "answers", "traces", "seconds")


class ItemCells(NamedTuple):
    header: list[str]
    # By id: the item, and its cells.
    items: dict[int, tuple[Showing, list[Any]]]


def votes_table(study: Study, reader: Reader) -> Sheet:
    questions, bare = study.task.questions, bool(sole_label(study.task))
    cast = study.votes.exclude(status__in=["check", "practice", "quiz"]).order_by("id")
    votes = plain_values(cast, *VOTE_FIELDS, "assignment__submitted_at")
    # Most votes say what some other says.
    given = {text: msgspec.json.decode(text) for text in {vote[4] for vote in votes}}
    traced = {text: msgspec.json.decode(text) for text in {vote[5] for vote in votes}}
    names = Names(questions, [*OF_VOTE, "thread", "truth"])
    columns = AnswerColumns(study, questions, names, given.values(), bare)
    discarding = [question for question in questions if question.discard or bare]
    in_sample = _in_sample(study, votes)
    marks = [names.of_answer(question, "_discards", bare) for question in discarding]
    marks += [names.own("in_sample")] if in_sample else []
    of_items, items = _item_cells(study, names, reader, shows_text="chosen_text" not in columns.header)
    workers = {
        id_: (name, bool(simulated))
        for id_, name, simulated in plain_values(study.workers.all(), "id", reader.name_field, "simulated")
    }

    by_item = any(question.has_own_texts() for question in questions)
    answered: dict[tuple[Any, ...], list[Any]] = {}
    rows = []
    for number, (item_id, worker_id, status, _, answers, traces, seconds, at) in enumerate(votes):
        (item, about), (worker, simulated) = items[item_id], workers[worker_id]
        alike = answers, traces, by_item and item_id
        if (cells := answered.get(alike)) is None:
            cells = answered[alike] = columns.cells(given[answers], traced[traces], item)
            cells += [given[answers].get(question.key) == question.discard for question in discarding]
        sampled = in_sample[number : number + 1]
        rows.append([item.key, worker, status, simulated, seconds, iso(at), *cells, *sampled, *about])

    header = [*OF_VOTE, *columns.header, *marks, *of_items]
    first = LABEL_FIRST if bare else ("item", "worker", *columns.header)
    if "chosen_text" in header and bare:
        first = tuple(name for name in first if name != "text")
    order = [*(name for name in first if name in header), *(name for name in header if name not in first)]
    return Sheet(order, list(map(itemgetter(*map(header.index, order)), rows)))


def _item_cells(study: Study, names: Names, reader: Reader, shows_text: bool) -> ItemCells:
    """What a vote's row says of its item."""
    dataset, bare, words = study.dataset, bool(sole_label(study.task)), study.task.said
    roles, truth_name = dataset.columns, dataset.truth_name
    has_truth, has_text = bare or bool(roles.label), bare and shows_text and bool(roles.text)
    mirrored = {
        names.of_answer(question, "_mirrored", bare): turned
        for question in study.task.questions
        if (turned := {id_ for id_, codes in recoding_of(study, question).items() if codes == MIRROR})
    }
    header = ["thread", *(["truth", names.own("truth_name")] if has_truth else []), *mirrored]
    header += [names.own("text")] if has_text else []
    is_there = ["text"] if has_text and roles.text == "text" else []
    own = item_columns(study, names, [*reader.withheld, *is_there])
    items = {}
    for id_, key, thread, truth, text in plain_values(
        dataset.items.all(), "id", "key", "thread", "truth", "fields"
    ):
        fields = msgspec.json.decode(text)
        cells: list[Any] = [thread, truth, truth and truth_name] if has_truth else [thread]
        if mirrored:
            cells += [id_ in turned for turned in mirrored.values()]
        if has_text:
            cells.append(fields.get(roles.text, ""))
        cells += [fields.get(column, "") for column in own.values()]
        items[id_] = Showing(fields, words, key=key), cells
    return ItemCells([*header, *own], items)


def _in_sample(study: Study, votes: list[tuple[Any, ...]]) -> list[bool]:
    """For each vote, whether agreement figures may use it. Empty where they use every counted vote."""
    if not study.stop_early:
        return [bool(vote[3]) for vote in votes] if any(vote[3] is not None for vote in votes) else []
    import pandas as pd

    from annotation.work.adaptive import agreement_sample

    frame = pd.DataFrame([vote[:3] for vote in votes], columns=["item", "worker", "status"])
    counted = frame[frame["status"] == Vote.Status.COUNTED]
    return frame.index.isin(counted.index[agreement_sample(study, counted)]).tolist()
