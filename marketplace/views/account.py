"""Signing up, logging in and out, and a worker's earnings."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from marketplace.earnings import accounts
from marketplace.models import Assignment, Bonus, Worker
from marketplace.views.access import sign_in, sign_out, signed_in

ROWS_SHOWN = 50


class TwoLetters(forms.RegexField):
    default_error_messages = {"invalid": "Enter a code of two letters."}

    def __init__(self, label: str, required: bool = True) -> None:
        super().__init__(r"^[A-Z]{2}\Z", max_length=2, label=label, required=required)

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").upper()


class SignUp(forms.Form):
    country = TwoLetters("Country where you live, such as US, GB or IN")
    subdivision = TwoLetters("State, such as PA (optional)", required=False)
    pay_to = forms.CharField(required=False, max_length=200, label="Email address for payments (optional)")
    adult_content = forms.BooleanField(
        required=False, label="I am 18 or older, and willing to see adult content"
    )


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST logs in, so a mail scanner that follows the link changes nothing."""
    worker = Worker.objects.filter(secret=secret).first()
    if not worker:
        return render(request, "marketplace/signed_out.html", {"link_is_dead": True}, status=404)
    form = SignUp(request.POST if request.method == "POST" else None, label_suffix="")
    if request.method == "POST" and (worker.joined_at or form.is_valid()):
        if not worker.joined_at:
            Worker.objects.filter(id=worker.id).update(joined_at=timezone.now(), **form.cleaned_data)
        response = redirect("mturk:browse")
        sign_in(response, worker)
        return response
    return render(request, "marketplace/join.html", {"invited": worker, "form": form})


@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    response = render(request, "marketplace/signed_out.html")
    sign_out(response)
    return response


@signed_in
def earnings(request: HttpRequest, worker: Worker) -> HttpResponse:
    work = worker.assignments.filter(state__in=Assignment.HANDED_IN)
    waiting = work.filter(state=Assignment.State.SUBMITTED).aggregate(sum=Sum("hit_type__reward", default=0))
    latest = work.select_related("hit_type").defer("answer").order_by("-id")
    context = {
        "worker": worker,
        "account": accounts(Worker.objects.filter(id=worker.id))[0],
        "waiting": waiting["sum"],
        "work": Paginator(latest, ROWS_SHOWN).get_page(request.GET.get("page")),
        "bonuses": Bonus.objects.filter(assignment__worker=worker).order_by("-id")[:ROWS_SHOWN],
        "letters": worker.messages.select_related("requester").order_by("-id")[:ROWS_SHOWN],
    }
    return render(request, "marketplace/earnings.html", context)
