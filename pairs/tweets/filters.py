"""Which tweets count as question tweets. Every format goes through this one list."""

import polars as pl

from pairs.funnel import Filter
from pairs.settings import TweetSettings
from pairs.text import LINK, question_count, quotes_a_question, word_count

# Retweets and modified tweets as people typed them by hand.
TYPED_RETWEET = r'\b[RM]T:?\s*["“]?@\w'


def tweet_filters(settings: TweetSettings) -> list[Filter]:
    text, language = pl.col("text"), settings.language.strip().lower()
    return [
        Filter("No question mark", question_count(text) == 0),
        Filter(
            "Not in English" if language == "en" else f"Language is not {language}",
            ~pl.col("language").str.contains(f"(?i)(^|,){pl.escape_regex(language)}($|[,_-])"),
            "--language",
            on=language != "any",
        ),
        Filter(
            f"Fewer than {settings.min_words} words",
            word_count(text) < settings.min_words,
            "--min-words",
            on=settings.min_words > 0,
        ),
        Filter(
            "Retweet or quoted question",
            pl.col("retweet") | text.str.contains(TYPED_RETWEET) | quotes_a_question(text),
            "--keep-retweets",
            on=not settings.keep_retweets,
        ),
        Filter(
            "Has a link or media",
            pl.col("attachment") | text.str.contains(LINK),
            "--keep-links",
            on=not settings.keep_links,
        ),
        Filter(
            "More than one question",
            question_count(text) > 1,
            "--keep-multiple-questions",
            on=not settings.keep_multiple_questions,
        ),
        Filter(
            "From a verified account", pl.col("verified"), "--keep-verified", on=not settings.keep_verified
        ),
        Filter(
            "Not a reply",
            pl.col("parent").is_null(),
            "--keep-without-prior",
            on=not settings.keep_without_prior,
        ),
        Filter(
            "Prior tweet is not in the files",
            pl.col("parent").is_not_null() & pl.col("prior").is_null(),
            "--keep-without-prior",
            on=not settings.keep_without_prior,
        ),
        Filter(
            "Prior tweet does not start the thread",
            pl.col("grandparent").is_not_null(),
            "--keep-deep-replies",
            on=not settings.keep_deep_replies,
        ),
    ]
