"""Applies filters to a frame of posts, and counts what each removed."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from annotation.datasets.drafts import FunnelStep

EXAMPLE_LENGTH = 160


class Filter(NamedTuple):
    step: str
    removes: pl.Expr
    # The flag that loosens it, if any does.
    option: str = ""
    on: bool = True
    # The column from which its examples are taken.
    shows: str = "text"
    # Worth skipping for posts whose fate and place in the funnel are settled.
    slow: bool = False


def judged(posts: pl.DataFrame, filters: Sequence[Filter]) -> pl.DataFrame:
    """Adds the verdict of each filter that these columns allow, as a column named for its step.

    A filter removes a post only on evidence: a missing value passes. Verdicts that are there already stay,
    so texts can be judged as they stream by, and dropped.
    """
    columns = set(posts.columns)
    due = [
        each
        for each in filters
        if each.on and each.step not in columns and set(each.removes.meta.root_names()) <= columns
    ]
    posts = posts.with_columns(
        each.removes.fill_null(False).alias(each.step) for each in due if not each.slow
    )
    for place, each in enumerate(filters):
        if each.slow and each.step in {other.step for other in due}:
            unsettled = posts.select(objections(posts, filters[:place]) < 2).to_series()
            rows = posts.select(set(each.removes.meta.root_names())).filter(unsettled)
            verdicts = rows.lazy().select(each.removes.fill_null(False)).collect().to_series()
            removed = pl.repeat(False, posts.height, eager=True).scatter(unsettled.arg_true(), verdicts)
            posts = posts.with_columns(removed.alias(each.step))
    return posts


def objections(posts: pl.DataFrame, filters: Sequence[Filter]) -> pl.Expr:
    """How many of the verdicts reached so far are against each post."""
    reached = [pl.col(each.step).cast(pl.UInt8) for each in filters if each.step in posts.columns]
    return pl.sum_horizontal(pl.repeat(0, pl.len(), dtype=pl.UInt8), *reached)


def apply_filters(
    posts: pl.DataFrame, filters: Sequence[Filter], unit: str
) -> tuple[pl.DataFrame, list[FunnelStep], list[str]]:
    """The posts that pass, the funnel, and the filters skipped because the posts lack their columns."""
    posts = judged(posts, filters)
    usable = [each for each in filters if each.step in posts.columns]
    one_objection = posts.select(objections(posts, usable) == 1).to_series()
    passing = pl.repeat(True, posts.height, eager=True)
    funnel = []
    for each in usable:
        removed = passing & posts[each.step]
        passing &= ~removed
        step = FunnelStep(step=each.step, unit=unit, removed=int(removed.sum()), left=int(passing.sum()))
        if each.option:
            step["option"] = each.option
            step["would_add"] = int((removed & one_objection).sum())
        if each.shows in posts.columns:
            shown = posts[each.shows]
            step["examples"] = examples(shown.filter(removed & shown.is_not_null()))
        funnel.append(step)
    kept = posts.drop(each.step for each in usable).filter(passing)
    return kept, funnel, [each.step for each in filters if each.on and each.step not in posts.columns]


def examples(texts: pl.Series) -> list[str]:
    """Three texts, chosen by their content alone. Those that can be shown whole come first."""
    text = pl.col("text")
    ranked = pl.DataFrame({"text": texts}, {"text": pl.String}).filter(text != "")
    too_long = (text.str.len_bytes() > EXAMPLE_LENGTH).cast(pl.UInt64) * 2**63
    ranked = ranked.with_columns(rank=too_long + text.hash() // 2)
    chosen = ranked.filter(pl.col("rank").is_in(pl.col("rank").unique().bottom_k(3).implode()))
    found = chosen.unique("rank").sort("rank")["text"]
    return [each if len(each) <= EXAMPLE_LENGTH else each[:EXAMPLE_LENGTH] + "…" for each in found]


def added_up(funnels: Sequence[Sequence[FunnelStep]]) -> list[FunnelStep]:
    """The funnel of the whole, from those of its parts."""
    whole = []
    for steps in zip(*funnels, strict=True):
        total = steps[0].copy()
        for count in ("removed", "left", "would_add"):
            if count in total:
                total[count] = sum(step[count] for step in steps)
        if "examples" in total:
            total["examples"] = examples(pl.Series([text for step in steps for text in step["examples"]]))
        whole.append(total)
    return whole


def opening_steps(unit: str, read: int, distinct: int) -> list[FunnelStep]:
    return [
        FunnelStep(step="Read from the files", unit=unit, removed=0, left=read),
        FunnelStep(step="Repeated", unit=unit, removed=read - distinct, left=distinct),
    ]


def one_per_id(posts: pl.DataFrame, worse: pl.Expr) -> pl.DataFrame:
    """Keep the best copy of each post, chosen by content so that the order of files does not matter."""
    if posts["id"].n_unique() == posts.height:
        return posts
    repeated = posts["id"].is_duplicated()
    copies = posts.filter(repeated).sort(worse, *posts.columns, nulls_last=True)
    return pl.concat([posts.filter(~repeated), copies.unique("id", keep="first")])
