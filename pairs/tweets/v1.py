"""Twitter API v1.1: tweets, and pages of search results."""

from collections.abc import Iterator
from typing import Any

import msgspec

from pairs.tweets.record import Id, Post, exact_id


class Entities(msgspec.Struct, gc=False):
    urls: list[Any] | None = None
    media: list[Any] | None = None


class User(msgspec.Struct, gc=False):
    verified: bool | None = None


class Tweet(msgspec.Struct, gc=False):
    id_str: Id = None
    # The numbers are a last resort: JavaScript rounds them, and leaves the strings intact.
    id: Id = None
    in_reply_to_status_id_str: Id = None
    in_reply_to_status_id: Id = None
    text: str | None = None
    full_text: str | None = None
    extended_tweet: "Tweet | None" = None
    retweeted_status: "Tweet | None" = None
    quoted_status: "Tweet | None" = None
    quoted_status_id_str: Id = None
    entities: Entities | None = None
    extended_entities: Entities | None = None
    lang: str | None = None
    user: User | str | None = None
    statuses: "list[Tweet] | None" = None

    def __post_init__(self) -> None:
        self.id = exact_id(self.id_str, self.id)
        self.in_reply_to_status_id = exact_id(self.in_reply_to_status_id_str, self.in_reply_to_status_id)

    def whole_text(self) -> str | None:
        fuller = self.retweeted_status or self.extended_tweet
        return (fuller and fuller.whole_text()) or self.full_text or self.text

    def has_attachment(self) -> bool:
        fuller = self.retweeted_status or self.extended_tweet
        return (
            any(each and (each.urls or each.media) for each in (self.entities, self.extended_entities))
            or bool(self.quoted_status or self.quoted_status_id_str)
            or bool(fuller and fuller.has_attachment())
        )

    def as_post(self) -> Post:
        return Post(
            id=exact_id(self.id),
            text=self.whole_text(),
            parent=exact_id(self.in_reply_to_status_id),
            language=self.lang,
            retweet=self.retweeted_status is not None,
            attachment=self.has_attachment(),
            verified=self.user.verified if isinstance(self.user, User) else None,
        )

    def posts(self) -> Iterator[Post]:
        for tweet in [self] if self.statuses is None else self.statuses:
            yield tweet.as_post()
            for inner in filter(None, (tweet.retweeted_status, tweet.quoted_status)):
                yield inner.as_post().as_context()
