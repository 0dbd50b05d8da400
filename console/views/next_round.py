"""The page that begins a study's next round: which items, and the builder for whatever else is to change."""

import hashlib
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from annotation.models import Round, Study
from annotation.plurals import counted
from annotation.studies.design import Design, design_of
from annotation.studies.editing import shortfall
from annotation.studies.fitting import fitted
from annotation.studies.round_changes import UnfitChecks, answers_left_behind, without_unfit_checks
from annotation.studies.rounds import require_room_for_another
from annotation.studies.sharing import Role
from console.access import page_of, seen_number
from console.forms.next_round import NextRoundForm
from console.views.designing import builder_context
from errors import UserError
from operations.rounds import consequences, items_again, next_round
from reports.figures.plan import plan_of
from reports.items.filtering import chosen_ids

Draw = Round.Draw
OFFERED = {
    Draw.FRESH: "Fresh items",
    Draw.SAME: "The same again",
    Draw.DISPUTED: "The disputed",
    Draw.ALL: "All the rest",
}


@page_of(Study, see=Role.COLLABORATOR)
def next_round_page(request: HttpRequest, study: Study) -> HttpResponse:
    """The builder posts to the bare path, so the form carries what the address said."""
    try:
        require_room_for_another(study, seen_number(request, "after"))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("rounds", name=study.name)
    address = QueryDict(request.POST.get("address", "")) if request.POST else request.GET
    draw, filters = address.get("draw", Draw.FRESH), address.copy()
    if draw not in Draw.values:
        raise Http404
    filters.pop("draw", None)
    form = NextRoundForm(request.POST or None, request.FILES or None, study, draw)
    context: dict[str, Any] = {"study": study, "draw": draw, "offered": OFFERED, "number": study.round + 1}
    context |= {"address": address.urlencode(), "filters": filters.urlencode()}
    if form.is_bound and not form.is_saving:
        # A preview comes with every pause in typing, so it looks no item up.
        context |= {name: request.POST.get(name, "") for name in ("choice", "heeded")}
        context["count"] = seen_number(request, "count")
    else:
        role = request.role  # type: ignore[attr-defined]
        among = chosen_ids(study, filters, role) if draw == Draw.CHOSEN else items_again(study, draw)
        context |= {
            "choice": _digest(among and sorted(among)),
            "count": None if among is None else len(among),
        }
        context["consequences"] = consequences(study, among)
        if form.is_valid() and form.design and (begun := _begin(request, form, form.design, among, context)):
            return begun
    form.is_valid()
    return render(request, "console/next_round.html", context | builder_context(request, form))


def _begin(
    request: HttpRequest,
    form: NextRoundForm,
    design: Design,
    among: list[int] | None,
    context: dict[str, Any],
) -> HttpResponse | None:
    """Begin the round. Otherwise the form says why not, or the context has what the researcher must see first."""
    study, sent = form.study, request.POST
    try:
        if sent.get("choice") != context["choice"]:
            raise UserError("The items have changed since you opened this page. Look again, and then begin.")
        design = fitted(design, study.dataset)
        warnings = answers_left_behind(study, design)
        if warnings and sent.get("heeded") != _digest(warnings):
            context |= {"warnings": warnings, "heeded": _digest(warnings)}
            form.add_error(None, "See what the changed questions mean for the earlier votes, and then begin.")
            return None
        if "drop_checks" in sent:
            design = without_unfit_checks(study.dataset, design)
        study = next_round(study, design, among, context["draw"], study.round, paused="paused" in sent)
    except UserError as error:
        form.refuse(error)
        context |= {"heeded": sent.get("heeded", ""), "has_unfit_checks": isinstance(error, UnfitChecks)}
        return None
    messages.success(
        request, f"Round {study.round} is {study.state}, with {counted(study.item_count, 'item')}."
    )
    for note in shortfall(study, design_of(study)):
        messages.info(request, note)
    # Disputed or chosen items are not balanced, as a plan assumes.
    if context["draw"] in (Draw.FRESH, Draw.ALL) and (plan := plan_of(study)):
        messages.info(request, plan.sentence())
    return redirect("study", name=study.name)


def _digest(shown: object) -> str:
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]
