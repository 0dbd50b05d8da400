"""The page that a worker gets when there is none to answer."""

from typing import Any

from annotation.models import Assignment, Page, Study, Vote, Worker
from annotation.work import limits, revising, surveys


def may_close(study: Study, worker: Worker) -> bool:
    """Whether the closing survey is theirs to take."""
    return bool(worker.pages_done and not worker.blocked) and surveys.is_due(study, worker, surveys.AFTER)


def ending_context(study: Study, worker: Worker) -> dict[str, Any]:
    """Why there is no page, and what the worker can still do."""
    could_go_on = worker.stage != Worker.Stage.FAILED_QUIZ and limits.may_work(study, worker)
    is_open = could_go_on and limits.is_open_to(study, worker)
    leased = study.assignments.filter(state=Assignment.State.LEASED, seated=True, page__round=study.round)
    passed_over = worker.assignments.filter(
        state=Assignment.State.SKIPPED, page__round=study.round, page__purpose=Page.Purpose.WORK
    )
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
        "may_reopen": is_open and worker.share_size is None and not worker.is_expert and leased.exists(),
        "stays_good": _stays_good(study, worker),
        "can_go_back": done > worker.pages_before and revising.may_revise(study, worker),
        "can_close": not worker.exit_url and may_close(study, worker),
    }


def _stays_good(study: Study, worker: Worker) -> str:
    """For someone whose link outlives the round, the words that say so."""
    if (
        not (worker.is_invited and limits.has_history(worker))
        or worker.has_left
        or worker.stage == Worker.Stage.FAILED_QUIZ
    ):
        return ""
    words = {Study.State.CLOSED: "round_closed", Study.State.OPEN: "share_done"}.get(Study.State(study.state))
    return study.task.said.say(words, n=study.round) if words else ""
