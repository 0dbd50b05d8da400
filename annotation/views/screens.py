"""What a worker's private address shows."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from annotation.models import Assignment, Item, Page, Study, Worker
from annotation.questions.showing import Showing
from annotation.studies.scopes import of_round
from annotation.views.arrive import PUBLIC
from annotation.views.base import lease_in_words, show
from annotation.views.ending import ending_context, may_close
from annotation.work import display, files, limits, onboarding, revising, surveys
from annotation.work.answering import as_form, graded, named
from annotation.work.changes import changes_html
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
    if reading and limits.is_open_to(study, worker):
        if reading == surveys.BEFORE:
            return survey(study, worker, reading, status, **news)
        if reading == "changes":
            news |= {"changes": _changes(study, worker), "new_round": _new_round(study, worker)}
        return show(reading, study, status, **news, **_about(study, worker))
    ending = ending_context(study, worker)
    is_over = (
        has_earned_credit(study, worker) if worker.exit_url else not (ending["waiting"] or ending["skipped"])
    )
    if is_over and may_close(study, worker):
        return survey(study, worker, surveys.AFTER, status, **news)
    return show("end", study, status, **news, **_about(study, worker), **ending)


def stopped(study: Study, worker: Worker) -> HttpResponse:
    return show("end", study, can_go_on=True, **_about(study, worker), **ending_context(study, worker))


def task(
    study: Study, worker: Worker, lease: Lease, status: int, entered: Entered = BLANK, **more: Any
) -> HttpResponse:
    """A page to answer, with any answers that the worker has already given."""
    words, items = study.task.said, load_items(lease.item_ids)
    (done, total), is_work = limits.progress(study, worker), lease.purpose in Page.PAID
    if "edits" not in more:
        total, more["new_round"] = max(total, done + 1), _new_round(study, worker)
    may_revise = is_work and revising.may_revise(study, worker)
    hints = [] if may_revise or lease.purpose == Page.Purpose.PRACTICE else [words["final"]]
    if is_work and not worker.is_expert and worker.share_size is None and "edits" not in more:
        hints.append(words.say("time_limit", time=lease_in_words(study)))
    addresses = files.addresses_for(worker, lease.assignment_id if "edits" in more else files.IN_HAND)
    if lease.purpose == Page.Purpose.QUIZ:
        more["quiz_rules"] = words.say("quiz_rules", percent=study.quiz_pass, tries=onboarding.QUIZ_TRIES)
    return show(
        "task",
        study,
        status,
        assignment=lease.assignment_id,
        done=done,
        total=total,
        progress=words.say("progress", done=done, total=total),
        warm_up="" if is_work else words[lease.purpose],
        second_try=lease.purpose == Page.Purpose.QUIZ and worker.quiz_failures,
        is_expert=worker.is_expert,
        needs_consent=onboarding.needs_consent(study, worker),
        hints=" ".join(hints),
        can_go_back=may_revise and worker.pages_done > worker.pages_before,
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
    if onboarding.has_changes_to_read(study, worker):
        more["changes"] = _changes(study, worker)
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
        can_wait=part == surveys.AFTER and limits.has_history(worker) and not worker.has_left,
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


def as_answered(
    study: Study, worker: Worker, lease: Lease, items: list[Item]
) -> tuple[dict[str, Any], dict[str, Showing]]:
    """The context of a page with the worker's answers, which cannot be changed there, and its items as shown."""
    shown = as_drawn(study, items, lease.draws, addresses=files.addresses_for(worker, lease.assignment_id))
    form = _stored_form(study, lease, shown, _stored_answers(worker, lease))
    return display.page_context(study, items, shown, Entered(form, {}, {})), shown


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
    return {
        "link": study.link if worker.crowd == PUBLIC else "",
        "paid_crowd": bool(worker.exit_code),
        "has_history": limits.has_history(worker),
    }


def _changes(study: Study, worker: Worker) -> str:
    """How the instructions differ from those that the worker was last shown."""
    seen = study.instructions_versions.filter(number=worker.instructions_version or 0).first()
    # It is shown as plain text, in which Markdown's marks for bold would only be noise.
    return changes_html(*(text.replace("**", "") for text in (seen.text if seen else "", study.instructions)))


def _new_round(study: Study, worker: Worker) -> str:
    """For someone who worked in an earlier round, until they have sent a page of this one."""
    is_news = worker.pages_done == worker.pages_before > 0 and not study.scope
    return study.task.said.say("new_round", n=study.round) if is_news else ""
