"""From files to a dataset, a study, more votes or predictions. Each is previewed before anything is stored."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from annotation.media.bundle import bundle_of
from annotation.models import Dataset, Study
from annotation.studies.editing import create_study, free_name
from annotation.studies.sharing import Role, datasets_of
from console import once, uploads
from console.access import View, jobs_of, page_of, permitted, staff_page
from console.uploading import kept
from console.uploading.corpora import CorpusPreview
from console.uploading.doubts import ACTION
from console.uploading.grids import raw_file
from console.uploading.items import ItemsPreview, LabellingPreview
from console.uploading.opening import is_study_file, study_and_data
from console.uploading.outputs import OutputsPreview
from console.uploading.preview import Preview
from console.uploading.remembered import Remembered, recall, remember
from console.uploading.storing import PREDICTIONS
from console.uploading.study_file import StudyFilePreview
from console.uploading.wording import problem_of
from errors import UserError
from modeling.models import Run
from modeling.runs import find_run
from pairs.formats import importer_for
from tabular import Reading
from tabular.systems.outputs_kind import are_outputs

DATASETS_LISTED = 30
# What new files can be read as, and what files for a study can hold, by the word in the address.
READ_AS = {"items": "Items", "outputs": "Outputs", "votes": "Votes", "reddit": "Reddit", "tweets": "Tweets"}
HOLDS = {"votes": "People's votes", "predictions": "A model's predictions"}
# Votes lead straight to a report, by none of the steps that a new study takes. Outputs have their task chosen at once.
STEPS = {"votes": 0, "outputs": 2}
# In an address, it says that the files are a plain table, whatever else they look like.
PLAIN = "plain"
# What a page's script sends for a control that does not bear on the preview, and the button that forgets all.
REMEMBER, START_OVER = "remember", "start over"


def of_an_upload(view: View) -> View:
    """For a view whose address has an upload's `token`. Once its files are taken or gone, the page says so."""

    @wraps(view)
    def checked(request: HttpRequest, *subject: Study | Dataset, token: str, **more: Any) -> HttpResponseBase:
        job = uploads.job_that_took(request.user.pk or 0, _folder(request, token))
        if not job and _files(request, token):
            return view(request, *subject, token=token, **more)
        context = {"job": job} | {type(each).__name__.lower(): each for each in subject}
        return render(request, "console/uploading/gone.html", context, status=200 if job else 404)

    return checked


@staff_page
def new_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        token = _keep(request, "files")
        reader = "votes" if "votes" in request.POST else _likely_reader(_files(request, token))
        return redirect("read_as", token=token, reader=reader)
    datasets = datasets_of(request.user, Role.COLLABORATOR).only("name", "kind", "item_count", "media_folder")
    return render(request, "console/new.html", {"datasets": datasets.order_by("-id")[:DATASETS_LISTED]})


def _likely_reader(files: list[Path]) -> str:
    """It is guessed once, when the files come, since that may take a reading of them."""
    try:
        has_items = any(map(is_study_file, files)) or bundle_of(files).media
        if has_items:
            return "items"
        reader = importer_for(files).removeprefix("import_")
        return "outputs" if reader == "items" and are_outputs(files) else reader
    except UserError:
        # The preview says what is wrong.
        return "items"


@staff_page
@of_an_upload
def read_page(request: HttpRequest, token: str, reader: str) -> HttpResponse:
    from console.uploading.votes import VotesPreview

    files = _files(request, token)
    if len(files) == 1 and is_study_file(files[0]):
        return _from_study_file(request, files[0])
    if any(map(is_study_file, files)):
        return _previewed(request, token, StudyFilePreview, {})
    kinds: dict[str, Callable[[list[Path], QueryDict], Preview]] = {
        "items": partial(ItemsPreview, is_plain=PLAIN in request.GET),
        "outputs": OutputsPreview,
        "votes": VotesPreview,
        "reddit": partial(CorpusPreview, importer="import_reddit"),
        "tweets": partial(CorpusPreview, importer="import_tweets"),
    }
    if reader not in kinds:
        raise Http404
    context = {"step": STEPS.get(reader, 1), "kinds": READ_AS.items(), "kind": reader}
    return _previewed(request, token, kinds[reader], context)


def _from_study_file(request: HttpRequest, file: Path) -> HttpResponse:
    try:
        source, _ = study_and_data([file])
    except UserError as error:
        return render(request, "console/new.html", {"problem": problem_of(error)})
    if request.method != "POST":
        datasets = (
            datasets_of(request.user, Role.COLLABORATOR).order_by("name").values_list("name", flat=True)
        )
        return render(request, "console/from_file.html", {"source": source, "datasets": datasets})
    dataset, _role = permitted(Dataset, request.POST.get("dataset", ""), request.user, Role.COLLABORATOR)
    try:
        source.check_against(dataset)
    except UserError as error:
        raise UserError(problem_of(error)) from None
    name = free_name(slugify(file.stem)[:60] or "study")
    return redirect("study", name=create_study(name, dataset, source.design, draft=True).name)


@page_of(Study, see=Role.COLLABORATOR)
def add_file(request: HttpRequest, study: Study) -> HttpResponse:
    """Choose files of more votes for a study, or of a model's predictions."""
    if request.method != "POST":
        return render(request, "console/add_file.html", {"study": study})
    if (holds := request.POST.get("holds")) not in HOLDS:
        raise UserError("Say whether the files hold people's votes or a model's predictions.")
    return redirect("read_for_study", name=study.name, token=_keep(request, "files"), holds=holds)


@page_of(Study, see=Role.COLLABORATOR)
@of_an_upload
def read_for_study(request: HttpRequest, study: Study, token: str, holds: str) -> HttpResponse:
    from console.uploading.predictions import PredictionsPreview
    from console.uploading.votes import VotesPreview

    if holds not in HOLDS:
        raise Http404
    kind = VotesPreview if holds == "votes" else PredictionsPreview
    context = {"study": study, "kinds": HOLDS.items(), "kind": holds}
    return _previewed(request, token, partial(kind, study=study), context)


@page_of(Dataset)
@require_POST
def predict(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    """Take a file for one of the dataset's models to label."""
    if not request.POST.get("run"):
        raise UserError("Train a model first, to label a file with.")
    run = _run_of(dataset, request.POST["run"])
    token = kept.keep(request.user.pk or 0, request.FILES.getlist("file")[:1])
    return redirect("read_to_label", name=dataset.name, token=token, number=run.id)


@page_of(Dataset, see=Role.COLLABORATOR)
@of_an_upload
def read_to_label(request: HttpRequest, dataset: Dataset, token: str, number: int) -> HttpResponse:
    run, is_plain = _run_of(dataset, str(number)), PLAIN in request.GET
    return _previewed(request, token, partial(LabellingPreview, run=run, is_plain=is_plain), {})


@staff_page
@of_an_upload
def raw_rows(request: HttpRequest, token: str) -> HttpResponse:
    """The first rows of a workbook that is too large for its preview to open a second time."""
    said, about = Reading(sheet=request.GET.get("sheet", "")), request.GET.get("about", "")
    grid = raw_file(_files(request, token), said, about, however_large=True).grid
    return render(request, "console/uploading/raw_rows.html", {"grid": grid})


@staff_page
def download(request: HttpRequest, number: int) -> HttpResponseBase:
    job = get_object_or_404(jobs_of(request.user), id=number, result__download=True)
    file = kept.folder_named(job.arguments["folder"]) / PREDICTIONS
    if not file.exists():
        raise UserError("That file was kept for two days: label yours again.")
    return FileResponse(file.open("rb"), as_attachment=True)


def _previewed(
    request: HttpRequest,
    token: str,
    kind: Callable[[list[Path], QueryDict], Preview],
    context: dict[str, Any],
) -> HttpResponse:
    """Show what was understood of an upload, or start storing it if that is what the page showed."""
    folder, here = _folder(request, token), request.get_full_path()
    if request.method != "POST":
        left = recall(folder, here)
    else:
        remember(folder, here, left := Remembered(_to_show_again(request.POST)))
    if request.POST.get(ACTION) == REMEMBER:
        return HttpResponse(status=204)
    is_as_sent = request.method == "POST" and left.sent
    preview = kind(_files(request, token), request.POST if is_as_sent else QueryDict(left.sent))
    preview.look()
    preview.doubt = preview.doubt or left.doubt
    is_submitted = request.method == "POST" and preview.is_submitted()
    if is_submitted and preview.was_seen() and preview.is_ready():
        reader, options = preview.job()
        job = uploads.start_reading(folder, reader, preview.job_title(), options, here, left.sent)
        return redirect("job", number=job.id)
    context |= {"upload": preview, "token": token, "is_unseen": is_submitted and not preview.was_seen()}
    return render(request, "console/read.html", context)


def _to_show_again(sent: QueryDict) -> str:
    """A preview's form, as a query that shows the same and stores nothing."""
    if sent.get(ACTION) == START_OVER:
        return ""
    again = sent.copy()
    for name in ("csrfmiddlewaretoken", once.FIELD):
        again.pop(name, None)
    again.setdefault(ACTION, "refresh")
    return again.urlencode()


def _keep(request: HttpRequest, field: str) -> str:
    return kept.keep(request.user.pk or 0, request.FILES.getlist(field), request.FILES.get("folder"))


def _folder(request: HttpRequest, token: str) -> Path:
    return kept.folder_of(request.user.pk or 0, token)


def _files(request: HttpRequest, token: str) -> list[Path]:
    return kept.files_in(_folder(request, token))


def _run_of(dataset: Dataset, number: str) -> Run:
    if (run := find_run(number)).dataset != dataset:
        raise Http404
    return run
