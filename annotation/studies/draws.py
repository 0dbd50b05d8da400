"""Which of a dataset's items a round may ask about."""

import random
from collections import Counter
from collections.abc import Collection

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation import sql
from annotation.models import Assignment, Dataset, Page, Round, Study, Vote
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.studies.counting import showings
from annotation.studies.scopes import task_of


def latest_round(study: Study) -> Round:
    return study.rounds.get(number=study.round)


def first_draw(study: Study, count: int | None) -> set[int]:
    """The ids that the latest round's first pages are drawn from."""
    round_, askable = latest_round(study), askable_items(study)
    if round_.among is not None:
        return askable.intersection(round_.among)
    if round_.draw == Round.Draw.ALL:
        return further_draw(study, count)
    return _topped_up(study, count, askable - _answered(study) - in_hand(study))


def further_draw(study: Study, count: int | None) -> set[int]:
    """The ids that the latest round draws so many more from, or all that it can grow by.

    It leaves out what has votes in a round that counts toward the final labels, or that is pooled with it.
    """
    pool = latest_round(study).pool
    settled = [
        each.number
        for each in study.rounds.filter(number__lt=study.round)
        if each.pool == pool or (each.in_final_labels and _still_answers(study, each))
    ]
    return _topped_up(study, count, askable_items(study) - voted_items(study, settled) - in_hand(study))


def askable_items(study: Study) -> set[int]:
    """The ids of the items that the latest round lacks, unless they are empty or their answers are given away."""
    every = {id_ for (id_,) in sql.plain_values(study.dataset.items.all(), "id")}
    given_away = study.rounds.values_list("given_away", flat=True)
    taught = study.lessons.values_list("item_id", flat=True)
    return every.difference(items_on(study.work_pages), empty_items(study), taught, *given_away)


def voted_items(study: Study, numbers: Collection[int]) -> set[int]:
    """The ids of the items that have a counted vote in one of these rounds."""
    votes = study.all_votes.filter(round__in=numbers, status=Vote.Status.COUNTED)
    return _items_of(votes) if numbers else set()


def repeats_of(study: Study) -> dict[str, int]:
    """The latest round's `repeats`."""
    drawn = {str(n): items_on(study.pages.filter(round=n)) for n in range(1, study.round)}
    again = items_on(study.work_pages).intersection(set().union(*drawn.values()))
    return Counter(" ".join(number for number, items in drawn.items() if item in items) for item in again)


def items_on(pages: QuerySet[Page]) -> set[int]:
    return {id_ for (ids,) in sql.plain_values(pages, "item_ids") for id_ in msgspec.json.decode(ids)}


def empty_items(study: Study) -> set[int]:
    """The ids of a table's rows that have nothing to ask about, such as a footer. Nobody is paid for those."""
    dataset, task = study.dataset, study.task
    roles = {dataset.columns.text, dataset.columns.other}
    # Every item has the columns with these roles.
    is_certain = roles & set(task.columns) and any(set(q.columns()) <= roles for q in task.questions)
    if dataset.source != Dataset.Source.TABLE or (is_certain and not task.media):
        return set()

    def can_be_asked(question: Question, item: Showing) -> bool:
        needed = panes.columns if (panes := question.panes()) else task.columns
        return question.is_about(item) and any(item.fields.get(column) for column in needed)

    return {
        item_id
        for item_id, item in showings(study, dataset.items.all())
        if task.lacks_media(item) or not any(can_be_asked(question, item) for question in task.questions)
    }


def _topped_up(study: Study, count: int | None, allowed: set[int]) -> set[int]:
    """Those of the allowed items that no earlier round drew, with as many of the others as make up the count."""
    drawn = sorted(allowed & items_on(study.pages.filter(round__lt=study.round)))
    never_drawn = allowed.difference(drawn)
    lacking = len(drawn) if count is None else min(max(count - len(never_drawn), 0), len(drawn))
    if study.dataset.columns.made_for:
        # Outputs are balanced in the order in which they are stored.
        return never_drawn.union(drawn[:lacking])
    return never_drawn.union(random.Random(study.seed).sample(drawn, lacking))


def _still_answers(study: Study, earlier: Round) -> bool:
    """Whether any of the latest round's questions takes that round's answers."""
    asked = task_of(study, earlier).by_key
    return any(q.key in asked and q.takes_answers_of(asked[q.key]) for q in study.task.questions)


def _answered(study: Study) -> set[int]:
    return _items_of(study.all_votes.filter(round__lt=study.round))


def in_hand(study: Study) -> set[int]:
    """The ids of the items on earlier rounds' pages that a worker may still send."""
    held = study.assignments.filter(state=Assignment.State.LEASED, expires_at__gt=timezone.now())
    is_held = Q(id__in=held.values("page_id")) | Q(reserved_seats__gt=0)
    return items_on(study.pages.filter(is_held, round__lt=study.round))


def _items_of(votes: QuerySet[Vote]) -> set[int]:
    return {id_ for (id_,) in sql.plain_values(votes.distinct(), "item_id")}
