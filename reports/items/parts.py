"""An index's frames as they are stored, and those that this process has read lately."""

import hashlib
import io
import threading
from collections import OrderedDict
from typing import NamedTuple

import polars as pl

from errors import UserError
from reports.models import ItemIndex

MOST_BYTES_HELD = 400_000_000
# By digest, so that nothing here can be out of date. The last one used stands last.
_held: OrderedDict[str, pl.DataFrame] = OrderedDict()
_lock = threading.Lock()


class Packed(NamedTuple):
    digest: str
    content: bytes


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def packed(frame: pl.DataFrame) -> Packed:
    file = io.BytesIO()
    frame.write_parquet(file, compression_level=1, statistics=False)
    return Packed(digest_of(file.getvalue()), file.getvalue())


def part_of(index: ItemIndex, name: str) -> pl.DataFrame:
    digest = index.digests[name]
    with _lock:
        if digest in _held:
            _held.move_to_end(digest)
            return _held[digest]
    content = index.parts.filter(digest=digest).values_list("content", flat=True).first()
    if content is None:
        ItemIndex.objects.filter(id=index.id, made_at=index.made_at).delete()
        raise UserError("The study's items changed while they were being read. Try again.")
    frame = pl.read_parquet(io.BytesIO(content)).rechunk()
    with _lock:
        _held[digest] = frame
        size = sum(each.estimated_size() for each in _held.values())
        while size > MOST_BYTES_HELD and len(_held) > 1:
            size -= _held.popitem(last=False)[1].estimated_size()
    return frame
