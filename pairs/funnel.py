"""Applies filters to a frame of posts, and counts what each removed."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from annotation.drafts import FunnelStep


class Filter(NamedTuple):
    step: str
    removes: pl.Expr
    # The flag that loosens it, if any does.
    option: str = ""
    on: bool = True


def apply_filters(
    posts: pl.DataFrame, filters: Sequence[Filter], unit: str
) -> tuple[pl.DataFrame, list[FunnelStep], list[str]]:
    """The posts that pass, the funnel, and the filters skipped because the posts lack their columns.

    A filter removes a post only on evidence: a missing value passes.
    """
    wanted = [each for each in filters if each.on]
    usable = [each for each in wanted if set(each.removes.meta.root_names()) <= set(posts.columns)]
    verdicts = posts.select(each.removes.fill_null(False).alias(each.step) for each in usable)
    objections = verdicts.select(pl.sum_horizontal(pl.all())).to_series()
    passing = pl.repeat(True, posts.height, eager=True)
    left = posts.height
    funnel = []
    for each in usable:
        removed = int((passing & verdicts[each.step]).sum())
        passing &= ~verdicts[each.step]
        left -= removed
        step = FunnelStep(step=each.step, unit=unit, removed=removed, left=left)
        if each.option:
            step["option"] = each.option
            step["would_add"] = int((verdicts[each.step] & (objections == 1)).sum())
        funnel.append(step)
    return posts.filter(passing), funnel, [each.step for each in wanted if each.step not in verdicts.columns]


def opening_steps(unit: str, read: int, distinct: int) -> list[FunnelStep]:
    return [
        FunnelStep(step="Read from the files", unit=unit, removed=0, left=read),
        FunnelStep(step="Repeated", unit=unit, removed=read - distinct, left=distinct),
    ]


def one_per_id(posts: pl.DataFrame, worse: pl.Expr) -> pl.DataFrame:
    """Keep the best copy of each post, chosen by content so that the order of files does not matter."""
    repeated = posts["id"].is_duplicated()
    copies = posts.filter(repeated).sort(worse, *posts.columns, nulls_last=True)
    return pl.concat([posts.filter(~repeated), copies.unique("id", keep="first")])
