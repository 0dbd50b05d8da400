"""The filters' settings, with the papers' values as defaults. Each becomes a flag of its command."""

import math
from dataclasses import dataclass, field
from typing import Any

from mistakes import UserError


def setting(default: object, purpose: str) -> Any:
    return field(default=default, metadata={"help": purpose})


@dataclass(frozen=True)
class RedditSettings:
    min_first_tier: int = setting(100, "drop threads with fewer first-tier posts")
    keep_requests: bool = setting(False, "keep “AMA Request” threads")
    keep_replies: bool = setting(False, "keep questions below the first tier")
    keep_bots: bool = setting(False, "keep posts by bots, and moderators' notices")
    keep_late: bool = setting(False, "keep questions asked after the host's last post")
    keep_statements: bool = setting(False, "keep posts that do not end in a question mark")
    keep_long: bool = setting(False, "keep posts of more than one sentence")
    max_gap_minutes: float = setting(30.0, "the most time between the two questions of a pair")
    seed: int = setting(0, "settles ties between neighbours, and which question is called A")

    def __post_init__(self) -> None:
        if self.min_first_tier < 0:
            raise UserError("--min-first-tier must be 0 or more.")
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
