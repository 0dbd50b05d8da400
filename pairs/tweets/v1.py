"""Twitter API v1.1: one tweet on each line."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import polars as pl

from jobs.progress import Progress
from pairs.json_lines import read_batches
from pairs.tweets.filters import TWEET


class Entities(msgspec.Struct, gc=False):
    urls: list[msgspec.Raw] | None = None
    media: list[msgspec.Raw] | None = None


class User(msgspec.Struct, gc=False):
    verified: bool | None = None


class Tweet(msgspec.Struct, gc=False):
    id_str: str | None = None
    # The numbers are a last resort: JavaScript rounds them, and leaves the strings intact.
    id: int | float | None = None
    in_reply_to_status_id_str: str | None = None
    in_reply_to_status_id: int | float | None = None
    text: str | None = None
    full_text: str | None = None
    extended_tweet: "Tweet | None" = None
    retweeted_status: "Tweet | None" = None
    quoted_status_id_str: str | None = None
    entities: Entities | None = None
    extended_entities: Entities | None = None
    lang: str | None = None
    user: User | None = None

    def __post_init__(self) -> None:
        self.id_str = exact_id(self.id_str, self.id)
        self.in_reply_to_status_id_str = exact_id(self.in_reply_to_status_id_str, self.in_reply_to_status_id)

    def whole_text(self) -> str | None:
        fuller = self.retweeted_status or self.extended_tweet
        return (fuller and fuller.whole_text()) or self.full_text or self.text

    def has_attachment(self) -> bool:
        return (
            any(each and (each.urls or each.media) for each in (self.entities, self.extended_entities))
            or bool(self.quoted_status_id_str)
            or bool(self.extended_tweet and self.extended_tweet.has_attachment())
        )


def exact_id(text: str | None, number: float | None) -> str | None:
    if text or number is None:
        return text or None
    if isinstance(number, float):
        raise ValueError(f"the id {number} has been rounded")
    return str(number)


def read_v1(paths: Sequence[Path], progress: Progress) -> pl.DataFrame:
    frames = [pl.DataFrame(schema=TWEET)]
    for batch in read_batches(paths, Tweet, progress):
        columns = {
            "id": [tweet.id_str for tweet in batch],
            "parent": [tweet.in_reply_to_status_id_str for tweet in batch],
            "text": [tweet.whole_text() for tweet in batch],
            "language": [tweet.lang for tweet in batch],
            "retweet": [tweet.retweeted_status is not None for tweet in batch],
            "attachment": [tweet.has_attachment() for tweet in batch],
            "verified": [tweet.user.verified if tweet.user else None for tweet in batch],
        }
        frames.append(pl.DataFrame(columns, schema=TWEET))
    return pl.concat(frames)
