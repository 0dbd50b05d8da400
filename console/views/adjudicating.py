"""The queue of ties and disputes, an item to rule on, and the rulings made. All need a collaborator."""

from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.adjudication import lessons, rulings
from annotation.adjudication.rulings import Case, ChangedMeanwhile, case_of
from annotation.adjudication.sources import sources_of
from annotation.models import Study
from annotation.questions.base import Question
from annotation.sql import read_integer
from annotation.studies.scopes import final_scope, stored
from annotation.studies.sharing import Role
from annotation.studies.states import ENDED
from annotation.work.answering import BadAnswers, is_asked
from annotation.work.display import Entered
from annotation.work.items import showing
from console.access import page_of
from console.adjudication.item_page import ItemPage
from console.adjudication.queue import Queue
from console.experts import curtain
from errors import UserError

if TYPE_CHECKING:
    from reports.items.table import Table

RULINGS_TO_A_PAGE = 50


@page_of(Study, see=Role.COLLABORATOR)
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    """What is left of each question. A queue ends here, with `last` as the item that it ended on."""
    table = _table(request, study)
    has_queues = study.rounds.filter(in_final_labels=True).exists()
    queues = [Queue(table, key) for key in table.sources if has_queues]
    key = request.GET.get("question", "")
    ended = Queue(table, key, "ties" in request.GET) if queues and key in table.sources else None
    context = {
        "study": study,
        "queues": queues,
        "ties_left": sum(queue.ties_left for queue in queues),
        "others_left": sum(queue.others_left for queue in queues),
        "ruled": sum(queue.ruled for queue in queues),
        "table": table,
        "has_votes": study.all_votes.exists(),
        "first": next((queue for queue in queues if queue.ties_left), None)
        or next((q for q in queues if q.left), None),
        "held": study.lessons.filter(round=None).count(),
        "skipped": ended.left if ended and "last" in request.GET else 0,
        **(_last_ruled(request, ended) if ended else {}),
    }
    return render(request, "console/adjudication/overview.html", context)


@page_of(Study, see=Role.COLLABORATOR)
def item_page(request: HttpRequest, study: Study, item: int) -> HttpResponse:
    if request.method != "POST" and (warning := curtain(request, study)):
        return warning
    found = get_object_or_404(study.dataset.items, id=item)
    try:
        view, question = _scope(request, study)
        case = case_of(view, question, found)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("adjudicate", study.name)
    if request.method != "POST":
        return _show(request, study, case)
    try:
        return _act(request, study, case)
    except BadAnswers as bad:
        return _show(request, study, case, Entered(request.POST, bad.problems), 422)
    except UserError as error:
        # The page keeps what was entered, beside the ruling as it now stands.
        messages.error(request, str(error))
        entered = None if request.POST.get("do") == "undo" else Entered(request.POST)
        status = 409 if isinstance(error, ChangedMeanwhile) else 422
        return _show(request, study, case_of(view, question, found), entered, status)


@page_of(Study, see=Role.COLLABORATOR)
def rulings_page(request: HttpRequest, study: Study) -> HttpResponse:
    """One question's rulings, the latest first."""
    if warning := curtain(request, study):
        return warning
    view, question = _scope(request, study)
    made = view.rulings.filter(question=question.key).select_related("item").order_by("-id")
    page = Paginator(made, RULINGS_TO_A_PAGE).get_page(request.GET.get("page"))
    taught = list(study.lessons.filter(question=question.key))
    rows = [
        {
            "ruling": ruling,
            "words": ItemPage(Case(view, question, ruling.item, ruling.round, [], ruling)).ruling_in_words,
            "lessons": [lesson for lesson in taught if lesson.item_id == ruling.item_id],
        }
        for ruling in page
    ]
    context = {
        "study": study,
        "question": question,
        "keys": [source.question.key for source in sources_of(study)],
        "page": page,
        "rows": rows,
    }
    return render(request, "console/adjudication/rulings.html", context)


def _scope(request: HttpRequest, study: Study) -> tuple[Study, Question]:
    """The question that the address names, or else the first."""
    return final_scope(study, request.GET.get("question") or sources_of(study)[0].question.key)


def _table(request: HttpRequest, study: Study) -> "Table":
    """Its module loads polars."""
    from reports.items.table import Table

    return Table(study, request.role)  # type: ignore[attr-defined]


def _act(request: HttpRequest, study: Study, case: Case) -> HttpResponse:
    form, item, key = request.POST, case.item, case.question.key
    action = "withdraw" if "withdraw" in form else form.get("do", "rule")
    seen, by = form.get("seen", ""), request.user.get_username()

    def rule(answer: Any) -> bool:
        return rulings.adjudicate(study, item.key, answer, by, seen, key, form.get("reason", ""))

    if action in ("rule", "none"):
        rule(ItemPage(case).read(form) if action == "rule" else None)
        return redirect(_next_address(request, case))
    if action == "undo":
        rulings.undo(study, item.key, seen, key)
        stays = study.lessons.filter(item=item, question=key).exclude(round=None).exists()
        note = " What workers were given of it stays: edit the instructions or the next round's checks."
        messages.info(request, f"Undid the ruling on {case}.{note if stays else ''}")
    elif "withdraw" in form:
        lessons.withdraw(study, item.key, form["withdraw"], key)
    elif not case.ruling:
        raise ChangedMeanwhile(f"Nothing changed: {case} no longer has a ruling.")
    else:
        has_new_reason = rule(case.ruling.answer)
        if action != "reason":
            lessons.teach(study, item.key, action, None if has_new_reason else seen, key)
    return redirect(_queue(request, case).address(item.id))


def _queue(request: HttpRequest, case: Case) -> Queue:
    return Queue(_table(request, stored(case.study)), case.question.key, "ties" in request.GET)


def _next_address(request: HttpRequest, case: Case) -> str:
    """A follow-up that the ruling has opened and that no worker answered, or else the queue's next item."""
    queue, task, item = _queue(request, case), case.study.task, case.item
    for question in (each for each in task.questions if case.question.key in each.when and each.required):
        ruled = {key: ruling.answer for key in question.when if (ruling := case.ruling_on(key))}
        is_answered = case.ruling_on(question.key) or any(question.key in vote.answers for vote in case.votes)
        if not is_answered and is_asked(question, task.by_key, showing(case.study, item), ruled):
            messages.info(request, f"That ruling leads to {question.key}, which no worker was asked here.")
            return queue.address(item.id, question=question.key, then=case.question.key)
    if (then := request.GET.get("then")) in queue.table.sources:
        queue = Queue(queue.table, then, queue.ties_only)
    return queue.address(queue.after(item.id), last=item.id)


def _show(
    request: HttpRequest, study: Study, case: Case, entered: Entered | None = None, status: int = 200
) -> HttpResponse:
    page, queue, item = ItemPage(case), _queue(request, case), case.item
    context = page.context(queue.table.names, entered, request.GET.get("mend", "")) | _last_ruled(
        request, queue
    )
    earlier = read_integer(request.GET.get("last", "")) or queue.before(item.id)
    then = {"then": request.GET["then"]} if "then" in request.GET else {}
    context |= {
        "study": study,
        "case": case,
        "ruling": case.ruling,
        "ruling_words": page.ruling_in_words,
        "reason": entered.form.get("reason", "") if entered else case.ruling.reason if case.ruling else "",
        "max_reason": rulings.MAX_REASON,
        "blocked_by": blocking.key if (blocking := case.blocked_by()) else queue.cut_off_by(item.id),
        "is_tie": queue.is_tie(item.id),
        "is_open": case.round == study.round and study.state not in ENDED,
        "keys": list(queue.table.sources),
        "queue": queue,
        "here": queue.address(item.id, **then),
        "skip": queue.address(queue.after(item.id), last=item.id),
        "back": earlier and queue.address(earlier),
    }
    return render(request, "console/adjudication/item.html", context, status=status)


def _last_ruled(request: HttpRequest, queue: Queue) -> dict[str, Any]:
    """The ruling that this researcher has just made, which the next page offers to undo."""
    number = read_integer(request.GET.get("last", ""))
    if not (item := number and queue.table.study.dataset.items.filter(id=number).first()):
        return {}
    try:
        case = case_of(*queue.source, item)
    except UserError:
        return {}
    if not case.ruling or case.ruling.by != request.user.get_username():
        return {}
    return {"last": case, "last_words": ItemPage(case).ruling_in_words, "last_address": queue.address(number)}
