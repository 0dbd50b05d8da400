"""Which accounts speak for the host of each thread."""

from collections.abc import Sequence

import polars as pl

from pairs.reddit.condensing import account

MENTION = r"(?i)(?:^|[^\w])u/(?:[\w-]|\\_){3,}"
# An intro also names those whom it thanks, but they do not go about answering the questions.
ANSWERS_OF_A_COHOST = 3


def host_accounts(threads: pl.DataFrame, comments: pl.DataFrame, named: Sequence[str]) -> pl.DataFrame:
    """Rows of `thread` and `account`, with the `cohost`'s name where only the intro vouches for them."""
    given = pl.DataFrame(
        [name.rpartition(":")[::2] for name in named], {"where": pl.String, "name": pl.String}, orient="row"
    )
    certain = pl.concat(
        [
            threads.select("thread", account="host"),
            comments.select("thread", "account").filter(comments["is_submitter"]).unique(),
            threads.select("thread", "thread_key")
            .join(given, how="cross")
            .filter((pl.col("where") == "") | (pl.col("where") == pl.col("thread_key").str.to_lowercase()))
            .select("thread", account=account(pl.col("name"))),
        ]
    ).drop_nulls()
    mentioned = (
        threads.select("thread", cohost=pl.col("intro").str.extract_all(MENTION))
        .explode("cohost")
        .drop_nulls()
        .with_columns(pl.col("cohost").str.replace_all(r"^.?[uU]/|\\", "").str.to_lowercase())
        .with_columns(account=account(pl.col("cohost")))
        .unique()
        .join(certain, on=["thread", "account"], how="anti")
    )
    theirs = comments.select("thread", "account", "parent").join(mentioned, on=["thread", "account"])
    cohosts = (
        theirs.filter(pl.col("parent").is_in(comments["id"].filter(comments["first_tier"]).implode()))
        .group_by("thread", "account", "cohost")
        .agg(answers=pl.col("parent").n_unique())
        .filter(pl.col("answers") >= ANSWERS_OF_A_COHOST)
        .drop("answers")
    )
    return pl.concat([certain.unique(), cohosts], how="diagonal")
