"""Choosing a study to start from, building it, and changing its settings."""

from contextlib import nullcontext
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Dataset, Study
from annotation.sql import read_integer
from annotation.studies.editing import create_study, free_name, redesign, shortfall
from annotation.studies.fitting import fitted
from annotation.studies.layout import PagesHeld
from annotation.studies.locking import locked
from annotation.studies.round_changes import answers_left_behind
from annotation.studies.sharing import Role
from annotation.studies.study_file import write_study_file
from annotation.validation import BadDesign
from console.access import page_of
from console.builder.gallery import starts_for
from console.builder.previewing import ITEMS_PREVIEWED, earlier_design, preview
from console.builder.showing import outline_context
from console.forms.design import ACTION, DesignForm
from console.forms.settings import SettingsForm
from console.views.downloads import attachment
from errors import UserError

STEPS = {"previous item": -1, "next item": 1}


@page_of(Dataset, see=Role.COLLABORATOR)
def design_page(request: HttpRequest, dataset: Dataset, task: str = "") -> HttpResponse:
    starts = starts_for(dataset, with_labels=ACTION not in request.POST)
    if not task:
        return render(request, "console/tasks.html", {"dataset": dataset, "starts": starts, "step": 2})
    if task not in starts:
        raise Http404
    start = starts[task]
    form = DesignForm(
        request.POST or None, request.FILES or None, start.design, dataset, free_name(dataset.name)
    )
    if form.is_valid() and form.is_saving and form.design:
        try:
            study = create_study(form.cleaned_data["name"], dataset, form.design, draft=True)
        except UserError as error:
            form.refuse(error)
        else:
            for note in shortfall(study, form.design):
                messages.info(request, note)
            return redirect("study", name=study.name)
    context = {"dataset": dataset, "task": start.title, "step": 3}
    return render(request, "console/design.html", context | builder_context(request, form))


@page_of(Study, see=Role.COLLABORATOR)
def settings_page(request: HttpRequest, study: Study) -> HttpResponse:
    asks_about_held_pages = False
    with locked(study.id) if request.POST and ACTION not in request.POST else nullcontext(study) as study:
        form = SettingsForm(request.POST or None, request.FILES or None, study)
        if form.is_valid() and form.is_saving and form.design:
            try:
                left_behind = (
                    answers_left_behind(study, form.previewed or form.design) if study.round > 1 else []
                )
                saved = form.edited() and redesign(study, form.design, "take_pages_back" in request.POST)
            except UserError as error:
                form.refuse(error)
                asks_about_held_pages = isinstance(error, PagesHeld)
            else:
                messages.success(request, "Saved." if saved else "Nothing had changed.")
                for note in left_behind:
                    messages.warning(request, note)
                return redirect("study", name=study.name)
    context = {"study": study, "asks_about_held_pages": asks_about_held_pages}
    return render(request, "console/settings.html", context | builder_context(request, form))


@page_of(Study, see=Role.COLLABORATOR)
def study_file(request: HttpRequest, study: Study) -> HttpResponse:
    """It holds the answers to the checks, so it is not for viewers."""
    return attachment(write_study_file(study).encode(), f"{study.name}.toml")


def builder_context(request: HttpRequest, form: DesignForm) -> dict[str, Any]:
    """The context of templates/console/builder/form.html, with the last design that could be previewed."""
    sent, dataset = request.POST, form.dataset
    design = form.previewed or earlier_design(sent.get("previewed", ""), dataset)
    if not (design or form.is_bound):
        try:
            design = fitted(form.start, dataset, ITEMS_PREVIEWED)
        except BadDesign as bad:
            form.fault = f"{form.outline.blame(bad, unfold=True) or bad.field}: {bad.problem}."
    number = (read_integer(sent.get("item", "")) or 1) + STEPS.get(sent.get(ACTION, ""), 0)
    if form.check_upload:
        form.check_upload.task = design
        form.check_upload.look()
    return {
        "form": form,
        "parts": outline_context(form.outline, dataset, form.editable),
        "focus": form.outline.focus,
        "preview": design and preview(design, dataset, form.outline.open_part(), number),
    }
