"""The marketplace's keys, invitations and what its workers are owed."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from console.access import superuser_page
from errors import UserError
from marketplace import accounts, earnings
from marketplace.models import Key, Worker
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
    context = {
        "origin": origin(request),
        "endpoint": origin(request) + reverse("mturk:api"),
        "keys": Key.objects.select_related("requester").order_by("revoked", "-id"),
        "accounts": Paginator(everyone, WORKERS_SHOWN).get_page(request.GET.get("page")),
        "owed": sum(account.owed for account in everyone),
    }
    return render(request, "console/marketplace.html", context | shown)


@superuser_page
@require_POST
def revoke_key(request: HttpRequest, access_key_id: str) -> HttpResponse:
    accounts.revoke_key(access_key_id)
    messages.success(request, f"The key {access_key_id} no longer works.")
    return redirect("marketplace")


@superuser_page
@require_POST
def record_paid(request: HttpRequest, code: str, earned: int) -> HttpResponse:
    worker = get_object_or_404(Worker, code=code)
    if earned > earnings.accounts(Worker.objects.filter(id=worker.id))[0].earned:
        raise UserError(f"{worker.name} has not earned that much.")
    earnings.record_paid(worker, earned)
    messages.success(request, f"Recorded that {worker.name} was paid.")
    return redirect("marketplace")


@superuser_page
def payouts(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        earnings.payout_csv(earnings.unpaid()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="payouts.csv"'},
    )
