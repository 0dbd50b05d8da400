"""A study's ranking of systems: its settings, its downloads, and its part of the report's page."""

import json
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Study
from annotation.studies.references import reference_columns
from annotation.studies.sharing import Role, role_in
from annotation.studies.system_settings import set_systems
from annotation.validation import BadDesign
from console.access import page_of
from console.views.downloads import attachment
from errors import UserError
from reports.summaries import stored
from reports.systems.reported import analyses_in, as_json
from tabular.table import column_name

if TYPE_CHECKING:
    from agreement.systems.analysis import Analysis

# A breakdown that is not in the settings is worked out in the request, so only for up to so many votes.
BROKEN_DOWN_ON_THE_SPOT = 100_000


@page_of(Study, see=Role.COLLABORATOR)
def settings_page(request: HttpRequest, study: Study) -> HttpResponse:
    from console.forms.systems import SystemsForm

    form = SystemsForm(study, request.POST or None)
    if "stop" in request.POST or form.is_valid():
        try:
            systems = None if "stop" in request.POST else form.systems()
            saved = set_systems(study, systems, request.POST.get("seen"))
        except BadDesign as bad:
            form.add_error(None, f"{bad.problem[0].upper()}{bad.problem[1:]}.")
        else:
            messages.success(request, "Saved." if saved else "Nothing had changed.")
            return redirect("report", name=study.name)
    return render(request, "console/systems.html", {"study": study, "form": form})


@page_of(Study)
def download(request: HttpRequest, study: Study, suffix: str) -> HttpResponse:
    from reports.systems.render.documents import ranking_file

    asked = (request.GET.get(name, "") for name in ("round", "by", "question"))
    analyses = rankings_for(study, role_in(study, request.user), *asked)
    if suffix == "json":
        return attachment(json.dumps(as_json(analyses), indent=2).encode(), f"{study.name}-ranking.json")
    return attachment(ranking_file(analyses, suffix, study.title), f"{study.name}-ranking.{suffix}")


def rankings_for(study: Study, role: int, rounds: str, by: str, question: str) -> "dict[str, Analysis]":
    """The stored rankings, unless something else is asked for. It raises UserError where there is none."""
    from reports.systems.rankings import study_rankings

    is_stored = study.task.systems and not (by or question)
    if is_stored and (analyses := analyses_in(stored(study, "report", exact=True, rounds=rounds)[0])):
        return analyses
    return study_rankings(study, question, [_permitted(study, role, by)] if by else [], rounds)


def breakdown_field(request: HttpRequest, study: Study, votes: int) -> str:
    """The field that the address of the report asks to break the ranking down by, if any."""
    by = request.GET.get("by", "") if study.task.systems else ""
    if by and votes > BROKEN_DOWN_ON_THE_SPOT:
        raise UserError(
            "This study has too many votes to break down at once: tick the field in its ranking settings."
        )
    return by and _permitted(study, role_in(study, request.user), by)


def ranking_context(study: Study, role: int, round_key: str, by: str, votes: int) -> dict[str, Any]:
    """What the report's page needs besides the figures."""
    from annotation.studies.system_guessing import guessed
    from console.forms.systems import breakdown_fields

    if not (systems := study.task.systems):
        guess = guessed(study.task, study.dataset.columns.names) if role >= Role.COLLABORATOR else None
        return {"system_column": guess and next(iter(guess.names.values()))}
    query = urlencode({name: value for name, value in (("round", round_key), ("by", by)) if value})
    left_out = {*systems.by, *_withheld(study, role)}
    fields = breakdown_fields(study, systems) if votes <= BROKEN_DOWN_ON_THE_SPOT else []
    return {
        "by": by,
        "ranking_query": query and f"?{query}",
        "breakdown_fields": [name for name in fields if name not in left_out],
    }


def _permitted(study: Study, role: int, field: str) -> str:
    """The column of this name. A breakdown lists its values, so it must be one that the role may see."""
    name = column_name(field)
    if name not in study.dataset.columns.names or name in _withheld(study, role):
        raise UserError(f"The items have no field {field[:60]!r} to break the ranking down by.")
    return name


def _withheld(study: Study, role: int) -> set[str]:
    return reference_columns(study.dataset) if role < Role.COLLABORATOR else set()
