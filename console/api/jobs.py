from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema

from console.access import jobs_of, own_job
from console.api.paging import Paging, Results, page_of_rows
from jobs.queueing import cancel

router = Router(tags=["jobs"])


class JobOut(Schema):
    id: int
    title: str
    state: str
    progress: float
    step: str
    result: dict[str, Any] | None
    error: str


@router.get("/jobs", response=Results[JobOut])
def list_jobs(request: HttpRequest, paging: Query[Paging]) -> Any:
    return page_of_rows(request, jobs_of(request.user), paging, *list(JobOut.model_fields)[1:], id="pk")


@router.get("/jobs/{number}", response=JobOut)
def get_job(request: HttpRequest, number: int) -> Any:
    return get_object_or_404(jobs_of(request.user), id=number)


@router.post("/jobs/{number}/cancel", response=JobOut)
def cancel_job(request: HttpRequest, number: int) -> Any:
    cancel(own_job(request.user, number))
    return get_job(request, number)
