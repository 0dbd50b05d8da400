"""Pushshift and Arctic Shift dumps: one submission or comment on each line."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import polars as pl

from jobs.progress import Progress
from mistakes import UserError
from pairs.json_lines import read_batches
from pairs.reddit.corpus import MAX_SECONDS, Corpus
from pairs.reddit.threads import COMMENT, SUBMISSION, assemble


class Post(msgspec.Struct, gc=False):
    id: str
    created_utc: float
    author: str | None = None
    # A submission has these,
    title: str | None = None
    selftext: str | None = None
    # and a comment has these.
    link_id: str | None = None
    parent_id: str | None = None
    body: str | None = None
    is_submitter: bool | None = None
    distinguished: str | None = None
    permalink: str | None = None

    def __post_init__(self) -> None:
        if not abs(self.created_utc) < MAX_SECONDS:
            raise ValueError("created_utc is not in seconds since 1970")
        if self.title is None and not (self.link_id and self.parent_id):
            raise ValueError("it has neither a title nor a link_id and a parent_id")


def read_dumps(paths: Sequence[Path], progress: Progress) -> Corpus:
    submissions, comments = [pl.DataFrame(schema=SUBMISSION)], [pl.DataFrame(schema=COMMENT)]
    for batch in read_batches(paths, Post, progress):
        submissions.append(submission_frame([post for post in batch if not post.link_id]))
        comments.append(comment_frame([post for post in batch if post.link_id]))
    if not any(frame.height for frame in comments):
        raise UserError("These files hold submissions only: name the file of their comments too.")
    return assemble(pl.concat(submissions), pl.concat(comments))


def submission_frame(posts: list[Post]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "id": [post.id.removeprefix("t3_") for post in posts],
            "host": [post.author for post in posts],
            "title": [post.title for post in posts],
            "intro": [post.selftext for post in posts],
            "started_at": [post.created_utc for post in posts],
        },
        schema=SUBMISSION,
    )


def comment_frame(posts: list[Post]) -> pl.DataFrame:
    frame = pl.DataFrame(
        {
            "id": [post.id for post in posts],
            "thread": [post.link_id for post in posts],
            "parent": [post.parent_id for post in posts],
            "author": [post.author for post in posts],
            "text": [post.body for post in posts],
            "asked_at": [post.created_utc for post in posts],
            "is_submitter": [post.is_submitter for post in posts],
            "distinguished": [post.distinguished for post in posts],
            "slug": [post.permalink for post in posts],
        },
        schema=COMMENT,
    )
    parent = pl.col("parent")
    first_tier = parent.str.starts_with("t3_") | (parent == pl.col("thread").str.strip_prefix("t3_"))
    return frame.with_columns(
        id=pl.col("id").str.strip_prefix("t1_"),
        thread=pl.col("thread").str.strip_prefix("t3_"),
        parent=pl.when(~first_tier).then(parent.str.strip_prefix("t1_")),
        slug=pl.col("slug").str.extract(r"/comments/\w+/([^/]+)/"),
    )
