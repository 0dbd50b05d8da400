"""What every Reddit format is read into: posts with the field names of a dump."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from pairs.reddit.corpus import MAX_SECONDS

LONGEST_ID = 7
# pandas saves a column of whole numbers as 12.0 if any of its cells is empty.
NUMBER = re.compile(r"([0-9]{1,15})(?:\.0)?")
POST = pl.Schema(
    {
        "id": pl.String,
        "created_utc": pl.Float64,
        "author": pl.String,
        "subreddit": pl.String,
        "title": pl.String,
        "selftext": pl.String,
        "num_comments": pl.Int64,
        "link_id": pl.String,
        "parent_id": pl.String,
        "body": pl.String,
        "is_submitter": pl.Boolean,
        "edited": pl.Boolean,
        "distinguished": pl.String,
        "permalink": pl.String,
    }
)


class Post(msgspec.Struct, gc=False):
    """Once made, its `id` is bare, and a comment's `link_id` and `parent_id` have their prefixes."""

    id: str
    created_utc: float
    author: str | None = None
    subreddit: str | None = None
    # A submission has these,
    title: str | None = None
    selftext: str | None = None
    num_comments: int | None = None
    # and a comment has these.
    link_id: str | None = None
    parent_id: str | int | None = None
    body: str | None = None
    is_submitter: bool | None = None
    edited: bool | float | None = None
    distinguished: str | None = None
    permalink: str | None = None

    def __post_init__(self) -> None:
        if not abs(self.created_utc) < MAX_SECONDS:
            raise ValueError("created_utc is not in seconds since 1970")
        if not (self.parent_id if self.link_id else self.title is not None):
            raise ValueError("it has neither a title nor a link_id and a parent_id")
        if not abs(self.num_comments or 0) < 2**31:
            raise ValueError("num_comments is too large")
        self.id = self.id.removeprefix("t1_").removeprefix("t3_")
        self.edited = bool(self.edited)
        if not self.link_id:
            self.link_id = self.parent_id = None
            return
        thread = self.link_id.removeprefix("t3_")
        self.link_id, self.parent_id = f"t3_{thread}", prefixed_parent(self.parent_id or "", thread)


def prefixed_parent(parent: str | int, thread: str) -> str:
    """A parent's id with its prefix. Some extracts give the number that the base 36 id stands for.

    As text, a few digits could be an id too. They are a number if they are too many for one, or are the thread's.
    """
    if isinstance(parent, int):
        parent = np.base_repr(parent, 36).lower()
    elif parent.startswith(("t1_", "t3_")):
        return parent
    elif parent != thread and (number := NUMBER.fullmatch(parent)):
        key = np.base_repr(int(number[1]), 36).lower()
        if len(parent) > LONGEST_ID or key == thread:
            parent = key
    return f"t3_{parent}" if parent == thread else f"t1_{parent}"


class Batch(NamedTuple):
    posts: pl.DataFrame
    # (prefixed id of the parent, id) of each comment that a `more` stub stands for.
    unfetched: Sequence[tuple[str, str]] = ()
    # The threads that came as whole trees, in which every gap has its stub.
    trees: Sequence[str] = ()


def post_frame(posts: Sequence[Post]) -> pl.DataFrame:
    return pl.DataFrame({name: [getattr(post, name) for post in posts] for name in POST}, schema=POST)
