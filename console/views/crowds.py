from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Study
from annotation.studies.sharing import Role
from annotation.work.display import sample_page
from annotation.work.invitations import invited
from annotation.work.names import known_names
from console.access import page_of, seen_number
from console.builder.previewing import framed
from crowds.base import Quote
from crowds.catalogue import CROWDS, crowd_class
from crowds.models import Entry, Publication
from crowds.money import from_decimal
from crowds.publishing import halt, propose, publish, status_of
from crowds.syncing import start_sync
from errors import UserError

ENTRIES_SHOWN = 50


@page_of(Study, see=Role.COLLABORATOR)
def crowds_page(request: HttpRequest, study: Study) -> HttpResponse:
    published = {publication.crowd: status_of(publication) for publication in study.publications.all()}
    entries = Entry.objects.filter(publication__study=study).select_related("submission__worker")
    context = {
        "study": study,
        "crowds": [(crowd, listing, published.get(crowd)) for crowd, listing in CROWDS.items()],
        "invited": invited(study).count(),
        "names": known_names(study, Role.COLLABORATOR),
        "entries": entries.order_by("-id")[:ENTRIES_SHOWN],
    }
    return render(request, "console/crowds.html", context)


class PublishForm(forms.Form):
    budget = forms.CharField(
        required=False, help_text="Above the cost, it leaves room to replace excluded work"
    )

    def add_options(self, crowd: str) -> None:
        """Empty fields take the crowd's defaults."""
        for name, (default, meaning, choices) in crowd_class(crowd).OPTIONS.items():
            kind = forms.IntegerField if isinstance(default, int) else forms.CharField
            field = forms.ChoiceField(choices=[(c, c) for c in choices]) if choices else kind()
            field.required, field.help_text = False, meaning[0].upper() + meaning[1:]
            field.widget.attrs["placeholder"] = default or ""
            self.fields[name] = field


@page_of(Study, see=Role.COLLABORATOR)
def publish_page(request: HttpRequest, study: Study, crowd: str) -> HttpResponse:
    """Publishing takes the options as they stand in the form, and goes ahead only at the cost that was shown."""
    if crowd not in CROWDS:
        raise Http404
    form = PublishForm(request.GET.dict() | request.POST.dict())
    if not study.publications.filter(crowd=crowd).exists():
        form.add_options(crowd)
        # The install's keys go to the endpoint, so not everyone may choose it.
        if request.user.is_superuser:
            form.fields["endpoint"] = forms.CharField(required=False, help_text="Empty for the default")
    context = {"study": study, "form": form, "listing": CROWDS[crowd]}
    context["frame"] = framed(study, sample_page(study))
    try:
        if form.is_valid():
            given = {key: value for key, value in form.cleaned_data.items() if value != ""}
            budget = from_decimal(given.pop("budget")) if "budget" in given else None
            publication, quote = propose(study, crowd, **given)
            context |= {"quote": quote, "endpoint": publication.endpoint, "is_new": not publication.pk}
            if request.method == "POST" and "requote" not in request.POST:
                _require_same_cost(request, publication, quote)
                publish(publication, quote, budget, draft="draft" in request.POST)
                return redirect("crowds", name=study.name)
    except UserError as error:
        context["problem"] = str(error)
    return render(request, "console/publish.html", context)


def _require_same_cost(request: HttpRequest, publication: Publication, quote: Quote) -> None:
    if seen_number(request, "round") not in (None, publication.study.round):
        raise UserError(
            "A new round has begun since you saw the cost, so nothing was ordered. This is its cost."
        )
    if seen_number(request, "cost") == quote.cost and seen_number(request, "further") in (
        None,
        quote.further_cost,
    ):
        return
    if publication.pk and not quote.places:
        raise UserError("It has already been published, so nothing more was ordered.")
    raise UserError("The cost has changed since you saw it, so nothing was ordered. This is the cost now.")


@page_of(Study, see=Role.COLLABORATOR)
@require_POST
def steer(request: HttpRequest, study: Study, crowd: str) -> HttpResponse:
    publication = get_object_or_404(study.publications, crowd=crowd)
    action = request.POST.get("action", "")
    if action in (Entry.Action.PAUSE, Entry.Action.STOP, Entry.Action.DELETE):
        if not halt(publication, action, request.POST.get("seen", "")) and action != Entry.Action.DELETE:
            messages.info(request, f"It was already {publication.state}, so nothing changed.")
    else:
        start_sync(publication, thorough=True)
        messages.success(request, "A sync is under way.")
    return redirect("crowds", name=study.name)
