"""The table of items, each with its final answers."""

from collections.abc import Collection
from typing import Any

import pandas as pd
from django.db.models import Max

from annotation.adjudication.final import final_answers, labelled_scopes, round_alone
from annotation.models import Page, Study, Vote
from annotation.questions.base import Question
from annotation.questions.compare import SIDES
from annotation.questions.showing import Showing
from annotation.questions.task import LABEL
from annotation.studies.counting import showings
from annotation.studies.frames import Answers, counted_answers, frame_of, study_item_ids
from annotation.studies.references import matched_truths
from errors import UserError
from reports.exports.columns import Names, SystemCells, cells_of, item_columns
from reports.exports.tables import Reader
from tabular.table import column_name
from tabular.writing import Sheet

Cells = dict[str, list[Any]]
# Where the one question is `label`, these stand after the columns whose order scripts rely on.
LAST = ("mean", "rejected_id", "rejected_text")


def labels_table(study: Study, reader: Reader, among: Collection[int] | None = None) -> Sheet:
    """A row for each item of the rounds in the final labels, or for those of them with the ids `among`."""
    if not (scopes := labelled_scopes(study if reader.round is None else round_alone(study, reader.round))):
        raise UserError(f"Every round of {study} is left out of the final labels.")
    views = [view for view, _ in scopes]
    questions = [question for _, asked in scopes for question in asked]
    bare = [question.key for question in questions] == [LABEL]
    fields = {name: name for name in ("id", "key", "truth", "thread", "split", "gap_seconds")}
    stored = frame_of(study.dataset.items.order_by("id"), **fields).set_index("id")
    ids = set().union(*map(study_item_ids, views))
    stored = stored[stored.index.isin(ids if among is None else ids.intersection(among))]
    by_id = dict(showings(study, study.dataset.items.all()))
    items = [by_id[item_id] for item_id in stored.index]

    names = Names(questions, ["item", "simulated", "truth", "thread"])
    table: Cells = {"item": stored["key"].tolist()}
    chosen: Cells = {}
    judged: Cells = {}
    simulated: set[int] = set()
    for view, asked in scopes:
        answers = counted_answers(view)
        experts = Answers(
            view, view.votes.filter(status=Vote.Status.EXPERT), name=f"worker__{reader.name_field}"
        )
        for question in asked:
            final, more = _question_cells(answers, question, stored.index, items, bare)
            others = _judged_cells(experts, question, stored.index, items, bare)
            for part, by_ending in ((table, final), (chosen if bare else table, more), (judged, others)):
                part |= {_name(names, question, ending, bare): cells for ending, cells in by_ending.items()}
        made_up = view.votes.filter(status=Vote.Status.COUNTED, worker__simulated=True)
        simulated |= set(made_up.values_list("item_id", flat=True))
    table["simulated"] = stored.index.isin(simulated).tolist()
    table |= chosen
    if bare or study.dataset.columns.label:
        matched = {id_: truth for view in reversed(views) for id_, truth in matched_truths(view).items()}
        table["truth"] = [matched.get(id_, truth) for id_, truth in stored["truth"].to_dict().items()]
    table["thread"] = stored["thread"].tolist()
    splits = [
        split or item.fields.get("split", "").strip()
        for split, item in zip(stored["split"], items, strict=True)
    ]
    roles = _by_role(study, stored.assign(split=splits), items) if bare else {}
    if stored["split"].any():
        roles.setdefault("split", splits)
    table |= {names.own(name): cells for name, cells in roles.items()}
    table |= {name: table.pop(name) for name in LAST if bare and name in table}
    if study.rounds.count() > 1:
        rounds = _rounds_of(views)
        table[names.own("round")] = [rounds[item_id] for item_id in stored.index]
    table |= judged

    def cells_in(column: str) -> list[str]:
        return [item.fields.get(column, "") for item in items]

    is_there = [
        column_name(name) for name, cells in roles.items() if cells == cells_in(column_name(name))
    ] + [column for column in ("thread", "truth") if table.get(column) == cells_in(column)]
    own = item_columns(study, names, [*reader.withheld, *is_there])
    table |= {name: cells_in(column) for name, column in own.items()}
    return Sheet(list(table), list(zip(*table.values(), strict=True)))


def _name(names: Names, question: Question, ending: str, bare: bool) -> str:
    """Two labels may differ only in capitals, and their counts' columns then do too."""
    if bare and ending.startswith(("_votes_", "_probability_")):
        names.taken.add(column_name(ending))
        return ending[1:]
    return names.of_answer(question, ending, bare)


def _question_cells(
    answers: Answers, question: Question, ids: pd.Index, items: list[Showing], bare: bool
) -> tuple[Cells, Cells]:
    """By ending: the final answers with their figures, and what else the question exports of an answer."""
    frame = final_answers(answers, question, ids)
    final = {str(name): _plain(frame[name]) for name in frame}
    if not question.labels():
        return final, {}
    systems = SystemCells(answers.study, [question])

    def exported(ending: str) -> list[dict[str, Any]]:
        return [
            cells_of(question, answer, item, bare) | systems.of(question, answer, item.fields)
            for answer, item in zip(final[ending], items, strict=True)
        ]

    cells = exported("")
    more = {ending: [row[ending] for row in cells] for ending in cells[0]} if cells else {"": []}
    final[""] = more.pop("")
    if "_crowd_label" in final:
        final["_crowd_label"] = [row[""] for row in exported("_crowd_label")]
    return final, more


def _judged_cells(
    experts: Answers, question: Question, ids: pd.Index, items: list[Showing], bare: bool
) -> Cells:
    """By ending: the reasons for a question's rulings if it has any, and each expert's answers."""
    cells: Cells = {}
    if reasons := dict(experts.study.rulings.filter(question=question.key).values_list("item_id", "reason")):
        cells["_ruling_reason"] = [reasons.get(item_id, "") for item_id in ids]
    for _, votes in experts.stored(question).groupby("worker"):
        given = dict(zip(votes["item"], votes["label"], strict=True))
        cells[f"_expert_{votes['name'].iloc[0]}"] = [
            cells_of(question, given.get(item_id), item, bare)[""]
            for item_id, item in zip(ids, items, strict=True)
        ]
    return cells


def _rounds_of(views: list[Study]) -> dict[int, int]:
    """By item id, the latest of these rounds that has a counted vote on it, or else that asks about it."""
    study, numbers = views[0], {number for view in views for number in view.round_numbers}
    pages = study.pages.filter(round__in=numbers, purpose=Page.Purpose.WORK).order_by("round")
    rounds = {item_id: number for ids, number in pages.values_list("item_ids", "round") for item_id in ids}
    votes = study.all_votes.filter(round__in=numbers, status=Vote.Status.COUNTED)
    return rounds | dict(votes.values_list("item_id").annotate(Max("round")))


def _by_role(study: Study, stored: pd.DataFrame, items: list[Showing]) -> Cells:
    """The items' texts, under the names of the roles that they were imported with."""
    roles = study.dataset.columns
    if roles.pair:
        options = [roles.options_of(item.key, item.fields) for item in items]
        return {"gap_seconds": _plain(stored["gap_seconds"])} | {
            f"{field}_{side}": [pair[place][field] for pair in options]
            for place, side in enumerate(SIDES)
            for field in ("id", "text")
        }
    if not roles.text:
        return {}
    return {
        "split": stored["split"].tolist(),
        "prior": ["\n".join(text for _, text in roles.context_of(item.fields)) for item in items],
        "text": [item.fields.get(roles.text, "") for item in items],
    }


def _plain(column: pd.Series) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()
