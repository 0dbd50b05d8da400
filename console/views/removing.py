"""Asks before an upload of votes or a model's run is removed, and then removes it."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.models import Dataset, Study
from annotation.studies.sharing import Role
from console.access import page_of
from errors import UserError
from modeling import removing
from modeling.models import Run
from modeling.runs import runs_in, runs_of

NOT_YOURS = "Only the dataset's owner, or whoever started the run, can remove it."


@page_of(Study, see=Role.COLLABORATOR)
def upload_page(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    from operations.removal import find_upload, removal_of, remove_upload

    back = reverse("report", args=[study.name])
    try:
        found = find_upload(study, upload)
        if request.method != "POST":
            removal = removal_of(study, found)
            context = {"name": found, "upload": found, "removal": removal, "goes": removal.goes, "back": back}
            return render(request, "console/remove.html", context | {"study": study, "seen": removal.seen})
    except UserError as error:
        messages.error(request, str(error))
        return redirect(back)
    removal = remove_upload(study, upload, request.POST.get("seen", ""))
    and_study = f" {study} held nothing else, and is gone too." if removal.with_study else ""
    messages.success(request, f"Removed {found}, with {removal.in_words()}.{and_study}")
    return redirect("home" if removal.with_study else back)


@page_of(Study, see=Role.COLLABORATOR)
def study_run_page(request: HttpRequest, study: Study, run: int) -> HttpResponse:
    return _run_page(request, runs_in(study).filter(id=run).first(), reverse("report", args=[study.name]))


@page_of(Dataset, see=Role.COLLABORATOR)
def dataset_run_page(request: HttpRequest, dataset: Dataset, run: int) -> HttpResponse:
    found = runs_of(request.user).filter(dataset=dataset, id=run).first()
    return _run_page(request, found, reverse("models", args=[dataset.name]))


def _run_page(request: HttpRequest, run: Run | None, back: str) -> HttpResponse:
    if not run:
        messages.error(request, "There is no such run, or it has been removed or replaced already.")
        return redirect(back)
    if not removing.may_remove(run):
        raise PermissionDenied("You can see this run, but not remove it." if run.study_id else NOT_YOURS)
    goes = removing.what_goes(run)
    seen = " ".join(map(str, [run.id, *goes.values()]))
    if request.method != "POST":
        context = {"name": run, "run": run, "goes": goes, "back": back, "seen": seen}
        return render(request, "console/remove.html", context)
    if request.POST.get("seen") != seen:
        raise UserError(f"Nothing was removed: {run} has changed since you opened that page.")
    removing.remove_run(run)
    messages.success(request, f"Removed {run}.")
    return redirect(back)
