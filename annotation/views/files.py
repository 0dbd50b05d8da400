"""An image or a sound, for a worker. It takes no lock, so it holds up no vote."""

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from annotation.media.serving import send_file
from annotation.models import Worker
from annotation.work.files import file_for


@require_safe
def worker_file(request: HttpRequest, worker_id: int, assignment_id: int, key: str) -> HttpResponseBase:
    """For whoever has the address, while its worker may see the item. All refusals look alike."""
    worker = get_object_or_404(Worker.objects.select_related("study__dataset"), id=worker_id)
    if not (name := file_for(worker, assignment_id, key)):
        raise Http404
    return send_file(request, worker.study.dataset, name)
