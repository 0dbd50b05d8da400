"""Twitter API v2, as pages or as twarc2 flattens them."""

from collections.abc import Iterator
from typing import Any

import msgspec

from pairs.tweets.record import Id, Post, exact_id


class User(msgspec.Struct, gc=False):
    id: Id = None
    verified: bool | None = None


class Entities(msgspec.Struct, gc=False):
    urls: list[Any] | None = None


class Includes(msgspec.Struct, gc=False):
    users: list[User] = []
    tweets: "list[Tweet]" = []


class Tweet(msgspec.Struct, gc=False):
    """A page, a tweet, or a reference to one, which flattening fills with its target's fields."""

    data: "list[Tweet] | Tweet | None" = None
    includes: Includes | None = None
    type: str | None = None
    id: Id = None
    conversation_id: Id = None
    text: str | None = None
    note_tweet: "Tweet | None" = None
    lang: str | None = None
    author_id: Id = None
    author: User | str | None = None
    referenced_tweets: "list[Tweet] | None" = None
    entities: Entities | None = None
    attachments: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        self.id, self.conversation_id = exact_id(self.id), exact_id(self.conversation_id)

    def posts(self) -> Iterator[Post]:
        tweets = self.data if isinstance(self.data, list) else [self.data or self]
        includes = self.includes or Includes()
        users = {user.id: user for user in includes.users}
        included = {tweet.id: tweet for tweet in includes.tweets}
        for tweet in tweets:
            targets = {each.type: included.get(each.id, each) for each in tweet.referenced_tweets or []}
            post = tweet.as_post(users)
            # A retweet's own text is cut short.
            if (original := targets.get("retweeted")) and original.text:
                whole = original.as_post(users)
                post = post._replace(text=whole.text, attachment=whole.attachment)
            yield post
            yield from (target.as_post(users).as_context() for target in targets.values())

    def as_post(self, users: dict[Id, User]) -> Post:
        references = {each.type: each.id for each in self.referenced_tweets or []}
        author = users.get(self.author_id, self.author)
        whole = self.note_tweet or self
        links = any(each.entities and each.entities.urls for each in (self, whole))
        return Post(
            id=exact_id(self.id),
            text=whole.text or self.text,
            parent=exact_id(references.get("replied_to")),
            root=exact_id(self.conversation_id),
            language=self.lang,
            retweet="retweeted" in references,
            attachment=links or bool(self.attachments) or "quoted" in references,
            verified=author.verified if isinstance(author, User) else None,
        )
