"""Matching a question's known labels to its options."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from annotation.models import Study
from annotation.studies.matching import match_labels
from annotation.studies.sharing import Role
from console.access import page_of
from reports.figures.matches import Label, labels_of, rest_as_no_label

# By button, whether the column is then left out.
IGNORES = {"ignore": True, "use": False}


@page_of(Study, see=Role.COLLABORATOR)
def match_page(request: HttpRequest, study: Study) -> HttpResponse:
    """It lists the labels of a column that viewers do not get, so it is not for them."""
    if request.method != "POST":
        # Without a key, it is the first question that has known labels.
        first = next((q for q in study.task.questions if q.reference), study.task.questions[0])
        question = study.task.question(request.GET.get("question") or first.key)
        return render(request, "report/match_page.html", {"study": study, "question": question})
    form = request.POST
    question, ignore = study.task.question(form.get("question")), IGNORES.get(form.get("do", ""))
    options = _chosen(form, labels_of(study, question)) if ignore is None else {}
    saved = match_labels(study, question.key, options, ignore, form.get("seen"))
    messages.success(request, "Saved." if saved else "Nothing had changed.")
    return redirect("report", name=study.name)


def _chosen(form: QueryDict, labels: list[Label]) -> dict[str, str | None]:
    """By label, each match that the form changes. A menu sends `=` before an option, and nothing for no match."""
    sent = [(row, form.get(row.field, "")) for row in labels if row.field in form]
    options = {row.label: option for row, text in sent if (option := text[1:] if text else None) != row.match}
    return options | rest_as_no_label(labels, options) if form.get("do") == "rest" else options
