"""A dataset's runs: training, comparing and trying them."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Dataset, Study
from annotation.studies.sharing import Role, datasets_of, studies_of
from console.access import jobs_of, page_of, permitted
from errors import UserError
from jobs.models import Job
from jobs.queueing import enqueue, is_served
from modeling.catalogue import split_settings
from modeling.inputs import why_not_learnable
from modeling.models import Run
from modeling.papers import fits_a_paper, start_tables
from modeling.removing import removable
from modeling.runs import (
    MAX_CALLS,
    find_run,
    job_of,
    models_for,
    runs_of,
    start_applying,
    start_rating,
    start_run,
)

RUNS_SHOWN, CURVES_SHOWN = 50, 6


@page_of(Dataset)
def models_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    runs = removable(runs_of(request.user).filter(dataset=dataset).order_by("-id")[:RUNS_SHOWN])
    others = (
        runs_of(request.user)
        .exclude(dataset=dataset)
        .filter(dataset__in=datasets_of(request.user), job__kind="train", job__state=Job.State.DONE)
    )
    studies = list(studies_of(request.user, Role.COLLABORATOR).filter(dataset=dataset).order_by("id"))
    context = {
        "dataset": dataset,
        "runs": runs,
        "busy": any(run.job and not run.job.is_finished for run in runs),
        "curves": _curves([run for run in runs if run.curve][:CURVES_SHOWN]),
        "models": models_for(dataset),
        "usual_model": "logreg" if dataset.kind == Dataset.Kind.PAIRS else "svm",
        "other_runs": others.select_related("dataset").order_by("-id")[:RUNS_SHOWN],
        "tables": jobs_of(request.user)
        .filter(kind="tables", arguments__dataset_id=dataset.id)
        .defer("result")
        .order_by("-id")[:5],
        "trained": [run for run in runs if run.has_model],
        "llm_models": settings.TURNOUT_LLM_MODELS,
        "studies": studies,
        "learnable": [
            (study, questions)
            for study in studies
            if (questions := [each for each in study.task.questions if not why_not_learnable(each)])
        ],
        "fits_a_paper": fits_a_paper(dataset),
        "llm_endpoint": settings.TURNOUT_LLM_ENDPOINT,
        "max_calls": MAX_CALLS,
    }
    return render(request, "console/models.html", context)


@page_of(Dataset)
@require_POST
def train(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = request.POST
    changes, seed = split_settings(form.get("settings", "").split(";")), whole_number(form.get("seed") or "0")
    # A setting can name a file on the server.
    if changes and not request.user.is_superuser:
        raise PermissionDenied("Only a superuser can change a model's settings here.")
    match form.get("action"):
        case "tables":
            job = start_tables(dataset, seed, changes)
        case "apply":
            source = find_run(form.get("run", ""))
            permitted(Dataset, source.dataset.name, request.user, Role.VIEWER)
            job = job_of(start_applying(source, dataset))
        case "rate":
            study, question = _question(request, dataset, form.get("study", ""))
            endpoint = settings.TURNOUT_LLM_ENDPOINT if form.get("where") == "endpoint" else ""
            calls = whole_number(form.get("max_calls", ""))
            job = job_of(start_rating(study, form.get("llm", ""), endpoint, calls, question))
        case _:
            learn = _question(request, dataset, form["learn"]) if form.get("learn") else (None, None)
            job = job_of(start_run(dataset, form.get("model", ""), seed, changes, *learn))
    return redirect("job", number=job.id)


def _question(request: HttpRequest, dataset: Dataset, chosen: str) -> tuple[Study, str]:
    """The study and the question's key in "study/key". Without a key, it means the whole study."""
    name, _, key = chosen.replace("\0", "").partition("/")
    return get_object_or_404(studies_of(request.user, Role.COLLABORATOR), dataset=dataset, name=name), key


class QuestionForm(forms.Form):
    prior = forms.CharField(
        label="What came before it", required=False, max_length=2000, widget=forms.Textarea({"rows": 2})
    )
    text = forms.CharField(label="Text", max_length=1000, widget=forms.Textarea({"rows": 2}))


@page_of(Dataset, change=Role.VIEWER)
def try_page(request: HttpRequest, dataset: Dataset, number: int | None = None) -> HttpResponse:
    """Models answer in a job, so that the web process never loads one."""
    job = (
        get_object_or_404(jobs_of(request.user), id=number, kind="explain", arguments__dataset_id=dataset.id)
        if number
        else None
    )
    form = QuestionForm(request.POST or None, initial=job.arguments if job else None)
    if form.is_valid():
        job = enqueue("explain", f"Try a question on {dataset}", dataset_id=dataset.id, **form.cleaned_data)
        return redirect("tried", name=dataset.name, number=job.id)
    context = {"dataset": dataset, "form": form, "job": job, "unserved": job and not is_served(job.queue)}
    return render(request, "console/try.html", context)


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12):
        raise UserError(f"{text!r} is not a whole number.")
    return int(text)


def _curves(runs: list[Run]) -> dict[str, Any] | None:
    """On shared axes, in a box of 100 by 100."""
    if not runs:
        return None
    seen, loss = (max(point[axis] for run in runs for point in run.curve) or 1 for axis in ("seen", "loss"))
    lines = [
        (run, " ".join(f"{100 * p['seen'] / seen:.1f},{100 - 100 * p['loss'] / loss:.1f}" for p in run.curve))
        for run in runs
    ]
    return {"seen": int(seen), "loss": loss, "lines": lines}
