"""Replies from the API of Pushshift and its successors: a dump's posts inside `{"data": [...]}`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from errors import UserError
from pairs.reddit.api import documents, mended
from pairs.reddit.posts import Batch, Post, post_frame


class Page(msgspec.Struct):
    data: list[dict[str, Any]]


def read_pushshift(path: Path, reading: Callable[[int], None], notes: list[str]) -> Iterator[Batch]:
    """The posts of one page, or of several that follow each other or stand in an array."""
    posts: list[Post] = []
    for document in documents(path):
        try:
            pages = msgspec.convert(document if isinstance(document, list) else [document], list[Page])
        except msgspec.ValidationError as error:
            raise UserError(f"{path.name} holds something other than pages of posts ({error}).") from None
        posts += (_post(path, fields) for page in pages for fields in page.data)
    yield Batch(post_frame(posts))


def _post(path: Path, fields: dict[str, Any]) -> Post:
    try:
        return msgspec.convert(mended(fields), Post, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(
            f"{path.name}: the post with id {fields.get('id')} cannot be read ({error})."
        ) from None
