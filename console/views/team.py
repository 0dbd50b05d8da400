"""A study's invited people: their links, their shares and their progress."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Study
from annotation.plurals import counted
from annotation.studies.sharing import Role
from annotation.work import invitations, shares
from annotation.work.roster import roster
from annotation.work.workers import work_path
from console.access import page_of, seen_number
from console.templatetags.links import address
from console.views.downloads import attachment
from errors import UserError
from tabular.writing import Sheet, as_csv

PEOPLE_TO_A_PAGE = 50


@page_of(Study, see=Role.COLLABORATOR)
def team_page(request: HttpRequest, study: Study) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            messages.success(request, _act(request, study))
            return redirect(request.get_full_path())
        except UserError as error:
            problem = str(error)
    team = roster(study)
    context = {
        "study": study,
        "team": team,
        "people": Paginator(team.members, PEOPLE_TO_A_PAGE).get_page(request.GET.get("page")),
        "able": [member.worker for member in team.members if not member.is_out],
        "usual_team": shares.USUAL_TEAM,
        "problem": problem,
        "typed": request.POST.get("names", ""),
    }
    return render(request, "console/team.html", context)


def _act(request: HttpRequest, study: Study) -> str:
    """Do what the form asks, and say what was done."""
    form = request.POST
    if "names" in form:
        before = invitations.invited(study).count()
        named = len(invitations.invite(study, form["names"].splitlines()))
        new = invitations.invited(study).count() - before
        known = f" Already on the team: {named - new:,}." if named > new else ""
        return f"Made {counted(new, 'link')}.{known} Send each person their own."
    if form.get("handing") in ("equally", "first_come"):
        invitations.choose_handing_out(study, equally := form["handing"] == "equally")
        return "The work is shared equally." if equally else "Each page goes to whoever comes first."
    [worker] = invitations.find_members(study, [form.get("worker", "")])
    name = worker.outside_id
    match form.get("action"):
        case "revoke":
            invitations.revoke(study, [worker], seen_number(request, "seen"))
            return f"The link of {name} no longer works."
        case "renew":
            if seen_number(request, "seen") not in (None, worker.link_version):
                raise UserError(
                    f"Nothing changed: the link of {name} has been revoked again since that page."
                )
            invitations.invite(study, [name])
            return f"{name} has a new link. Send it to them."
        case "bring_back":
            invitations.bring_back(study, [worker])
            return f"{name} gets work again."
        case "move":
            taker = invitations.find_members(study, [form["to"]])[0] if form.get("to") else None
            left = invitations.move_work(study, worker, taker)
            return f"{name} gets no more work. Moved {counted(left, 'page')}."
    raise UserError("That form asks for nothing that this page can do.")


@page_of(Study, see=Role.COLLABORATOR)
def links_file(request: HttpRequest, study: Study) -> HttpResponse:
    """The links that work, for a mail merge."""
    people = invitations.invited(study).filter(revoked=False)
    rows = [(worker.outside_id, address({"request": request}, work_path(worker))) for worker in people]  # type: ignore[arg-type]
    return attachment(as_csv(Sheet(["name", "link"], rows)), f"{study.name}-links.csv")
