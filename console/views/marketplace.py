"""The marketplace's keys, invitations and what its workers are owed."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from console.access import seen_number, superuser_page
from console.once import ShownOnce
from marketplace import accounts, earnings, payouts
from marketplace.models import Key, Payout, Worker
from marketplace.money import dollars
from marketplace.views.access import origin

WORKERS_SHOWN = 100


@superuser_page
def marketplace_page(request: HttpRequest) -> HttpResponse:
    """Its forms post here, so that a new secret is shown once and is never put in a cookie."""
    shown: dict[str, Any] = {}
    if "requester" in request.POST:
        shown["new_key"] = accounts.create_key(request.POST["requester"])
    elif "invite" in request.POST:
        shown["invited"] = accounts.invite(request.POST["invite"], "new_link" in request.POST)
    everyone = sorted(earnings.accounts(Worker.objects.order_by("name")), key=lambda account: -account.owed)
    page = Paginator(everyone, WORKERS_SHOWN).get_page(request.GET.get("page"))
    # A worker's own button records what the latest list said, since that is what they were sent.
    lines = {line.worker_id: line for line in payouts.listed()}
    context = {
        "origin": origin(request),
        "endpoint": origin(request) + reverse("mturk:api"),
        "keys": Key.objects.select_related("requester").order_by("revoked", "-id"),
        "accounts": page,
        "rows": [(account, *_to_record(account, lines.get(account.worker.id))) for account in page],
        "owed": sum(account.owed for account in everyone),
        "warning": payouts.warning(),
        "lists": payouts.listed()
        .order_by("-listed_at")
        .values("listed_at")
        .annotate(workers=Count("id"), total=Sum("amount"), line=Min("id")),
        "history": Payout.objects.exclude(state=Payout.State.LISTED)
        .select_related("worker")
        .order_by("-recorded_at", "-id")[:WORKERS_SHOWN],
    }
    response = render(request, "console/marketplace.html", context | shown)
    return ShownOnce(response.content) if "new_key" in shown or "new_link" in request.POST else response


def _to_record(account: earnings.Account, line: Payout | None) -> tuple[int, int]:
    """The amount that a worker's button records, and the total earnings that this settles."""
    if line and line.earned > account.paid:
        return line.left_to_record(account.paid), line.earned
    return account.owed, account.earned


@superuser_page
@require_POST
def revoke_key(request: HttpRequest, access_key_id: str) -> HttpResponse:
    accounts.revoke_key(access_key_id)
    messages.success(request, f"The key {access_key_id} no longer works.")
    return redirect("marketplace")


@superuser_page
@require_POST
def record_paid(request: HttpRequest, code: str, earned: int) -> HttpResponse:
    _say_what_was_recorded(request, payouts.record_up_to(get_object_or_404(Worker, code=code), earned))
    return redirect("marketplace")


@superuser_page
@require_POST
def change_payouts(request: HttpRequest) -> HttpResponse:
    """Record a whole list as paid, undo a record, or say that a restored install's debts have been checked."""
    if line_id := seen_number(request, "list"):
        made_at = Payout.objects.filter(id=line_id).values("listed_at")
        _say_what_was_recorded(request, payouts.record(payouts.listed().filter(listed_at__in=made_at)))
    elif payout_id := seen_number(request, "undo"):
        messages.info(
            request, "That amount is owed again." if payouts.undo(payout_id) else "That was already undone."
        )
    elif "checked" in request.POST:
        payouts.settle_doubts()
    return redirect("marketplace")


def _say_what_was_recorded(request: HttpRequest, total: int) -> None:
    messages.info(
        request, f"Recorded ${dollars(total)} as paid." if total else "That was already recorded as paid."
    )


@superuser_page
def download_payouts(request: HttpRequest) -> HttpResponse:
    owed = earnings.unpaid()
    payouts.make_list(owed)
    return HttpResponse(
        payouts.as_file(owed),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="payouts.csv"'},
    )
