"""Choosing a task, writing its design, and trying it as a worker."""

from contextlib import nullcontext
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from annotation.models import Dataset, Study
from annotation.questions import KINDS
from annotation.questions.pair import TIE
from annotation.studies.design import Design, checked, preset, preset_names
from annotation.studies.editing import PagesHeld, create_study, free_name, redesign, shortfall
from annotation.studies.locking import locked
from annotation.studies.sharing import Role
from annotation.studies.study_file import write_study_file
from annotation.views.base import show
from annotation.work import display
from console.access import page_of
from console.forms.design import DesignForm
from console.forms.files import VoteColumns
from console.forms.settings import SettingsForm
from console.views.downloads import attachment
from errors import UserError

MOST_LABELS_OFFERED = 12


def tasks_for(dataset: Dataset) -> dict[str, tuple[str, Design]]:
    """By key: a title, and the design to start from, with the dataset's own labels where it has some."""
    known = list(
        dataset.items.exclude(truth="").values_list("truth", flat=True).distinct()[: MOST_LABELS_OFFERED + 1]
    )
    tasks = {}
    for key, kind in KINDS.items():
        start = {"kind": key, "title": kind.start["question"], **kind.start, "tie": TIE in known}
        start["mask_handles"] = dataset.source == Dataset.Source.POSTS
        if key == "label" and 1 < len(known) <= MOST_LABELS_OFFERED:
            start["labels"] = sorted({" ".join(label[:200].split()) for label in known})
        tasks[key] = kind.title, start
    designs = {key: (title, checked(start)) for key, (title, start) in tasks.items()}
    designs |= {
        name: (f"The preset “{name}”", preset(name))
        for name in preset_names()
        if dataset.has_threads or name != "ama"
    }
    return {key: task for key, task in designs.items() if KINDS[task[1].kind].dataset_kind == dataset.kind}


@page_of(Dataset, see=Role.COLLABORATOR)
def design_page(request: HttpRequest, dataset: Dataset, task: str = "") -> HttpResponse:
    tasks = tasks_for(dataset)
    if not task:
        return render(request, "console/tasks.html", {"dataset": dataset, "tasks": tasks, "step": 2})
    if task not in tasks:
        raise Http404
    form = DesignForm(
        request.POST or None, request.FILES or None, start=tasks[task][1], name=free_name(dataset.name)
    )
    if form.is_valid():
        try:
            study = create_study(form.cleaned_data["name"], dataset, form.design, draft=True)
        except UserError as error:
            form.add_error(None, str(error))
        else:
            for note in shortfall(study, form.design):
                messages.info(request, note)
            return redirect("study", name=study.name)
    return render(
        request, "console/design.html", {"dataset": dataset, "form": form, "task": tasks[task][0], "step": 3}
    )


@page_of(Study, see=Role.COLLABORATOR)
def settings_page(request: HttpRequest, study: Study) -> HttpResponse:
    asks_about_held_pages = False
    with locked(study.id) if request.POST else nullcontext(study) as study:
        form = SettingsForm(request.POST or None, request.FILES or None, study)
        if form.is_valid():
            try:
                saved = redesign(study, form.design, "take_pages_back" in request.POST)
            except UserError as error:
                form.add_error(None, str(error))
                asks_about_held_pages = isinstance(error, PagesHeld)
            else:
                messages.success(request, "Saved." if saved else "Nothing had changed.")
                return redirect("study", name=study.name)
    context = {
        "study": study,
        "form": form,
        "asks_about_held_pages": asks_about_held_pages,
        "columns": VoteColumns(prefix=None, auto_id="column_%s"),
    }
    return render(request, "console/settings.html", context)


@page_of(Study, see=Role.COLLABORATOR)
def study_file(request: HttpRequest, study: Study) -> HttpResponse:
    """It holds the answers to the checks, so it is not for viewers."""
    return attachment(write_study_file(study).encode(), f"{study.name}.toml")


@csrf_exempt  # It stores nothing, and a worker's forms have no token.
@page_of(Study, change=Role.VIEWER)
def preview(request: HttpRequest, study: Study) -> HttpResponse:
    """The worker's own pages. The field that would name an assignment counts the pages."""
    form = request.POST
    shared: dict[str, Any] = {"preview_of": study.name}
    if not form or "consent" in form:
        return show("consent" if study.consent and not form else "instructions", study, **shared)
    done = form.get("assignment", "")
    number = int(done) + 1 if done.isdecimal() and len(done) < 10 else 0
    if number >= study.page_count:
        return show("end", study, state="open", done=number, **shared)
    return show(
        "task",
        study,
        assignment=number,
        done=number,
        total=study.page_count,
        **shared,
        **display.sample_page(study, number),
    )
