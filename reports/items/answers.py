"""Answers as the index holds them, which is as JSON text, and how far an item's answers lie apart."""

import re
from collections.abc import Iterable
from itertools import combinations
from typing import Any

import msgspec
import polars as pl

from annotation.questions.base import Question

# What a model's answer raises where it is no answer to the question at all.
NO_ANSWER = (AttributeError, KeyError, TypeError, ValueError)
# Stands for the answer of a worker whom a follow-up was not put to.
PASSED_BY = "null"
_ENCODER = msgspec.json.Encoder(order="sorted", enc_hook=lambda number: number.item())


def encoded(answer: Any) -> str:
    """Equal answers give equal texts."""
    return _ENCODER.encode(answer).decode()


def as_column(answers: Iterable[Any]) -> pl.Series:
    """None and NaN are null."""
    texts = pl.Series(list(map(encoded, answers)), dtype=pl.String)
    return texts.set(texts == "null", None)


def decoded(text: str | None) -> Any:
    return text and msgspec.json.decode(text)


def as_number(answer: pl.Expr) -> pl.Expr:
    """A number, or a point of a scale. Null for any other answer."""
    return answer.str.strip_chars('"').cast(pl.Float64, strict=False).fill_nan(None)


def is_measured(question: Question) -> bool:
    return question.FIGURES in ("numbers", "scales")


def is_ordered(question: Question) -> bool:
    return question.FIGURES == "rankings"


def sort_key(question: Question) -> pl.Expr:
    """What each `answer` is sorted by: numbers by size, options in the question's order, and the rest as text."""
    answer = pl.col("answer")
    if is_measured(question):
        return as_number(answer)
    if question.is_categorical():
        places = {encoded(label): place for place, label in enumerate(question.labels())}
        return answer.replace_strict(places, default=None, return_dtype=pl.UInt32)
    return answer.str.head(100).str.to_lowercase()


def disagreement(question: Question, votes: pl.DataFrame) -> pl.DataFrame:
    """By `row`, the `disagreement` among the votes' `answer`s: 0 where they agree, and at most 1."""
    overlap = _unshared(question, votes)
    if not is_measured(question):
        return overlap
    number = as_number(pl.col("answer"))
    whole = votes.select(number.max() - number.min()).item() or 1
    # A scale's tolerance is for grading. Its points are distinct labels, of which one must be chosen.
    tolerance = 0 if question.is_categorical() else getattr(question, "tolerance", 0)
    spreads = votes.group_by("row").agg(
        spread=number.max() - number.min(), are_numbers=number.is_not_null().all()
    )
    by_spread = pl.when(pl.col("spread") > tolerance + 1e-9).then(pl.col("spread") / whole).otherwise(0.0)
    return spreads.join(overlap, on="row").select(
        "row", disagreement=pl.when("are_numbers").then(by_spread).otherwise("disagreement")
    )


def _unshared(question: Question, votes: pl.DataFrame) -> pl.DataFrame:
    """The share of the answers' parts that another vote lacks. For single labels, the pairs of votes that differ."""
    distinct = votes["answer"].unique()
    parts = pl.Series([_parts(question, text) for text in distinct], dtype=pl.List(pl.String))
    counts = (
        votes.select("row", "answer", others=pl.len().over("row").cast(pl.Int64) - 1)
        .join(pl.DataFrame({"answer": distinct, "part": parts}), on="answer")
        .explode("part")
        .group_by("row", "part")
        .agg(pl.first("others"), count=pl.len().cast(pl.Int64))
    )
    count = pl.col("count")
    shared = (count * (count - 1)).sum() / (count * pl.col("others")).sum()
    return counts.group_by("row").agg(disagreement=(1 - shared).fill_nan(0))


def _parts(question: Question, text: str) -> list[str]:
    """What two answers can have in common: options, spans, the order of two things, or words."""
    answer = decoded(text)
    if isinstance(answer, str) and question.is_written():
        words = re.findall(r"\w+", answer.casefold())
        # The whole is a part too, so that the same words in another order differ.
        return [*set(words), " " + (" ".join(words) or answer)]
    if isinstance(answer, list):
        return list(set(map(encoded, combinations(answer, 2) if is_ordered(question) else answer))) or [text]
    return [text]


def differs_from(question: Question, pairs: pl.DataFrame) -> pl.Series:
    """For each `answer`, whether it would be graded wrong against its `final`. False where that is null."""

    def differs(answer: str, final: str | None) -> bool:
        try:
            return final not in (None, answer) and not question.is_right(decoded(answer), decoded(final))
        except NO_ANSWER:
            return True

    distinct = pairs.select("answer", "final").unique()
    found = distinct.with_columns(
        differs=pl.Series([differs(*pair) for pair in distinct.rows()], dtype=pl.Boolean)
    )
    both = pairs.select("answer", "final").join(
        found, on=["answer", "final"], how="left", nulls_equal=True, maintain_order="left"
    )
    return both["differs"]
