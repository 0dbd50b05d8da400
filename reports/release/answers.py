"""Each question's answers as typed columns. A column's type follows from the question, and never from its cells."""

from collections.abc import Hashable, Mapping, Sequence
from types import NoneType
from typing import Any

import msgspec
import polars as pl

from annotation.questions.base import Question
from annotation.questions.showing import Showing

STRINGS, FLOATS = pl.List(pl.String), pl.List(pl.Float64)
SPAN: dict[str, Any] = {"start": pl.Int64, "end": pl.Int64, "label": pl.String, "text": pl.String}
CARRIED: dict[str, Any] = {
    "follow_up": pl.String,
    "chain": pl.Int64,
    "links": pl.List(pl.Struct({"to": pl.Int64, "label": pl.String})),
}
BANDS = 5


class Written:
    """Free answers, of which the final one is a list. The others are subclasses.

    `votes` has a row for each answer, with `id`, the item's, and `answer`.
    """

    FINAL = "The answers, as a list"
    SOFT = ""

    def __init__(self, question: Question, items: Mapping[int, Showing], with_text: bool) -> None:
        self.question, self.items, self.with_text = question, items, with_text
        self.options = list(question.labels())

    def of_votes(self, answers: Sequence[Any], ids: Sequence[int]) -> pl.Series:
        """Stored answers on these items, as a column."""
        return typed(answers, pl.String())

    def of_final(self, answers: Sequence[Any], ids: Sequence[int]) -> pl.Series:
        return typed(answers, STRINGS) if type(self) is Written else self.of_votes(answers, ids)

    def soft(self, votes: pl.DataFrame) -> pl.DataFrame | None:
        """By `id`, the `soft` label."""
        return None

    def strata(self, final: pl.Series) -> list[Hashable] | None:
        """What the splits should have equal shares of."""
        return None

    def _by_option(self, votes: pl.DataFrame, figure: Any) -> pl.DataFrame:
        figures = [figure(option).cast(pl.Float64).alias(str(n)) for n, option in enumerate(self.options)]
        table = votes.group_by("id").agg(figures)
        return table.select("id", soft=pl.concat_list(pl.exclude("id")))


class OneLabel(Written):
    FINAL = "The final answer"
    SOFT = "The share of the votes for each of {options}"

    def soft(self, votes: pl.DataFrame) -> pl.DataFrame | None:
        values = dict(zip(self.options, self.of_votes(self.options, []), strict=True))
        return self._by_option(votes, lambda option: (pl.col("answer") == values[option]).mean())

    def strata(self, final: pl.Series) -> list[Hashable] | None:
        return final.to_list()


class Rating(OneLabel):
    def of_votes(self, answers: Sequence[Any], ids: Sequence[int]) -> pl.Series:
        points = typed(answers, pl.String()).cast(pl.Float64)
        return points.cast(pl.Int64) if all(float(option).is_integer() for option in self.options) else points


class Amount(Written):
    FINAL = "The mean of the answers, or the adjudicator's"
    SOFT = "The answers, from the lowest"

    def of_votes(self, answers: Sequence[Any], ids: Sequence[int]) -> pl.Series:
        return typed(answers, pl.Float64())

    def soft(self, votes: pl.DataFrame) -> pl.DataFrame | None:
        return votes.group_by("id").agg(soft=pl.col("answer").sort())

    def strata(self, final: pl.Series) -> list[Hashable] | None:
        return ((final.rank("min").cast(pl.Int64) - 1) * BANDS // max(final.count(), 1)).to_list()


class Ticks(Written):
    FINAL = "The options that most ticked, or the adjudicator's"
    SOFT = "The share of the votes that tick each of {options}"

    def of_votes(self, answers: Sequence[Any], ids: Sequence[int]) -> pl.Series:
        return typed(answers, STRINGS)

    def soft(self, votes: pl.DataFrame) -> pl.DataFrame | None:
        ticked = pl.col("answer").list.contains
        return self._by_option(votes, lambda option: ticked(pl.lit(option)).mean())

    def strata(self, final: pl.Series) -> list[Hashable] | None:
        return _rarest(final)


class Order(Ticks):
    FINAL = "The order by mean rank, the best first, or the adjudicator's"
    SOFT = "The mean rank, counted from 1, of each of {options}"

    def soft(self, votes: pl.DataFrame) -> pl.DataFrame | None:
        ranks = votes.with_columns(rank=pl.int_ranges(1, pl.col("answer").list.len() + 1))
        return self._by_option(
            ranks.explode("answer", "rank"),
            lambda option: pl.col("rank").filter(pl.col("answer") == option).mean(),
        )

    def strata(self, final: pl.Series) -> list[Hashable] | None:
        return final.list.first().to_list()


class Marks(Written):
    FINAL = "The merged spans, or the adjudicator's"
    SOFT = "Each span that anyone marked, with the `share` of the votes that have exactly it"

    def of_votes(self, answers: Sequence[Any], ids: Sequence[int]) -> pl.Series:
        question, items = self.question, self.items
        [probe] = question.exported([{"start": 0, "end": 0, "label": ""}], next(iter(items.values())))[""]
        parts = {name: (SPAN | CARRIED)[name] for name in probe if self.with_text or name != "text"}
        cells = [
            question.exported(answer, items[id_])[""] if isinstance(answer, list) else None
            for answer, id_ in zip(answers, ids, strict=True)
        ]
        return typed(cells, pl.List(pl.Struct(parts)))

    def soft(self, votes: pl.DataFrame) -> pl.DataFrame | None:
        names = [name for name in SPAN if self.with_text or name != "text"]
        numbered = votes.with_row_index("vote").with_columns(votes=pl.len().over("id"))
        spans = numbered.explode("answer").drop_nulls("answer").unnest("answer")
        shares = spans.group_by("id", *names).agg(share=pl.col("vote").n_unique() / pl.col("votes").first())
        lists = shares.sort(names).group_by("id").agg(soft=pl.struct(*names, "share"))
        none = pl.lit([], lists.schema["soft"])
        return (
            votes.select("id").unique().join(lists, "id", "left").with_columns(pl.col("soft").fill_null(none))
        )

    def strata(self, final: pl.Series) -> list[Hashable] | None:
        return _rarest(final.list.eval(pl.element().struct.field("label")))


BY_FIGURES = {"scales": Rating, "numbers": Amount, "sets": Ticks, "rankings": Order, "spans": Marks}


def columns_for(question: Question, items: Mapping[int, Showing], with_text: bool) -> Written:
    usual = OneLabel if question.is_categorical() else Written
    return BY_FIGURES.get(question.FIGURES, usual)(question, items, with_text)


def typed(cells: Sequence[Any], kind: pl.DataType) -> pl.Series:
    """A column of this type, in which NaN is null. By way of JSON, which is many times faster for lists."""
    if not cells or (kind == pl.String and set(map(type, cells)) <= {str, NoneType}):
        return pl.Series(cells, dtype=kind)
    encoder = msgspec.json.Encoder(enc_hook=lambda numpy_scalar: numpy_scalar.item())
    lines = encoder.encode_lines({"cell": cell} for cell in cells)
    return pl.read_ndjson(lines, schema={"cell": kind})["cell"]


def _rarest(lists: pl.Series) -> list[Hashable]:
    """Of each list's labels, the one that the fewest have. A split is likeliest to lack that."""
    counts = dict(lists.explode().drop_nulls().alias("label").value_counts().iter_rows())
    return [
        None if labels is None else min(labels, key=lambda label: (counts[label], label), default="")
        for labels in lists.to_list()
    ]
