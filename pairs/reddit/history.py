"""What was known of a thread at the moment when each question was asked.

Only posts from strictly earlier count, so nothing that happened later can change a question's facts.
"""

import polars as pl

from pairs.reddit.corpus import Part


def with_facts(questions: pl.DataFrame, part: Part) -> pl.DataFrame:
    """Adds `facts`, as JSON. A table of questions gives fewer than a dump, and none without times."""
    if questions["asked_at"].null_count():
        return questions.with_columns(facts=pl.lit("{}"))
    posts, now = part.posts, pl.col("asked_at")
    whole_threads = "by_host" in posts.columns
    posts = posts.select(pl.col("^(id|thread|parent|asked_at|first_tier|by_host)$"))
    posts = posts.filter(pl.col("thread").is_in(questions["thread"].unique().implode())).sort("asked_at")
    asked = posts.filter(pl.col("first_tier") & ~pl.col("by_host")) if whole_threads else posts
    first_posts = posts.group_by("thread").agg(first_at=now.min())
    moments = (
        questions.select("thread", "asked_at")
        .join(
            first_posts.join(part.threads.select("thread", "started_at"), on="thread"),
            on="thread",
            how="left",
            maintain_order="left",
        )
        .select("thread", "asked_at", opened_at=pl.min_horizontal("started_at", "first_at"))
    )
    facts = {
        "thread_age": moments["asked_at"] - moments["opened_at"],
        "questions": _before(moments, now, asked)["count"],
    }
    # A table says which questions were answered but not when, so using that would look ahead.
    if whole_threads:
        by_host = posts.filter("by_host")
        answers = (
            by_host.join(asked.select(parent="id"), on="parent", how="semi")
            .group_by("thread", "parent")
            .agg(now.min())
        )
        host = _before(moments, now, by_host)
        moments = moments.with_columns(host_at=host["latest"].fill_null(moments["opened_at"]))
        facts |= {
            "posts": _before(moments, now, posts)["count"],
            "host_posts": host["count"],
            "host_idle": moments["asked_at"] - moments["host_at"],
            "answers": _before(moments, now, answers)["count"],
            # Those that were there when the host last posted.
            "seen_questions": _before(moments, pl.col("host_at"), asked)["count"],
        }
    return questions.with_columns(facts=pl.DataFrame(facts).to_struct().struct.json_encode())


def _before(moments: pl.DataFrame, when: pl.Expr, events: pl.DataFrame) -> pl.DataFrame:
    """For each moment, the `count` of earlier events in its thread, and the time of the `latest`."""
    counted = (
        events.select("thread", latest="asked_at")
        .sort("latest")
        .with_columns(count=pl.int_range(1, pl.len() + 1).over("thread"))
    )
    return (
        moments.select("thread", at=when)
        .with_row_index()
        .sort("at")
        .join_asof(
            counted,
            left_on="at",
            right_on="latest",
            by="thread",
            allow_exact_matches=False,
            check_sortedness=False,
        )
        .sort("index")
        .select(pl.col("count").fill_null(0), "latest")
    )
