"""A worker's earlier answers, with only what their pages showed. A check looks like any other item here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from annotation.fields.rendering import as_words
from annotation.media.kinds import MEDIA_FORMATS
from annotation.models import Assignment, Item, Page, Study, Vote, Worker
from annotation.questions.showing import Showing
from annotation.questions.shown import Shown
from annotation.questions.task import Task
from annotation.studies.scopes import of_round
from annotation.work import files
from annotation.work.answering import item_field
from annotation.work.display import thread_of
from annotation.work.items import load_items, showing

ITEMS_AT_ONCE = 500


class Earlier(NamedTuple):
    """One item that the worker answered."""

    assignment_id: int
    round: int
    # The start of its fields' names on its page.
    field: str
    texts: list[str]
    # The format and the address of each image or sound.
    files: list[tuple[str, str]]
    # Each question's prompt, and their answer in words.
    answers: list[tuple[str, str]]


def sent(worker: Worker) -> QuerySet[Assignment]:
    """The pages of every round that they have sent, without practice and the quiz."""
    return worker.assignments.filter(state=Assignment.State.SUBMITTED, page__purpose__in=Page.PAID)


def totals(worker: Worker) -> dict[int, tuple[int, int]]:
    """By round, the pages and the items that they answered."""
    counts = sent(worker).values_list("page__round").annotate(Count("id", distinct=True), Count("votes"))
    return {number: (pages, items) for number, pages, items in counts}


def vote_ids(study: Study, worker: Worker, words: str = "", round_: int | None = None) -> list[int]:
    """Their votes, the latest page first. Each of `words` must be in the item as it was shown, or in an answer."""
    votes = worker.votes.filter(assignment__in=sent(worker), **({"round": round_} if round_ else {}))
    ids = list(votes.order_by("-assignment__submitted_at", "id").values_list("id", flat=True))
    if not (wanted := words.casefold().split()):
        return ids
    found = []
    for vote_id, row in zip(ids, described(study, worker, ids), strict=True):
        text = "\n".join([*row.texts, *(answer for _, answer in row.answers)]).casefold()
        if all(word in text for word in wanted):
            found.append(vote_id)
    return found


def described(study: Study, worker: Worker, ids: Sequence[int]) -> Iterator[Earlier]:
    """These votes of theirs, in this order, each read with its own round's questions."""
    round_of = cache(partial(of_round, study))
    threads: dict[tuple[int, str], list[str]] = {}
    columns = (
        "id",
        "item_id",
        "round",
        "answers",
        "assignment_id",
        "assignment__draws",
        "assignment__page__item_ids",
    )
    for start in range(0, len(ids), ITEMS_AT_ONCE):
        batch = ids[start : start + ITEMS_AT_ONCE]
        rows = {row[0]: row[1:] for row in Vote.objects.filter(id__in=batch).values_list(*columns)}
        for vote_id, item in zip(batch, load_items([rows[id_][0] for id_ in batch]), strict=True):
            _, number, answers, assignment_id, draws, item_ids = rows[vote_id]
            asked, position = round_of(number), item_ids.index(item.id)
            addresses = files.addresses_for(worker, assignment_id)
            shown = showing(asked, item, draws[position] if draws else "", addresses=addresses)
            if (number, item.thread) not in threads or not item.dataset_id:
                threads[number, item.thread] = _thread_title(asked, item, shown)
            texts, media = _contents(asked.task, shown)
            words = list(in_words(asked.task, shown, answers).values())
            yield Earlier(
                assignment_id,
                number,
                item_field(position),
                threads[number, item.thread] + texts,
                media,
                words,
            )


def in_words(task: Task, item: Showing, answers: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    """By key, the prompt of each question that was asked, and its answer as this worker's page would put it."""
    found = {}
    for question in (question for question in task.questions if question.key in answers):
        numbered, answer = (
            replace(item, panes_before=task.panes_before(question.panes())),
            answers[question.key],
        )
        said = task.said["left_blank"] if answer is None else question.in_words(answer, numbered)
        found[question.key] = question.worded(question.prompt, item), said
    return found


def _contents(task: Task, item: Showing) -> tuple[list[str], list[tuple[str, str]]]:
    """An item's texts and its files, in the order of its page."""
    fields, own = list(task.shown_above(item)), []
    for question in (question for question in task.questions if question.is_about(item)):
        fields += question.show
        if panes := question.panes():
            fields += map(panes.field, item.order(question.shuffled(item)))
        if question.marked_column():
            fields.append(Shown(question.marked_column()))
        if (prompt := question.worded(question.prompt, item)) != question.prompt:
            own.append(prompt)
    texts, media = [], []
    for column, field in {field.column: field for field in fields}.items():
        if field.format in MEDIA_FORMATS and column in item.files:
            media.append((str(field.format), item.files[column]))
        elif field.format != "thread" and (text := item.fields.get(column)):
            # An attention check has words where a file would stand.
            texts.append(as_words(text, "text" if field.format in MEDIA_FORMATS else field.format, item.mask))
    return [*texts, *own], media


def _thread_title(study: Study, item: Item, shown: Showing) -> list[str]:
    thread = thread_of(study, item)
    return [shown.mask(thread.title)] if thread else []
