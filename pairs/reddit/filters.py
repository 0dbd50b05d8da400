"""Which posts count as questions to the host. Every format goes through this one list."""

import polars as pl

from pairs.funnel import Filter
from pairs.reddit.corpus import AMA_SUBREDDITS, GONE
from pairs.settings import RedditSettings
from pairs.text import ends_in_question_mark, has_several_sentences

REQUEST_TITLE = r"(?i)\bi?ama[\W_]*requests?\b|^\W*request\s*[\]):]"
AMA_TITLE = r"(?i)\b(?:i?amaa?|ask (?:me|us|him|her|them) (?:almost )?anything)\b|\bAUA\b"
# Not every name that ends in "bot": Talbot is a person.
BOT_NAME = r"^AutoModerator$|(?i:[_-]bot)[\d_-]*$|[a-z]B(?:ot|OT)[\d_-]*$"
BOT_SIGNATURE = r"(?i)(?-u:\b)I(?: am|['’]m) a bot[,.!]"
# The signs, from `pairs.reddit.gaps`, that the host's answer may be missing from the files.
DOUBTS = {
    "replies_unfetched": "its replies were not all fetched",
    "comments_missing": "the thread has comments missing",
    "cut_short": "the files end while the host is active",
    "reply_deleted": "a reply to it was deleted",
}


def reddit_filters(settings: RedditSettings) -> list[Filter]:
    text, host_last_at = pl.col("text"), pl.col("host_last_at")
    by_bot = (
        pl.col("author").str.contains(BOT_NAME)
        | pl.col("distinguished").is_in(["moderator", "admin"])
        | text.str.contains(BOT_SIGNATURE)
    )
    return [
        Filter(
            f"Thread has fewer than {settings.min_first_tier:,} first-tier posts",
            pl.col("first_tier_posts") < settings.min_first_tier,
            "--min-first-tier",
            on=settings.min_first_tier > 0,
            shows="title",
        ),
        Filter(
            "Thread is not an AMA",
            ~pl.col("in_ama_subreddit") & ~pl.col("title").fill_null("").str.contains(AMA_TITLE),
            "--keep-other-threads",
            on=not settings.keep_other_threads and not set(settings.subreddit) <= set(AMA_SUBREDDITS),
            shows="title",
        ),
        Filter(
            "Thread is an AMA Request",
            pl.col("title").str.contains(REQUEST_TITLE),
            "--keep-requests",
            on=not settings.keep_requests,
            shows="title",
        ),
        Filter("Thread has no comment by its host", host_last_at.is_null(), shows="title"),
        Filter("By the host", pl.col("by_host")),
        Filter(
            "Not on the first tier", ~pl.col("first_tier"), "--keep-replies", on=not settings.keep_replies
        ),
        Filter("Deleted or removed", text.fill_null("").is_in(GONE)),
        Filter("By a bot or moderator", by_bot, "--keep-bots", on=not settings.keep_bots),
        Filter(
            "After the host's last post",
            pl.col("asked_at") > host_last_at,
            "--keep-late",
            on=not settings.keep_late,
        ),
        Filter(
            "Does not end in a question mark",
            ~ends_in_question_mark(text),
            "--keep-statements",
            on=not settings.keep_statements,
        ),
        Filter(
            "More than one sentence",
            has_several_sentences(text),
            "--keep-long",
            on=not settings.keep_long,
            slow=True,
        ),
        Filter(
            "Edited, with no note of what was added",
            pl.col("edited") & ~pl.col("edit_noted"),
            "--keep-edited",
            on=not settings.keep_edited,
        ),
        *(
            Filter(
                f"Unanswered, but {sign}",
                ~pl.col("answered") & pl.col(column),
                "--keep-uncertain",
                on=not settings.keep_uncertain,
            )
            for column, sign in DOUBTS.items()
        ),
    ]
