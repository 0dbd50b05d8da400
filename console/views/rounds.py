"""A study's rounds and the versions of its instructions."""

from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Study
from annotation.sql import read_integer
from annotation.studies import pooling
from annotation.studies.fixed_settings import is_under_way
from annotation.studies.instructions import edit_instructions
from annotation.studies.layout import held_pages
from annotation.studies.rounds import DRAWS, undo_round
from annotation.studies.scopes import pools
from annotation.studies.sharing import Role
from annotation.work.changes import changes_html
from console.access import page_of, seen_number
from errors import UserError
from operations.rounds import listed_rounds
from reports import summaries

# Older versions are listed without their changes, as each takes a comparison.
VERSIONS_COMPARED = 20


@page_of(Study, see=Role.COLLABORATOR)
def rounds_page(request: HttpRequest, study: Study) -> HttpResponse:
    """Its own form edits the instructions, so that a refusal keeps what was typed."""
    text, problem = study.instructions, ""
    if request.method == "POST" and "instructions" in request.POST:
        text = request.POST["instructions"].replace("\r\n", "\n")
        try:
            # A browser may trim or add a line end, which is no new version.
            if text.strip() == study.instructions.replace("\r\n", "\n").strip():
                messages.info(request, "Nothing had changed.")
            else:
                version = edit_instructions(study, text, seen_number(request, "seen"))
                messages.success(request, f"Saved as version {version}. Workers are shown what changed.")
            return redirect("rounds", name=study.name)
        except UserError as error:
            problem = f"{error} Your text is still here."
            study.refresh_from_db()
    can_undo = study.round > 1 and not is_under_way(study)
    context = {
        "study": study,
        "seen": pooling.state_of(study),
        "can_undo": can_undo,
        "held": can_undo and held_pages(study),
        "text": text,
        "problem": problem,
        "versions": _versions(study),
        **_rounds(study),
    }
    return render(request, "console/rounds.html", context)


def _rounds(study: Study) -> dict[str, Any]:
    """Each round and each pool of several, with the figures of the stored report where it has them."""
    report, job = summaries.stored(study, "report") if study.all_votes.exists() else (None, None)
    figures = {row["key"]: row for row in [*report["rounds"], *report["pools"]]} if report else {}
    pooled = [numbers for numbers in pools(study) if numbers[1:]]
    rounds = [
        {
            "round": row,
            "draw": DRAWS[row.draw],
            "is_pooled": any(row.round in numbers for numbers in pooled),
            "figures": figures.get(str(row.round)),
        }
        for row in listed_rounds(study)
    ]
    rows = [
        {"name": pooling.in_words(numbers), "figures": figures.get(",".join(map(str, numbers)))}
        for numbers in pooled
    ]
    is_all_left_out = not study.rounds.filter(in_final_labels=True).exists()
    return {"rounds": rounds, "pools": rows, "job": job, "is_all_left_out": is_all_left_out}


def _versions(study: Study) -> list[dict[str, Any]]:
    """The versions, the latest first, each with what changed from the one before."""
    versions = [*study.instructions_versions.order_by("-number"), None]
    return [
        {
            "version": version,
            "changes": earlier
            and version
            and place < VERSIONS_COMPARED
            and changes_html(earlier.text, version.text),
        }
        for place, (version, earlier) in enumerate(pairwise(versions))
    ]


@page_of(Study, see=Role.COLLABORATOR)
@require_POST
def steer(request: HttpRequest, study: Study) -> HttpResponse:
    form = request.POST
    action, _, named = form.get("action", "").partition(" ")
    number, seen = read_integer(named) or 0, form.get("seen")
    match action:
        case "pool":
            ticked = [read_integer(each) or 0 for each in form.getlist("rounds")]
            pooling.pool(study, ticked, seen)
            said = f"The report has {pooling.in_words(set(ticked))} together."
        case "apart":
            pooling.set_apart(study, number, seen)
            said = f"The report has round {number} on its own."
        case "leave-out" | "include":
            pooling.count_in_final_labels(study, number, action == "include", seen)
            said = f"Round {number} is {'in' if action == 'include' else 'left out of'} the final labels."
        case "undo":
            pooling.require_as_seen(study, seen)
            study = undo_round(study, number, "take_pages_back" in form)
            said = f"Round {number} is gone. Round {study.round} stays closed until you resume it."
        case _:
            raise UserError("There is no such action.")
    messages.success(request, said)
    return redirect("rounds", name=study.name)
