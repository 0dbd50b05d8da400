"""The tables of what is stored beside the votes: surveys, edits, checks, remarks and the ledger."""

from typing import Any

from django.db.models import QuerySet

from annotation.models import Edit, Remark, Study
from annotation.questions.showing import Showing
from annotation.questions.task import SURVEYS
from annotation.sql import plain_values
from annotation.work.answering import graded
from crowds.models import Entry
from reports.exports.columns import AnswerColumns, Names, cells_of, iso, sole_label
from reports.exports.tables import Reader
from tabular.writing import Sheet


def surveys_table(study: Study, reader: Reader) -> Sheet:
    """A row for each worker who sent a survey. The questions of one that they did not send were not asked."""
    questions, people = [*study.task.survey_before, *study.task.survey_after], []
    fields = {"worker": reader.name_field, "simulated": "simulated", "excluded": "excluded"}
    workers = study.workers.filter(erased=False).order_by("id")
    for *about, surveys in workers.values_list(*fields.values(), "surveys"):
        if sent := [surveys[part] for part in SURVEYS if part in surveys]:
            answers, traces = (
                {key: value for each in sent for key, value in each[kind].items()}
                for kind in ("answers", "traces")
            )
            people.append((about, answers, traces))
    names, nothing = Names(questions), Showing({}, study.task.said)
    header = list(map(names.own, fields))
    columns = AnswerColumns(study, questions, names, [answers for _, answers, _ in people])
    rows = [[*about, *columns.cells(answers, traces, nothing)] for about, answers, traces in people]
    return Sheet([*header, *columns.header], rows)


def edits_table(study: Study, reader: Reader) -> Sheet:
    """The answers that votes had until they were changed. Those to checks would give the checks away."""
    edits = Edit.objects.filter(worker__study=study, item__dataset=study.dataset).order_by("id")
    fields = ("item__key", f"worker__{reader.name_field}", "replaced_at", "item__fields", "answers", "traces")
    found, task = list(edits.values_list(*fields)), study.task
    names = Names(task.questions)
    header = [names.own(name) for name in ("item", "worker", "replaced_at")]
    columns = AnswerColumns(study, task.questions, names, [row[4] for row in found], bool(sole_label(task)))
    rows = [
        [key, worker, iso(at), *columns.cells(answers, traces, Showing(cells, task.said, key=key))]
        for key, worker, at, cells, answers, traces in found
    ]
    return Sheet([*header, *columns.header], rows)


def checks_table(study: Study, reader: Reader) -> Sheet:
    """A row for each answer that a check grades."""
    votes, task, rows = study.votes.filter(item__dataset=None).order_by("id"), study.task, []
    bare = bool(sole_label(task))
    for check, worker, fields, answers, references in votes.values_list(
        "item__key", f"worker__{reader.name_field}", "item__fields", "answers", "item__references"
    ):
        item = Showing(fields, task.said, key=check)
        for key, right in graded(task.by_key, answers, references).items():
            label, truth = (
                cells_of(task.by_key[key], each.get(key), item, bare)[""] for each in (answers, references)
            )
            rows.append([check, worker, label, truth, key, right])
    return Sheet(["check", "worker", "label", "truth", "question", "right"], rows)


def remarks_table(study: Study, reader: Reader) -> Sheet:
    remarks = Remark.objects.filter(worker__study=study)
    worker = f"worker__{reader.name_field}"
    return _sheet(remarks, item="item__key", worker=worker, flag="flag", comment="text")


def ledger_table(study: Study, reader: Reader) -> Sheet:
    header, rows = _sheet(
        Entry.objects.filter(publication__study=study),
        crowd="publication__crowd",
        worker=f"submission__worker__{reader.name_field}",
        currency="publication__study__currency",
        **{
            name: name
            for name in ("key", "action", "state", "amount", "fee", "reason", "error", "created_at")
        },
    )
    return Sheet(header, [[*row[:-1], iso(row[-1])] for row in rows])


def _sheet(rows: QuerySet[Any], **columns: str) -> Sheet:
    """These fields of the rows, under these headings."""
    return Sheet(list(columns), plain_values(rows.order_by("id"), *columns.values()))
