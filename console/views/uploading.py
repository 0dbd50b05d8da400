"""From files to a dataset, a study of imported votes, or a study from its file."""

from pathlib import Path
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from annotation.datasets.drafts import DatasetDraft
from annotation.models import Dataset, Study
from annotation.studies.editing import create_study, free_name
from annotation.studies.sharing import Role, datasets_of
from annotation.studies.study_file import read_study_file
from console import uploads
from console.access import jobs_of, page_of, permitted, staff_page
from console.forms.files import ColumnsForm, FiltersForm, NamedForm, VoteColumns, VotesForm
from errors import UserError
from modeling.runs import find_run
from pairs.settings import RedditSettings, TweetSettings
from tabular import read_tables
from tabular.files import read_text

ROWS_PREVIEWED, DATASETS_LISTED = 4, 30
FILTERS = {"import_reddit": ("Reddit AMAs", RedditSettings), "import_tweets": ("tweets", TweetSettings)}


@staff_page
def new_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        token = uploads.keep(request.user.pk or 0, request.FILES.getlist("files"))
        return redirect("read_as", token=token, reader="votes" if "votes" in request.POST else "items")
    return render(
        request,
        "console/new.html",
        {
            "datasets": datasets_of(request.user, Role.COLLABORATOR)
            .only("name", "kind", "item_count")
            .order_by("-id")[:DATASETS_LISTED]
        },
    )


@staff_page
def read_page(request: HttpRequest, token: str, reader: str) -> HttpResponse:
    folder = uploads.folder_of(request.user.pk or 0, token)
    if not (files := uploads.files_in(folder)):
        raise Http404
    context: dict[str, Any] = {"files": [file.name for file in files], "step": 1}
    try:
        if files[0].suffix == ".toml":
            return _from_study_file(request, files[0])
        reader, form = _form_for(request, files, reader, context)
    except UserError as error:
        return render(request, "console/new.html", {"problem": str(error)})
    if form.is_valid() and "preview" not in request.POST:
        options = form.options() | {"is_new": True} if reader == "import_votes" else form.options()
        return redirect(
            "job", number=uploads.start_reading(folder, reader, f"Read {files[0].name}", **options).id
        )
    if isinstance(form, ColumnsForm):
        shown = form if form.is_bound else ColumnsForm(form.initial, table=form.table)
        context["sample"] = _sample_of(shown.draft) if shown.is_valid() else []
    return render(request, "console/read.html", context | {"form": form})


def _sample_of(draft: DatasetDraft) -> list[dict[str, Any]]:
    """The first items, by the roles that their columns were given."""
    columns = draft.columns
    return [
        {
            "context": columns.context_of(item.fields),
            "text": columns.text_of(item.fields),
            "options": columns.options_of(item.key, item.fields),
        }
        for item in (draft.items[:2] if columns.text or columns.context else [])
    ]


def _form_for(
    request: HttpRequest, files: list[Path], reader: str, context: dict[str, Any]
) -> tuple[str, NamedForm]:
    from pairs.formats import importer_for

    posted, stem = request.POST or None, slugify(files[0].name.partition(".")[0])[:60] or "data"
    if reader == "votes":
        if len(files) > 1:
            raise UserError("Send one file of votes at a time.")
        context["what"] = "votes"
        return "import_votes", VotesForm(posted, initial={"name": free_name(stem)})
    reader, initial = importer_for(files), {"name": free_name(stem, Dataset)}
    if reader in FILTERS:
        context["what"], settings = FILTERS[reader]
        return reader, FiltersForm(posted, initial=initial, settings=settings)
    table = read_tables(files, splits=True)
    context |= {"table": table, "rows": table.rows[:ROWS_PREVIEWED], "row_count": len(table.rows)}
    return "import_items", ColumnsForm(posted, initial=initial, table=table)


def _from_study_file(request: HttpRequest, file: Path) -> HttpResponse:
    source, name = read_study_file(read_text(file), file.name), slugify(file.stem)[:60] or "study"
    if request.method != "POST":
        datasets = (
            datasets_of(request.user, Role.COLLABORATOR).order_by("name").values_list("name", flat=True)
        )
        return render(request, "console/from_file.html", {"source": source, "datasets": datasets})
    dataset, _ = permitted(Dataset, request.POST.get("dataset", ""), request.user, Role.COLLABORATOR)
    source.check_against(dataset)
    return redirect("study", name=create_study(free_name(name), dataset, source.design, draft=True).name)


@page_of(Study)
@require_POST
def add_file(request: HttpRequest, study: Study) -> HttpResponse:
    """More votes for a study, or a model's predictions."""
    columns = VoteColumns(request.POST)
    if not columns.is_valid():
        raise UserError("A column's name cannot be read.")
    folder = uploads.folder_of(
        request.user.pk or 0, uploads.keep(request.user.pk or 0, request.FILES.getlist("file")[:1])
    )
    if request.POST.get("holds") == "votes":
        reader, options = "import_votes", {"name": study.name, "is_new": False}
    else:
        reader, options = (
            "import_predictions",
            {"study": study.name, "name": request.POST.get("model", "").strip()},
        )
    options["question"] = request.POST.get("question", "")
    job = uploads.start_reading(folder, reader, f"Add a file to {study}", **options, **columns.cleaned_data)
    return redirect("job", number=job.id)


@page_of(Dataset)
@require_POST
def predict(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    """Label an uploaded file with one of the dataset's models."""
    if not request.POST.get("run"):
        raise UserError("Train a model first, to label a file with.")
    if (run := find_run(request.POST["run"])).dataset != dataset:
        raise Http404
    folder = uploads.folder_of(
        request.user.pk or 0, uploads.keep(request.user.pk or 0, request.FILES.getlist("file")[:1])
    )
    return redirect(
        "job", number=uploads.start_reading(folder, "predict", f"Label a file with {run}", run=str(run.id)).id
    )


@staff_page
def download(request: HttpRequest, number: int) -> HttpResponseBase:
    job = get_object_or_404(jobs_of(request.user), id=number, result__download=True)
    file = uploads.folder_of(0, "").with_name(job.arguments["folder"]) / uploads.PREDICTIONS
    if not file.exists():
        raise UserError("That file was kept for two days: label yours again.")
    return FileResponse(file.open("rb"), as_attachment=True)
