"""The tables of what is stored beside the votes: surveys, edits, checks, remarks, skips and so on."""

from typing import Any

from django.db.models import Q, QuerySet

from annotation.models import Assignment, Edit, Remark, Study
from annotation.questions.showing import Showing
from annotation.questions.task import SURVEYS
from annotation.sql import plain_values
from annotation.studies.references import asked_items
from annotation.studies.scopes import of_round
from annotation.work.answering import graded
from crowds.models import Entry
from reports.exports.columns import AnswerColumns, Names, cells_of, iso
from reports.exports.rounds import WHEN, SharedNames, rounds_of, stacked, survey_questions
from reports.exports.tables import Reader
from tabular.writing import Sheet, columns_of


def surveys_table(study: Study, reader: Reader) -> Sheet:
    """A row for each worker who sent a survey. The questions of one that they did not send were not asked."""
    questions, people = survey_questions(rounds_of(study)), []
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
    rounds, parts, order = rounds_of(study, reader.round), [], []
    names = SharedNames(rounds)
    about = [names.own(name) for name in ("item", "worker", "replaced_at")]
    for each in rounds:
        found, task = list(edits.filter(round=each.round).values_list(*fields, *WHEN)), each.task
        given = [row[4] for row in found]
        columns = AnswerColumns(each, task.questions, names, given, names.bare, names.asked)
        rows = [
            [key, worker, iso(at), *columns.cells(answers, traces, Showing(cells, task.said, key=key)), *when]
            for key, worker, at, cells, answers, traces, *when in found
        ]
        header = [*about, *columns.header, *names.when]
        parts.append(dict(zip(header, columns_of(rows, len(header)), strict=True)))
        order += columns.header
    return stacked(parts, [*about, *order, *names.when])


def checks_table(study: Study, reader: Reader) -> Sheet:
    """A row for each answer that a check grades."""
    rounds, rows = rounds_of(study, reader.round), []
    bare = SharedNames(rounds).bare
    for each in rounds:
        votes, task = each.votes.filter(item__dataset=None).order_by("id"), each.task
        for check, worker, fields, answers, references, *when in votes.values_list(
            "item__key", f"worker__{reader.name_field}", "item__fields", "answers", "item__references", *WHEN
        ):
            item = Showing(fields, task.said, key=check)
            for key, right in graded(task.by_key, answers, references).items():
                label, truth = (
                    cells_of(task.by_key[key], given.get(key), item, bare)[""]
                    for given in (answers, references)
                )
                rows.append([check, worker, label, truth, key, right, *when])
    return Sheet(["check", "worker", "label", "truth", "question", "right", *WHEN], rows)


def remarks_table(study: Study, reader: Reader) -> Sheet:
    remarks = Remark.objects.filter(worker__study=study)
    worker = f"worker__{reader.name_field}"
    return _on_items(study, reader, remarks, worker=worker, flag="flag", comment="text")


def discussion_table(study: Study, reader: Reader) -> Sheet:
    """A researcher's line has no worker, and their name only beside real ids."""
    worker, is_named = f"worker__{reader.name_field}", reader.name_field == "outside_id"
    header, rows = _on_items(
        study, reader, study.comments.all(), worker=worker, researcher="by", comment="text", at="at"
    )
    return Sheet(
        header,
        [
            [item, who, None if who else by if is_named else "researcher", text, iso(at)]
            for item, who, by, text, at in rows
        ],
    )


def skips_table(study: Study, reader: Reader) -> Sheet:
    """A row for each item of each page of work that was skipped, and whether the worker answered it after all."""
    skipped = study.assignments.filter(
        Q(was_skipped=True) | Q(state=Assignment.State.SKIPPED), page__purpose="work"
    )
    if reader.round:
        skipped = skipped.filter(page__round=reader.round)
    fields = ("page__item_ids", f"worker__{reader.name_field}", "page__round", "state")
    pages = list(skipped.order_by("id").values_list(*fields))
    keys = dict(plain_values(study.dataset.items.all(), "id", "key")) if pages else {}
    rows = [
        [keys[item_id], worker, number, state == Assignment.State.SUBMITTED]
        for item_ids, worker, number, state in pages
        for item_id in item_ids
    ]
    return Sheet(["item", "worker", "round", "answered_later"], rows)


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


def _on_items(study: Study, reader: Reader, rows: QuerySet[Any], **columns: str) -> Sheet:
    """The same after `item`, for rows that belong to no round. A round has those on its items."""
    header, found = _sheet(rows, id="item_id", item="item__key", **columns)
    among = asked_items(of_round(study, reader.round)) if reader.round else None
    return Sheet(header[1:], [row[1:] for row in found if among is None or row[0] in among])
