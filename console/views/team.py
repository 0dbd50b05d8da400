from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.models import Study
from annotation.studies.sharing import Role
from console.access import page_of


@page_of(Study, see=Role.COLLABORATOR)
def page(request: HttpRequest, study: Study, item: int = 0) -> HttpResponse:
    return render(request, "console/study_base.html", {"study": study})


urlpatterns = [path("team/", page, name="team")]
