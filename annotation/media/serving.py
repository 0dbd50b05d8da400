"""Sends a file, whole or in part, as something that cannot run and tells nothing of where it came from."""

import re
from collections.abc import Iterator
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from annotation.media.folders import folder_of
from annotation.media.kinds import TYPES
from annotation.models import Dataset

STORED_NAME = re.compile(r"[0-9a-f]{32}\.(jpg|webp|flac)")
RANGE = re.compile(r"bytes=(?:([0-9]{1,15})-([0-9]{0,15})|-([0-9]{1,15}))")
BYTES_AT_ONCE = 1 << 18
CACHING = "private, max-age=3600, no-transform"
SAFE_HEADERS = {
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
# An address always has the same content. A browser keeps parts of a file only if it has a tag.
HEADERS = SAFE_HEADERS | {"Accept-Ranges": "bytes", "Cache-Control": CACHING, "ETag": '"1"'}


def send_file(request: HttpRequest, dataset: Dataset, name: str) -> HttpResponseBase:
    """One of a dataset's files, by its stored name. The caller has checked who is asking."""
    folder, stored = folder_of(dataset), STORED_NAME.fullmatch(name)
    if not (folder and stored and (folder / name).is_file()):
        raise Http404
    size = (folder / name).stat().st_size
    asked = _range_in(request.headers.get("Range", ""), size)
    start, end = asked or (0, size)
    if start >= end:
        return HttpResponse(status=416, headers=SAFE_HEADERS | {"Content-Range": f"bytes */{size}"})
    headers = HEADERS | {"Content-Length": str(end - start)}
    if asked:
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    content = _read(folder / name, start, end) if request.method == "GET" else iter([])
    return StreamingHttpResponse(content, TYPES[stored[1]], 206 if asked else 200, headers=headers)


def _range_in(header: str, size: int) -> tuple[int, int] | None:
    """The first byte asked for, and the one after the last. None for all of them."""
    if not (found := RANGE.fullmatch(header)):
        return None
    first, last, count = found.groups()
    return (max(size - int(count), 0), size) if count else (int(first), min(int(last or size) + 1, size))


def _read(path: Path, start: int, end: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        for at in range(start, end, BYTES_AT_ONCE):
            yield file.read(min(BYTES_AT_ONCE, end - at))
