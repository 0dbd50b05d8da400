"""Bluesky: posts, feeds, threads, search results, listed records and Jetstream events."""

from collections.abc import Iterator
from typing import Any

import msgspec

from pairs.tweets.record import Post


class Feature(msgspec.Struct, gc=False):
    # Of the kinds of feature, only a link has one.
    uri: str | None = None


class Facet(msgspec.Struct, gc=False):
    features: list[Feature] = []


class Reply(msgspec.Struct, gc=False):
    """In a record these only point to posts. In a feed they are the posts."""

    root: "Node | None" = None
    parent: "Node | None" = None


class Record(msgspec.Struct, gc=False):
    text: str | None = None
    reply: Reply | None = None
    langs: list[str] | None = None
    facets: list[Facet] | None = None
    embed: dict[str, Any] | None = None


class Author(msgspec.Struct, gc=False):
    verification: dict[str, Any] | None = None


class Commit(msgspec.Struct, gc=False):
    collection: str = ""
    rkey: str = ""
    record: Record | None = None


class Node(msgspec.Struct, gc=False):
    """A post, or anything that holds posts. One that is blocked or not found has no record."""

    uri: str | None = None
    author: Author | str | None = None
    record: Record | None = None
    value: Record | None = None
    did: str | None = None
    commit: Commit | None = None
    post: "Node | None" = None
    reply: Reply | None = None
    reason: dict[str, Any] | None = None
    thread: "Node | None" = None
    parent: "Node | None" = None
    replies: "list[Node] | None" = None
    feed: "list[Node] | None" = None
    found: "list[Node] | None" = msgspec.field(default=None, name="posts")
    records: "list[Node] | None" = None

    def posts(self) -> Iterator[Post]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            listed = node.replies or node.feed or node.found or node.records or []
            inner = [each for each in (node.thread, node.parent, *listed) if each]
            waiting += inner
            if node.post or not inner:
                reposted = "repost" in str((node.reason or {}).get("$type")).lower()
                yield (node.post or node).as_post()._replace(retweet=reposted)
            if node.reply:
                yield from (
                    each.as_post().as_context() for each in (node.reply.root, node.reply.parent) if each
                )

    def as_post(self) -> Post:
        uri, record = self.uri, self.record or self.value or Record()
        if self.commit and self.commit.record and self.commit.collection == "app.bsky.feed.post":
            uri, record = f"at://{self.did}/{self.commit.collection}/{self.commit.rkey}", self.commit.record
        reply = record.reply or Reply()
        links = any(feature.uri for facet in record.facets or [] for feature in facet.features)
        verification = self.author.verification if isinstance(self.author, Author) else None
        return Post(
            id=uri,
            text=record.text,
            parent=reply.parent.uri if reply.parent else None,
            root=reply.root.uri if reply.root else None,
            language=",".join(record.langs or []) or None,
            attachment=links or bool(record.embed),
            verified=verification.get("verifiedStatus") == "valid" if verification else None,
        )
