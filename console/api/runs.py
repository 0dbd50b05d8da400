from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from ninja import Router, Status

from annotation.studies.sharing import datasets_of
from modeling.removing import may_remove, remove_run
from modeling.runs import runs_of

router = Router(tags=["runs"])


@router.delete("/runs/{number}", response={204: None})
def delete_run(request: HttpRequest, number: int) -> Any:
    """Removes a run, with its predictions and its stored model. One whose job is under way is refused."""
    run = runs_of(request.user).filter(dataset__in=datasets_of(request.user), id=number).first()
    if not run:
        raise Http404(f"There is no run {number}.")
    if not may_remove(run):
        raise PermissionDenied(f"You can see run {number}, but not remove it.")
    remove_run(run)
    return Status(204, None)
