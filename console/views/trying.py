"""Trying a study as a worker. Nothing is stored."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from annotation.models import Study
from annotation.studies.sharing import Role
from annotation.views.base import show
from annotation.work import display
from annotation.work.surveys import AFTER, BEFORE
from console.access import page_of, seen_number


@csrf_exempt  # It stores nothing, and a worker's forms have no token.
@page_of(Study, change=Role.VIEWER)
def preview(request: HttpRequest, study: Study) -> HttpResponse:
    """The worker's own pages, in their order. The field that would name an assignment counts the pages."""
    form, task = request.POST, study.task
    page = partial(show, study=study, preview_of=study.name)
    if not form and "survey" in request.GET and task.survey_after:
        return page("survey", **display.survey_context(study, AFTER))
    if not form or "consent" in form:
        return page("consent" if study.consent and not form else "instructions")
    if "start" in form and task.survey_before:
        return page("survey", **display.survey_context(study, BEFORE))
    sent = seen_number(request, "assignment")
    done, total = 0 if sent is None else max(sent + 1, 0), study.page_count
    if form.get("survey") == AFTER or (done >= total and not task.survey_after):
        return page("end", state="open", done=True)
    if done >= total:
        return page("survey", **display.survey_context(study, AFTER))
    return page(
        "task",
        assignment=done,
        done=done,
        total=total,
        progress=task.said.say("progress", done=done, total=total),
        can_close=bool(task.survey_after),
        **display.sample_page(study, done),
    )
