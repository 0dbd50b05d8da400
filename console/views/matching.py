"""Matching a question's known labels to its options."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from annotation.models import Study
from annotation.sql import read_integer
from annotation.studies.matching import round_asking
from annotation.studies.sharing import Role
from console.access import page_of
from reports.figures.matches import AS_WRONG, Label, labels_of, rest_as_no_label

# By button, whether the column is then left out.
IGNORES = {"ignore": True, "use": False}


@page_of(Study, see=Role.COLLABORATOR)
def match_page(request: HttpRequest, study: Study) -> HttpResponse:
    """It lists the labels of a column that viewers do not get, so it is not for them."""
    from operations.matching import save_matches

    sent = request.POST or request.GET
    # The report names a pool by all its rounds, and has the questions of the last.
    study = round_asking(study, sent.get("question"), read_integer(sent.get("round", "").split(",")[-1]))
    if request.method != "POST":
        # Without a key, it is the first question that has known labels.
        first = next((q for q in study.task.questions if q.reference), study.task.questions[0])
        question = study.task.question(request.GET.get("question") or first.key)
        return render(request, "report/match_page.html", {"study": study, "question": question})
    form = request.POST
    question, ignore = study.task.question(form.get("question")), IGNORES.get(form.get("do", ""))
    chosen = _chosen(form, labels_of(study, question)) if ignore is None else []
    saved = save_matches(study, question.key, chosen, ignore, form.get("seen"))
    messages.success(request, "Saved." if saved else "Nothing had changed.")
    return redirect("report", name=study.name)


def _chosen(form: QueryDict, labels: list[Label]) -> list[tuple[Label, str | None]]:
    """Each row that the form changes, with its new match."""
    sent = [(row, _choice(form.get(row.field, ""))) for row in labels if row.field in form]
    chosen = [(row, choice) for row, choice in sent if choice != row.match]
    if form.get("do") == "rest":
        chosen += rest_as_no_label(labels, (row for row, _ in chosen))
    return chosen


def _choice(sent: str) -> str | None:
    """A menu sends `=` before an option, `wrong` for a wrong answer, and nothing for no match."""
    if sent == "wrong":
        return AS_WRONG
    return sent[1:] if sent else None
