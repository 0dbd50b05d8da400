"""What a worker's private address shows."""

from django.http import HttpResponse, QueryDict

from annotation.models import Assignment, Page, Study, Worker
from annotation.views.arrive import PUBLIC
from annotation.views.base import show
from annotation.work import display, leasing, onboarding, voting
from annotation.work.leasing import Lease


def current(
    study: Study, worker: Worker, lease: Lease | None, answers: QueryDict | None = None, error: str = ""
) -> HttpResponse:
    about = {"link": study.link if worker.crowd == PUBLIC else "", "paid_crowd": bool(worker.exit_code)}
    if worker.stage in onboarding.READING:
        return show(worker.stage, study, 200, **about)
    if lease is None:
        return show("end", study, 200, **about, **_ending(study, worker))
    return show(
        "task",
        study,
        422 if error else 200,
        **about,
        assignment=lease.assignment_id,
        done=worker.pages_done,
        total=leasing.page_limit(study, worker),
        warm_up="" if lease.purpose in Page.PAID else lease.purpose,
        second_try=lease.purpose == Page.Purpose.QUIZ and worker.quiz_failures,
        is_expert=worker.is_expert,
        error=error,
        **display.page_context(study, display.load_items(lease.item_ids), lease.shown, answers),
    )


def feedback(study: Study, worker: Worker, lease: Lease) -> HttpResponse:
    """A practice page again, with the answers. No other page ever shows one."""
    items = display.load_items(lease.item_ids)
    given = dict(worker.votes.filter(assignment_id=lease.assignment_id).values_list("item_id", "label"))
    answers = {voting.field_name(position): given[item.id] for position, item in enumerate(items)}
    page = display.page_context(study, items, lease.shown, answers)
    for card, item in zip(page["cards"], items, strict=True):
        answer = next(choice["text"] for choice in card["choices"] if choice["value"] == item.truth)
        card["right"] = given[item.id] == item.truth
        card["verdict"] = "Right." if card["right"] else f"The answer is “{answer}”."
        card["explanation"] = item.explanation
    return show("feedback", study, right=sum(card["right"] for card in page["cards"]), **page)


def _ending(study: Study, worker: Worker) -> dict[str, object]:
    could_go_on = (
        study.state == Study.State.OPEN
        and worker.stage == Worker.Stage.WORK
        and leasing.may_work(study, worker)
    )
    leased = study.assignments.filter(state=Assignment.State.LEASED, seated=True)
    return {
        "state": study.state,
        "done": worker.pages_done,
        "failed_quiz": worker.stage == Worker.Stage.FAILED_QUIZ,
        "can_leave": worker.finished,
        "code": worker.exit_code if worker.finished else "",
        "skipped": could_go_on and worker.assignments.filter(state=Assignment.State.SKIPPED).count(),
        "may_reopen": could_go_on and leased.exists(),
    }
