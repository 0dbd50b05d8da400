"""A team member's own pages: their progress and earlier answers, and what the others said."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from annotation.adjudication import discussion
from annotation.models import Item, Study, Worker
from annotation.questions.showing import Showing
from annotation.sql import read_integer
from annotation.studies.scopes import of_round
from annotation.studies.states import ENDED
from annotation.views import screens
from annotation.views.base import show
from annotation.work import ahead, comparing, history, limits, revising, voting
from annotation.work.answering import item_field
from annotation.work.items import load_items
from annotation.work.leasing import Lease
from errors import UserError

ANSWERS_TO_A_PAGE = 25
MAX_SEARCH = 200


def answers_page(request: HttpRequest, study: Study, worker: Worker) -> HttpResponse:
    """Their progress by round, and their answers."""
    query, words = request.GET, study.task.said
    search = query.get("q", "").replace("\0", "").strip()[:MAX_SEARCH]
    chosen = min(read_integer(query.get("round", "")) or 0, study.round)
    ids = history.vote_ids(study, worker, search, chosen)
    page = Paginator(ids, ANSWERS_TO_A_PAGE).get_page(query.get("n"))
    rows = list(history.described(study, worker, list(page)))
    open_pages = revising.sent_pages(study, worker).filter(id__in=[row.assignment_id for row in rows])
    changeable = set(open_pages.values_list("id", flat=True))
    return show(
        "answers",
        study,
        own_page=True,
        name=worker.outside_id,
        rounds=_rounds(study, worker),
        has_work=_has_work(study, worker),
        search=search,
        chosen=chosen,
        found=words.say("found" if search else "answered", n=len(ids)),
        page=page,
        place=words.say("place", n=page.number, total=page.paginator.num_pages),
        rows=[
            {
                **row._asdict(),
                "round": words.say("round", n=row.round) if study.round > 1 else "",
                "can_change": row.assignment_id in changeable,
                "can_compare": comparing.may_compare(study, worker, row.round),
            }
            for row in rows
        ],
    )


def _rounds(study: Study, worker: Worker) -> list[dict[str, Any]]:
    """The latest round, and the earlier ones in which they worked."""
    words, totals, rounds = study.task.said, history.totals(worker), []
    for number in sorted({*totals, study.round}, reverse=True):
        pages, items = totals.get(number, (0, 0))
        is_closed = number < study.round or study.state in ENDED
        total = limits.progress(study, worker)[1] if number == study.round and _has_work(study, worker) else 0
        done = (
            words.say("progress", done=pages, total=max(total, pages))
            if total
            else words.say("pages_done", n=pages)
        )
        rounds.append(
            {
                "number": number,
                "title": words.say("round", n=number),
                "state": words["is_closed" if is_closed else f"is_{study.state}"],
                "is_closed": is_closed,
                "pages": pages,
                "total": total,
                "summary": f"{done} \u00b7 {words.say('answered', n=items)}",
                "first_page": comparing.may_compare(study, worker, number) and _pages_of(worker, number)[:1],
            }
        )
    return rounds


def _has_work(study: Study, worker: Worker) -> bool:
    if not (limits.is_open_to(study, worker) and limits.may_work(study, worker)):
        return False
    if worker.stage == Worker.Stage.FAILED_QUIZ:
        return False
    return worker.assignments.filter(state="leased").exists() or bool(ahead.open_pages(study, worker, 1))


def _pages_of(worker: Worker, round_: int) -> list[int]:
    pages = history.sent(worker).filter(page__round=round_).order_by("submitted_at", "id")
    return list(pages.values_list("id", flat=True))


def others_page(request: HttpRequest, study: Study, worker: Worker) -> HttpResponse:
    """A page that they sent, with who said what, any ruling, and the discussion."""
    number = read_integer(request.GET.get("others", ""))
    found = (
        number and history.sent(worker).filter(id=number).exists() and voting.find_assignment(worker, number)
    )
    if not (found and worker.is_invited):
        raise Http404
    words, lease = study.task.said, found[1]
    if not comparing.may_compare(study, worker, lease.round):
        return show(
            "others", study, 403, own_page=True, notice=words["not_yet"], text=request.POST.get("text")
        )
    items = load_items(lease.item_ids)
    comparable, problem = comparing.comparable(study, worker, items), ""
    if request.method == "POST":
        try:
            return _discuss(request, study, worker, lease, comparable)
        except UserError as error:
            problem = str(error)
    comparing.note_as_shown(worker, comparable)
    asked = of_round(study, lease.round)
    page, shown = screens.as_answered(asked, worker, lease, items)
    for card, item, each in zip(page["cards"], items, shown.values(), strict=True):
        card["others"] = _others(asked, worker, item, each) if item in comparable else {"withheld": True}
        card["typed"] = request.POST.get("text", "") if request.POST.get("item") == card["field"] else ""
    pages = _pages_of(worker, lease.round)
    place = pages.index(lease.assignment_id)
    return show(
        "others",
        asked,
        422 if problem else 200,
        own_page=True,
        notice=problem,
        assignment=number,
        round=words.say("round", n=lease.round),
        place=words.say("place", n=place + 1, total=len(pages)),
        previous=pages[place - 1] if place else None,
        next=pages[place + 1] if place + 1 < len(pages) else None,
        most=discussion.MAX_LENGTH,
        **page,
    )


def _others(study: Study, worker: Worker, item: Item, shown: Showing) -> dict[str, Any]:
    """For each question, the answers given and by whom, with the worker's own first."""
    task, own = study.task, study.votes.get(worker=worker, item=item).answers
    everyone = [comparing.Said(task.said["you"], own), *comparing.others_on(study, worker, item)]
    worded = [(said.who, history.in_words(task, shown, said.answers)) for said in everyone]
    rulings = {ruling.question: ruling for ruling in study.rulings.filter(item=item)}
    ruled = history.in_words(task, shown, {key: ruling.answer for key, ruling in rulings.items()})
    questions = []
    for key, question in task.by_key.items():
        given: dict[str, list[str]] = {}
        for who, answers in (each for each in worded if key in each[1]):
            given.setdefault(answers[key][1], []).append(who)
        if given or key in ruled:
            ruling = {"answer": ruled[key][1], "reason": rulings[key].reason} if key in ruled else None
            prompt = "" if task.only else question.worded(question.prompt, shown)
            questions.append({"prompt": prompt, "given": list(given.items()), "ruling": ruling})
    comments = [
        (
            comment,
            comparing.name_among_colleagues(comment.worker) if comment.worker else comment.by,
            comment.worker == worker,
        )
        for comment in discussion.comments_on(study, item)
    ]
    return {"questions": questions, "alone": len(everyone) == 1, "comments": comments}


def _discuss(
    request: HttpRequest, study: Study, worker: Worker, lease: Lease, items: list[Item]
) -> HttpResponse:
    """Add a line to an item's discussion, or delete one of their own. The form names the item by its place."""
    form, by_field = request.POST, {item_field(lease.item_ids.index(item.id)): item for item in items}
    if not (item := by_field.get(field := form.get("item", ""))):
        raise UserError(study.task.said["asked_again"])
    if number := read_integer(form.get("delete", "")):
        discussion.delete_comment(study, number, worker=worker)
    else:
        discussion.add_comment(study, item, form.get("text", ""), worker=worker)
    return HttpResponseRedirect(f"{request.path}?others={lease.assignment_id}#{field}-discussion", status=303)
