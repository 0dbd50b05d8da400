"""The Release page: what is left to do, and a button for the zip."""

import re
import tempfile
from pathlib import Path
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation.models import Study
from annotation.studies.sharing import Role
from console.access import page_of
from console.forms.release import ReleaseForm
from console.releases import is_small, start_release, write_zip
from errors import UserError
from reports.release.archives import archive_path
from reports.release.caveats import caveats_of
from reports.release.choices import settled
from reports.summaries import stored


@page_of(Study, see=Role.COLLABORATOR)
def page(request: HttpRequest, study: Study) -> HttpResponseBase:
    form = ReleaseForm(study, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _release(study, form)
        except UserError as error:
            form.add_error(None, str(error))
    elif not form.is_bound and "file" in request.GET:
        if not (archive := _archive(study, request.GET["file"])):
            raise UserError("That zip is no longer kept: make the release again.")
        return _zip_file(study, archive.open("rb"))
    return _shown(request, study, form)


def _release(study: Study, form: ReleaseForm) -> HttpResponseBase:
    choices = settled(study, form.choices())
    if not is_small(study):
        return redirect("job", number=start_release(study, choices).id)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_zip(study, choices, file)
    file.seek(0)
    return _zip_file(study, file)


def _shown(request: HttpRequest, study: Study, form: ReleaseForm) -> HttpResponse:
    report, job = stored(study, "report")
    # While a job remakes a large study's figures, the stored ones may lack a tie.
    counts, token = {} if job else report["final_labels"], request.GET.get("ready", "")
    caveats = [
        each._replace(fact=re.sub(r"`(\w+)`", r"“\1”", each.fact)) for each in caveats_of(study, counts)
    ]
    final = study.rounds.filter(in_final_labels=True).values("number")
    context = {
        "study": study,
        "form": form,
        "has_votes": study.all_votes.filter(round__in=final, status="counted").exists(),
        "is_counted": bool(counts),
        "to_do": [each for each in caveats if each.remedy],
        "to_know": [each.fact for each in caveats if not each.remedy],
        "token": token,
        "is_ready": bool(_archive(study, token)),
    }
    return render(request, "console/release.html", context, status=400 if form.errors else 200)


def _archive(study: Study, token: str) -> Path | None:
    found = archive_path(study.id, token) if re.fullmatch(r"[0-9a-f]{32}", token) else None
    return found if found and found.is_file() else None


def _zip_file(study: Study, file: Any) -> FileResponse:
    return FileResponse(file, as_attachment=True, filename=f"{study.name}.zip")
