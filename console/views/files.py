"""Images and audio, for researchers."""

import io

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase

from annotation.media.bundle import bundle_of
from annotation.media.kinds import TYPES, Unusable, ending_of
from annotation.media.serving import CACHING, SAFE_HEADERS, send_file
from annotation.models import Dataset
from console.access import page_of, staff_page
from console.uploading import kept


def dataset_file(request: HttpRequest, name: str, file: str) -> HttpResponseBase:
    """For anyone with a role in the dataset. Unlike a page it may be cached, or a preview would flicker."""
    response = _dataset_file(request, name=name, file=file)
    if response.streaming:
        response["Cache-Control"] = CACHING
        del response["Expires"]
    return response


@page_of(Dataset)
def _dataset_file(request: HttpRequest, dataset: Dataset, file: str) -> HttpResponseBase:
    return send_file(request, dataset, file)


@staff_page
def uploaded_file(request: HttpRequest, token: str, number: int) -> HttpResponseBase:
    """A file of an upload as it came, for its preview. Only whoever sent it can have it."""
    media = bundle_of(kept.files_in(kept.folder_of(request.user.pk or 0, token))).media
    if number >= len(media) or (file := media[number]).problem:
        raise Http404
    try:
        content = io.BytesIO(file.read())
    except Unusable:
        raise Http404 from None
    return FileResponse(content, content_type=TYPES[ending_of(file.name)], headers=SAFE_HEADERS)
