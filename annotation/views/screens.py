"""What a worker's private address shows."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from annotation.models import Assignment, Page, Study, Vote, Worker
from annotation.questions.showing import Showing
from annotation.studies.scopes import of_round
from annotation.views.arrive import PUBLIC
from annotation.views.base import lease_in_words, show
from annotation.work import display, files, leasing, onboarding, revising, surveys
from annotation.work.answering import as_form, graded, named
from annotation.work.credit import has_earned_credit
from annotation.work.display import BLANK, Entered
from annotation.work.items import as_drawn, load_items
from annotation.work.leasing import Lease
from annotation.work.voting import Outcome, votes_on

STORED = (Outcome.SAVED, Outcome.CHANGED, Outcome.LATE)


def current(
    study: Study, worker: Worker, lease: Lease | None, outcome: Outcome = Outcome.SAVED
) -> HttpResponse:
    """What the worker should see now, under any news of the page that they sent."""
    status = 200 if outcome in STORED else 409
    news: dict[str, Any] = {
        "notice": study.task.said.get(outcome.name.lower()),
        "good_news": outcome == Outcome.CHANGED,
    }
    if lease:
        return task(of_round(study, lease.round), worker, lease, status, **news)
    reading = onboarding.to_read(study, worker)
    if reading and study.state == Study.State.OPEN:
        if reading == surveys.BEFORE:
            return survey(study, worker, reading, status, **news)
        return show(reading, study, status, **news, **_about(study, worker))
    ending = _ending(study, worker)
    is_over = (
        has_earned_credit(study, worker) if worker.exit_url else not (ending["waiting"] or ending["skipped"])
    )
    if is_over and may_close(study, worker):
        return survey(study, worker, surveys.AFTER, status, **news)
    return show("end", study, status, **news, **_about(study, worker), **ending)


def stopped(study: Study, worker: Worker) -> HttpResponse:
    return show("end", study, can_go_on=True, **_about(study, worker), **_ending(study, worker))


def may_close(study: Study, worker: Worker) -> bool:
    """Whether the closing survey is theirs to take."""
    return bool(worker.pages_done and not worker.blocked) and surveys.is_due(study, worker, surveys.AFTER)


def task(
    study: Study, worker: Worker, lease: Lease, status: int, entered: Entered = BLANK, **more: Any
) -> HttpResponse:
    """A page to answer, with any answers that the worker has already given."""
    words, items = study.task.said, load_items(lease.item_ids)
    total, is_work = leasing.page_limit(study, worker), lease.purpose in Page.PAID
    may_revise = is_work and revising.may_revise(study, worker)
    hints = [] if may_revise or lease.purpose == Page.Purpose.PRACTICE else [words["final"]]
    if is_work and not worker.is_expert and "edits" not in more:
        hints.append(words.say("time_limit", time=lease_in_words(study)))
    addresses = files.addresses_for(worker, lease.assignment_id if "edits" in more else files.IN_HAND)
    if lease.purpose == Page.Purpose.QUIZ:
        more["quiz_rules"] = words.say("quiz_rules", percent=study.quiz_pass, tries=onboarding.QUIZ_TRIES)
    return show(
        "task",
        study,
        status,
        assignment=lease.assignment_id,
        done=worker.pages_done,
        total=total,
        progress=words.say("progress", done=worker.pages_done, total=total),
        warm_up="" if is_work else words[lease.purpose],
        second_try=lease.purpose == Page.Purpose.QUIZ and worker.quiz_failures,
        is_expert=worker.is_expert,
        needs_consent=onboarding.needs_consent(study, worker),
        hints=" ".join(hints),
        can_go_back=may_revise and worker.pages_done,
        can_close=not worker.exit_url and may_close(study, worker),
        **_about(study, worker),
        ahead="" if "edits" in more else " ".join(files.addresses_ahead(study, worker)),
        **display.page_context(
            study, items, as_drawn(study, items, lease.draws, addresses=addresses), entered
        ),
        **more,
    )


def earlier_page(
    study: Study,
    worker: Worker,
    assignment: Assignment,
    lease: Lease,
    entered: Entered | None = None,
    **more: Any,
) -> HttpResponse:
    """A page that the worker has sent, to change. Without `entered`, it has the answers that are stored."""
    status = 422 if entered else 200
    if entered is None:
        shown = as_drawn(study, load_items(lease.item_ids), lease.draws)
        entered = Entered(_stored_form(study, lease, shown, _stored_answers(worker, lease)))
    earlier = revising.page_before(study, worker, assignment)
    return task(study, worker, lease, status, entered, edits=str(assignment.edits), earlier=earlier, **more)


def survey(
    study: Study, worker: Worker, part: str, status: int = 200, entered: Entered = BLANK, **more: Any
) -> HttpResponse:
    return show(
        "survey",
        study,
        status,
        can_go_on=part == surveys.AFTER and worker.assignments.filter(state=Assignment.State.LEASED).exists(),
        **display.survey_context(study, part, worker, entered),
        **_about(study, worker),
        **more,
    )


def feedback(study: Study, worker: Worker, lease: Lease) -> HttpResponse:
    """A practice page again, with the answers. No other page ever shows one."""
    items, words = load_items(lease.item_ids), study.task.said
    shown = as_drawn(study, items, lease.draws, addresses=files.addresses_for(worker, lease.assignment_id))
    given, verdicts = _stored_answers(worker, lease), {}
    for item, (start, each) in zip(items, shown.items(), strict=True):
        references = item.references or {}
        marks = graded(study.task.by_key, given[item.id], references)
        for name, question in named(study.task.questions, start):
            if (is_right := marks.get(question.key)) is not None:
                numbered = replace(each, panes_before=study.task.panes_before(question.panes()))
                answer = question.in_words(references[question.key], numbered)
                verdicts[name] = is_right, words["right"] if is_right else words.say("wrong", answer=answer)
    page = display.page_context(
        study, items, shown, Entered(_stored_form(study, lease, shown, given), {}, verdicts)
    )
    for card, item in zip(page["cards"], items, strict=True):
        card |= {"is_marked": True, "explanation": item.explanation}
    right = sum(is_right for is_right, _ in verdicts.values())
    return show("feedback", study, score=words.say("score", right=right, total=len(verdicts)), **page)


def _stored_answers(worker: Worker, lease: Lease) -> dict[int, dict[str, Any]]:
    return dict(votes_on(worker, lease).values_list("item_id", "answers"))


def _stored_form(
    study: Study, lease: Lease, shown: dict[str, Showing], stored: dict[int, dict[str, Any]]
) -> dict[str, str]:
    """The form that gives a page's stored answers."""
    form: dict[str, str] = {}
    for item_id, (start, item) in zip(lease.item_ids, shown.items(), strict=True):
        form |= as_form(study.task.questions, item, start, stored[item_id])
    return form


def _about(study: Study, worker: Worker) -> dict[str, Any]:
    return {"link": study.link if worker.crowd == PUBLIC else "", "paid_crowd": bool(worker.exit_code)}


def _ending(study: Study, worker: Worker) -> dict[str, Any]:
    """Why there is no page, and what the worker can still do."""
    could_go_on = worker.stage != Worker.Stage.FAILED_QUIZ and leasing.may_work(study, worker)
    is_open = could_go_on and study.state == Study.State.OPEN
    leased = study.assignments.filter(state=Assignment.State.LEASED, seated=True)
    passed_over = worker.assignments.filter(state=Assignment.State.SKIPPED, page__purpose=Page.Purpose.WORK)
    skipped = (
        is_open and (passed_over if worker.is_expert else passed_over.filter(page__free_seats__gt=0)).count()
    )
    late = worker.votes.filter(status=Vote.Status.LATE).values("assignment").distinct().count()
    words, done = study.task.said, worker.pages_done
    return {
        "state": study.state,
        "done": done,
        "did": words.say("did", n=done),
        "did_and_saved": words.say("did_and_saved", n=done),
        "did_late": late and words.say("did_late" if done > 1 else "did_one_late", n=done, late=late),
        "failed_quiz": worker.stage == Worker.Stage.FAILED_QUIZ,
        "can_leave": worker.finished,
        "code": worker.exit_code if worker.finished else "",
        "needs_credit": bool(worker.exit_url),
        "waiting": could_go_on and study.state in (Study.State.DRAFT, Study.State.PAUSED),
        "skipped": skipped,
        "revisit": words.say("revisit" if skipped > 1 else "revisit_one", n=skipped),
        "may_reopen": is_open and leased.exists(),
        "can_go_back": done and revising.may_revise(study, worker),
        "can_close": not worker.exit_url and may_close(study, worker),
    }
