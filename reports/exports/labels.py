"""The table of items, each with its final answers."""

from typing import Any

import pandas as pd

from annotation.models import Study, Vote
from annotation.questions.base import Question
from annotation.questions.compare import SIDES
from annotation.questions.showing import Showing
from annotation.studies.counting import showings
from annotation.studies.frames import Answers, counted_answers, frame_of, study_item_ids
from annotation.studies.references import matched_truths
from reports.exports.columns import Names, cells_of, item_columns, sole_label
from reports.exports.final import final_answers
from reports.exports.tables import Reader
from tabular.table import column_name
from tabular.writing import Sheet

Cells = dict[str, list[Any]]
# Where the one question is `label`, these stand after the columns whose order scripts rely on.
LAST = ("mean", "rejected_id", "rejected_text")


def labels_table(study: Study, reader: Reader) -> Sheet:
    task, bare, answers = study.task, bool(sole_label(study.task)), counted_answers(study)
    fields = {name: name for name in ("id", "key", "truth", "thread", "split", "gap_seconds")}
    stored = frame_of(study.dataset.items.order_by("id"), **fields).set_index("id")
    stored = stored[stored.index.isin(study_item_ids(study))]
    by_id = dict(showings(study, study.dataset.items.all()))
    items = [by_id[item_id] for item_id in stored.index]

    names = Names(task.questions, ["item", "simulated", "truth", "thread"])
    table: Cells = {"item": stored["key"].tolist()}
    chosen: Cells = {}
    for question in task.questions:
        final, more = _question_cells(answers, question, stored.index, items, bare)
        table |= {_name(names, question, ending, bare): cells for ending, cells in final.items()}
        (chosen if bare else table).update(
            {_name(names, question, ending, bare): cells for ending, cells in more.items()}
        )
    simulated = study.votes.filter(status=Vote.Status.COUNTED, worker__simulated=True)
    table["simulated"] = stored.index.isin(simulated.values_list("item_id", flat=True)).tolist()
    table |= chosen
    if bare or study.dataset.columns.label:
        matched = matched_truths(study)
        table["truth"] = [matched.get(id_, truth) for id_, truth in stored["truth"].to_dict().items()]
    table["thread"] = stored["thread"].tolist()
    roles = _by_role(study, stored, items) if bare else {}
    table |= {names.own(name): cells for name, cells in roles.items()}
    table |= {name: table.pop(name) for name in LAST if bare and name in table}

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

    def exported(ending: str) -> list[dict[str, Any]]:
        return [cells_of(question, *given, bare) for given in zip(final[ending], items, strict=True)]

    cells = exported("")
    more = {ending: [row[ending] for row in cells] for ending in cells[0]} if cells else {"": []}
    final[""] = more.pop("")
    if "_crowd_label" in final:
        final["_crowd_label"] = [row[""] for row in exported("_crowd_label")]
    return final, more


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
