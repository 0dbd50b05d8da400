"""Passes rulings on to workers, as practice items or as examples in the instructions.

One whose item the latest round has is held for the next, since even a closed round can be resumed.
"""

import copy
import random
from typing import Any

from msgspec.structs import replace

from annotation.adjudication.examples import example_of
from annotation.adjudication.rulings import Case, case_of, open_case, record, require_unchanged
from annotation.models import Item, Page, Study, Worker
from annotation.models.rulings import Lesson
from annotation.questions.base import Question
from annotation.questions.options import WithOptions
from annotation.questions.showing import Showing
from annotation.studies import audit
from annotation.studies.design import Check, Design, design_of, study_fields
from annotation.studies.draws import in_hand, items_on, latest_round
from annotation.studies.instructions import edit_instructions
from annotation.studies.scopes import final_scope, stored
from annotation.work import seats, worker_states
from annotation.work.checks import make_checks
from annotation.work.gold import drawn_gold
from errors import UserError

Kind = Lesson.Kind
MAX_LESSONS = 200


def teach(study: Study, item_key: str, kind: str, seen: str | None = None, question_key: str = "") -> Lesson:
    """Make a ruling a lesson of this kind, now or with the next round. A repeat changes nothing."""
    if kind not in Kind.values:
        raise UserError(f"A ruling can become one of {', '.join(Kind.values)}.")
    with open_case(study, item_key, question_key) as case:
        study = stored(case.study)
        lesson = Lesson(study=study, item=case.item, question=case.question.key, kind=kind)
        if earlier := study.lessons.filter(item=case.item, question=lesson.question, kind=kind).first():
            return earlier
        require_unchanged(case, seen)
        if study.lessons.count() >= MAX_LESSONS:
            raise UserError(f"Up to {MAX_LESSONS} rulings can become practice items or examples.")
        # Worked out even if it is held, so that what cannot be taught is refused at once.
        design = _with_lesson(study, design_of(study), case, kind)
        if not _must_wait(study, design, lesson):
            lesson.round = study.round
            if kind == Kind.PRACTICE:
                _add_practice(study, design)
            else:
                edit_instructions(study, design.instructions)
        lesson.save()
        record(case, f"Made the ruling on {case} {in_words(lesson)}")
    return lesson


def withdraw(study: Study, item_key: str, kind: str, question_key: str = "") -> None:
    """Take back a lesson that is still held."""
    with open_case(study, item_key, question_key) as case:
        lessons = study.lessons.filter(item=case.item, question=case.question.key, kind=kind)
        if lessons.exclude(round=None).exists():
            raise UserError("Nothing changed: the next round has begun, and workers have it.")
        if lessons.delete()[0]:
            record(case, f"Took back the {Kind(kind).label} from {case}")


def with_held_lessons(study: Study, design: Design) -> Design:
    """The next round's design, with the lessons that waited for it. Call it under the lock, as that round begins."""
    has_new_practice = False
    for lesson in study.lessons.filter(round=None).select_related("item").order_by("id"):
        try:
            case = case_of(*final_scope(study, lesson.question), lesson.item)
            design = _with_lesson(study, design, case, lesson.kind)
        except UserError as error:
            audit.record(study, f"Dropped the {lesson} from {lesson.item.key}. {error}")
            lesson.delete()
        else:
            study.lessons.filter(id=lesson.id).update(round=study.round + 1)
            has_new_practice |= lesson.kind == Kind.PRACTICE
    if has_new_practice:
        _send_team_to_practice(study, design)
    return with_untaught_gold(study, design)


def with_untaught_gold(study: Study, design: Design) -> Design:
    """The design, with another gold item in place of each whose answer a lesson gives away."""
    taught = set(study.lessons.values_list("item__key", flat=True))
    gold = _gold_keys(study, design) if taught else []
    if taught.isdisjoint(gold):
        return design
    kept = [key for key in gold if key not in taught]
    # The draw passes over the items that checks name.
    named = [*design.checks, *(Check(id=key) for key in [*taught, *kept])]
    others = _gold_keys(study, replace(design, gold=len(gold) - len(kept), gold_ids=[], checks=named))
    return replace(design, gold_ids=kept + others)


def _gold_keys(study: Study, design: Design) -> list[str]:
    return [gold.key for gold in drawn_gold(study.dataset, design, random.Random(design.seed))]


def in_words(lesson: Lesson) -> str:
    """Such as "a practice item, from the next round on"."""
    when = f"since round {lesson.round}" if lesson.round else "from the next round on"
    return f"{'a' if lesson.kind == Kind.PRACTICE else 'an'} {lesson}, {when}"


def _must_wait(study: Study, design: Design, lesson: Lesson) -> bool:
    """Whether workers can still meet its item, as work or as a check."""
    if lesson.kind == Kind.PRACTICE and design.gold:
        return True  # The round's gold items are numbered after its written checks.
    met = items_on(study.work_pages) | in_hand(study)
    return lesson.item_id in met or (bool(design.gold) and lesson.item_id in latest_round(study).given_away)


def _with_lesson(study: Study, design: Design, case: Case, kind: str) -> Design:
    question = design.by_key.get(case.question.key)
    if not case.ruling or case.ruling.answer is None or case.blocked_by():
        raise UserError(f"{case} has no ruling with an answer to pass on.")
    if not (question and question.takes_answers_of(case.question)):
        raise UserError(f"The question {case.question.key} is no longer asked as it was then.")
    if any(check.id == case.item.key and check.role != "practice" for check in design.checks):
        raise UserError(
            f"The item {case.item.key} is among the study's checks, whose answers workers must not get."
        )
    if kind == Kind.EXAMPLE:
        view = copy.copy(study)
        vars(view).update(study_fields(design))
        example = example_of(view, case)
        # After a round was undone, the researcher's text may have it already.
        is_there = example in design.instructions
        return (
            design
            if is_there
            else replace(design, instructions=f"{design.instructions}\n\n{example}".strip())
        )
    item = Showing(case.item.fields, design.said, masks_handles=bool(design.mask_handles), key=case.item.key)
    answers = _check_answers(design, case, question, item)
    check = Check(role="practice", id=item.key, answers=answers, explanation=item.mask(case.ruling.reason))
    # Naming an item would change which others are drawn as gold.
    gold_ids = _gold_keys(study, design)
    design = replace(
        design, checks=[*(each for each in design.checks if each != check), check], gold_ids=gold_ids
    )
    make_checks(study.dataset, design)  # Refuses an answer that no worker could give.
    return design


def _check_answers(design: Design, case: Case, question: Question, item: Showing) -> dict[str, Any]:
    """The rulings on a question and on those that it follows from, as a study file's check has them."""
    if not (ruling := case.ruling_on(question.key)) or ruling.answer is None:
        raise UserError(f"Rule on {question.key} first, since {case.question.key} follows from it.")
    answers: dict[str, Any] = {}
    for key in question.when:
        answers |= _check_answers(design, case, design.by_key[key], item)
    return answers | {
        question.key: _spelled(question, ruling.answer, Showing(item.fields, item.words, key=item.key))
    }


def _spelled(question: Question, answer: Any, item: Showing) -> Any:
    """An answer as `parse` reads it back. A file must name an option from an item's list by its text."""
    ways = [answer]
    if isinstance(question, WithOptions):
        texts = question.offered(item)
        ways.append(list(map(texts.get, answer)) if isinstance(answer, list) else texts.get(answer))
    for way in ways:
        try:
            if question.parse(way, item) == answer:
                return way
        except ValueError:
            continue
    raise UserError("A practice item cannot have this answer, as it does not name exactly one option.")


def _add_practice(study: Study, design: Design) -> None:
    """Give the latest round a page with the design's last check."""
    item: Item = make_checks(study.dataset, design)[0][Page.Purpose.PRACTICE][-1]
    item.save()
    study.pages.create(
        purpose=Page.Purpose.PRACTICE,
        round=study.round,
        item_ids=[item.id],
        ticket=seats.PAGES.last_ticket(study.id) + 1,
        votes_wanted=study.votes_per_item,
        free_seats=0,
    )
    Study.objects.filter(id=study.id).update(drawing=study_fields(design)["drawing"])
    _send_team_to_practice(study, design)


def _send_team_to_practice(study: Study, design: Design) -> None:
    """Have invited people meet new practice too, unless that would make them sit a quiz again."""
    if not any(check.role == "quiz" for check in design.checks):
        for worker in study.workers.filter(crowd=Worker.INVITED):
            worker_states.move(study, worker, "start again")
