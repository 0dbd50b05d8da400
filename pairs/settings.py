"""The filters' settings, with the papers' values as defaults. Each becomes a flag of its command."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

import msgspec

from errors import UserError

Settings = TypeVar("Settings", "RedditSettings", "TweetSettings")


def settings_from(given: Mapping[str, Any], kind: type[Settings]) -> Settings:
    """An importer's settings from values that a user may have typed into a file."""
    if unknown := set(given) - {each.name for each in fields(kind)}:
        raise UserError(f"The import has no setting named {min(unknown)}.")
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise UserError(f"A setting of the import is not valid: {error}.") from None


def setting(default: object, purpose: str) -> Any:
    return field(default=default, metadata={"help": purpose})


def plain_names(names: Sequence[str]) -> tuple[str, ...]:
    """
    >>> plain_names(["r/IAmA, science", "z1c9z:/u/Ann"])
    ('iama', 'science', 'z1c9z:ann')
    """
    typed = names if isinstance(names, str) else ",".join(names)
    return tuple(sorted(set(re.sub(r"/?\b[ru]/|\bt3_(?=\w+:)", "", typed.lower()).replace(",", " ").split())))


@dataclass(frozen=True)
class RedditSettings:
    subreddit: Sequence[str] = setting(
        (), "read this subreddit, or “all”, in place of IAmA, AMA and casualiama"
    )
    host: Sequence[str] = setting((), "another account that answers for the host: NAME, or THREAD:NAME")
    min_first_tier: int = setting(100, "drop threads with fewer first-tier posts")
    keep_requests: bool = setting(False, "keep “AMA Request” threads")
    keep_other_threads: bool = setting(False, "keep other subreddits' threads whose titles do not say AMA")
    keep_replies: bool = setting(False, "keep questions below the first tier")
    keep_bots: bool = setting(False, "keep posts by bots, and moderators' notices")
    keep_late: bool = setting(False, "keep questions asked after the host's last post")
    keep_statements: bool = setting(False, "keep posts that do not end in a question mark")
    keep_long: bool = setting(False, "keep posts of more than one sentence")
    keep_edited: bool = setting(False, "keep posts that were edited with no note of what was added")
    keep_uncertain: bool = setting(False, "count a question as unanswered even if its answer may be missing")
    max_missing_percent: float = setting(
        1.0, "how far a thread may fall short of num_comments, or lack parents of replies"
    )
    max_gap_minutes: float = setting(30.0, "the most time between the two questions of a pair")
    seed: int = setting(0, "settles ties between neighbours, and which question is called A")

    def __post_init__(self) -> None:
        if self.min_first_tier < 0:
            raise UserError("--min-first-tier must be 0 or more.")
        if not 0 <= self.max_missing_percent <= 100:
            raise UserError("--max-missing-percent must be a number from 0 to 100.")
        # One spelling of each value, so that the same import is recognised however it was typed.
        for name in ("subreddit", "host"):
            object.__setattr__(self, name, plain_names(getattr(self, name)))
        for name in ("max_missing_percent", "max_gap_minutes"):
            object.__setattr__(self, name, float(getattr(self, name)))
        if not 0 <= self.max_gap_minutes < math.inf:
            raise UserError("--max-gap-minutes must be a number, 0 or more.")


@dataclass(frozen=True)
class TweetSettings:
    language: str = setting("en", "Twitter's code for the language to keep, or “any”")
    min_words: int = setting(5, "drop tweets with fewer words, not counting handles and links")
    keep_retweets: bool = setting(False, "keep retweets, and questions inside quotation marks")
    keep_links: bool = setting(False, "keep tweets with links or media")
    keep_multiple_questions: bool = setting(False, "keep tweets with more than one question")
    keep_verified: bool = setting(False, "keep tweets from verified accounts")
    keep_without_prior: bool = setting(False, "keep tweets that reply to no tweet in the files")
    keep_deep_replies: bool = setting(False, "keep replies to tweets that are replies themselves")

    def __post_init__(self) -> None:
        if self.min_words < 0:
            raise UserError("--min-words must be 0 or more.")
