"""Reads a study into the frames of its index. An item's `row` is its place among the ids, in order.

items           `id`, the `round` that its votes are from, and their number, `votes`
written         `text`, all its written answers in small letters
verdicts NAME   for each item: the answer of the `crowd`, its `outcome`, the `disagreement`, and the votes' `round`
tallies NAME    for each item: the number of its `answers`, and the `tally` of the commonest
disputes NAME   `row`, `id` and `is_tie`, in the order of the queue
votes NAME      for each counted answer, in the order of the items: `row`, `who`, `answer` and its `rank`
others NAME     the same for each `kind` of other rater, with whether it `differs` from the crowd's
raters NAME     the `kind` and the `who` of each of those, and a model's `name`
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import polars as pl

from annotation.adjudication.final import crowd_answers
from annotation.adjudication.outcomes import ADJUDICATED, AGREED, DISCARDED, NO_VOTES, NOT_ASKED, TIE
from annotation.adjudication.sources import Source
from annotation.models import Study, Vote
from annotation.studies.frames import Answers, counted_answers, study_item_ids
from annotation.studies.references import known_answers
from annotation.studies.scopes import of_round, systems_of
from reports.figures.predicted import predictions_of
from reports.items.answers import PASSED_BY, as_column, decoded, differs_from, disagreement, sort_key

MOST_TALLIED = 4
OUTCOMES = pl.Enum([*AGREED, ADJUDICATED, TIE, DISCARDED, NOT_ASKED, NO_VOTES])
KINDS = pl.Enum(["known", "expert", "model"])
Parts = Iterator[tuple[str, pl.DataFrame]]


def asked_in(study: Study, sources: list[Source]) -> dict[int, int]:
    """By id and in order, each item of the sources' rounds, and the last of those rounds that has it."""
    numbers = sorted({number for source in sources for number in source.study.round_numbers})
    asked = {item_id: number for number in numbers for item_id in study_item_ids(of_round(study, number))}
    return dict(sorted(asked.items()))


def vote_parts(sources: list[Source], asked: dict[int, int]) -> Parts:
    """Every part that is made from votes. Rulings have no bearing on any."""
    ids, cast, written = pd.Index(list(asked), dtype="int64"), [], []
    for numbers, view in {source.study.round_numbers: source.study for source in sources}.items():
        answers = counted_answers(view, round="round")
        experts = Answers(view, view.votes.filter(status=Vote.Status.EXPERT))
        rounds = _by_row(ids, answers.votes["item"], round=_integers(answers.votes["round"]))
        cast.append(rounds.group_by("row").agg(pl.max("round"), votes=pl.len()))
        for source in sources:
            if source.study.round_numbers == numbers:
                parts = _question_parts(source, answers, experts, ids, cast[-1])
                yield from ((f"{kind} {source.name}", frame) for kind, frame in parts.items())
                if source.question.is_written():
                    written.append(parts["votes"])
    rows = pl.DataFrame({"id": _integers(ids), "asked": _integers(list(asked.values()))}).with_row_index(
        "row"
    )
    latest = pl.concat(cast).sort("round").group_by("row").last()
    items = _for_each(rows, latest)
    yield "items", items.select("id", pl.coalesce("round", "asked"), pl.col("votes").fill_null(0))
    if written:
        text = pl.col("answer").map_elements(lambda answer: str(decoded(answer)).lower(), pl.String)
        texts = pl.concat(written).select("row", text=text).group_by("row").agg(pl.col("text").str.join("\n"))
        yield "written", _for_each(rows, texts).select("text")


def _question_parts(
    source: Source, answers: Answers, experts: Answers, ids: pd.Index, cast: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    question, votes = source.question, _said(ids, answers.stored(source.question))
    crowd = crowd_answers(answers, question, ids)
    verdicts = pl.DataFrame(
        {
            "id": _integers(ids),
            # Written answers make no one answer together.
            "crowd": as_column([None] * len(ids) if question.is_written() else crowd[""].tolist()),
            "outcome": pl.Series(crowd["_outcome"].tolist(), dtype=OUTCOMES),
        }
    ).with_row_index("row")
    compared = votes.select("row", "answer")
    if question.when:
        passed_by = _by_row(ids, answers.votes["item"][~answers.asked(question)])
        compared = pl.concat([compared, passed_by.with_columns(answer=pl.lit(PASSED_BY))])
    for figures in (disagreement(question, compared), _tallies(votes), cast):
        verdicts = _for_each(verdicts, figures)
    verdicts = verdicts.with_columns(pl.col("disagreement", "round").fill_null(0))
    # A file often lists each system's outputs together, and the queue would then give them away.
    queued = verdicts.sort(pl.col("row").hash()) if systems_of(source.study) else verdicts
    disputes = (
        queued.with_columns(is_tie=pl.col("outcome") == TIE)
        .filter(pl.col("is_tie") | (pl.col("disagreement") > 0))
        .sort("is_tie", "disagreement", descending=True, maintain_order=True)
    )
    others, models = _others(source, experts, ids)
    finals = others.with_columns(final=verdicts["crowd"].gather(others["row"]))
    name = pl.col("who").replace_strict(dict(enumerate(models)), default=None, return_dtype=pl.String)
    raters = others.select("kind", "who").unique().sort(pl.all())
    rank = sort_key(question).rank("dense")
    return {
        "verdicts": verdicts.select(
            "crowd", "outcome", pl.col("disagreement").cast(pl.Float32), pl.col("round").cast(pl.Int16)
        ),
        "tallies": verdicts.select("answers", "tally"),
        "disputes": disputes.select("row", "id", "is_tie"),
        "votes": votes.with_columns(rank=rank).sort("row", maintain_order=True),
        "others": others.with_columns(differs_from(question, finals), rank=rank).sort(
            "row", maintain_order=True
        ),
        "raters": raters.with_columns(name=pl.when(pl.col("kind") == "model").then(name)),
    }


def _tallies(votes: pl.DataFrame) -> pl.DataFrame:
    """By row: its `answers`, and as JSON the commonest of them, each after its count."""
    counts = votes.group_by("row", "answer").len().sort("len", "answer", descending=[True, False])
    entries = counts.with_columns(entry=pl.format("[{},{}]", "len", "answer")).group_by("row")
    tallies = entries.agg(pl.col("entry").head(MOST_TALLIED), answers=pl.sum("len"))
    return tallies.select("row", "answers", tally=pl.format("[{}]", pl.col("entry").list.join(",")))


def _others(source: Source, experts: Answers, ids: pd.Index) -> tuple[pl.DataFrame, list[str]]:
    """The known answers, the experts' and the models', and the models' names."""
    study, question = source
    among, models = set(ids.tolist()), []
    known = {item_id: each.answer for item_id, each in known_answers(study, question, among).items()}
    raters = [
        (
            "known",
            pd.DataFrame(
                {"item": list(known), "worker": 0, "label": pd.Series([*known.values()], dtype=object)}
            ),
        ),
        ("expert", experts.stored(question)),
    ]
    for number, predictions in enumerate(predictions_of(study, question, among)):
        labels = predictions.answers()
        raters.append(
            ("model", pd.DataFrame({"item": labels.index, "worker": number, "label": labels.to_numpy()}))
        )
        models.append(predictions.name)
    return pl.concat(
        _said(ids, frame).with_columns(kind=pl.lit(kind, KINDS)) for kind, frame in raters
    ), models


def _said(ids: pd.Index, frame: pd.DataFrame) -> pl.DataFrame:
    answers = as_column(frame["label"].tolist())
    return _by_row(ids, frame["item"], who=_integers(frame["worker"]), answer=answers).drop_nulls()


def _by_row(ids: pd.Index, items: pd.Series, **columns: pl.Series) -> pl.DataFrame:
    """These columns, with the row of each one's item. An item that is not among the ids is left out."""
    frame = pl.DataFrame({"row": _integers(ids.get_indexer(items)), **columns})
    return frame.filter(pl.col("row") >= 0).cast({"row": pl.UInt32})


def _for_each(rows: pl.DataFrame, some: pl.DataFrame) -> pl.DataFrame:
    return rows.join(some, on="row", how="left", maintain_order="left")


def _integers(values: Any) -> pl.Series:
    return pl.Series(pd.Index(values, dtype="int64").to_numpy())
