"""A release's final and soft labels."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
import polars as pl

from annotation.adjudication.final import final_answers
from annotation.adjudication.outcomes import ADJUDICATED, AGREED, NO_VOTES
from annotation.models import Study, Vote
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.studies.frames import Answers, study_item_ids
from reports.exports.columns import Names
from reports.exports.final import FinalCounts, counts_of
from reports.release.answers import Written, columns_for

Scopes = list[tuple[Study, list[Question]]]
# What stands beside each question's final answer, under its key and this ending.
BESIDE = {
    "outcome": "How it came about, or why there is none",
    "votes": "How many votes answer the question",
    "round": "The round of those votes",
}
OPTIONS_LISTED = 30


class Labelled(NamedTuple):
    """One question's part of a release."""

    columns: Written
    counts: FinalCounts
    # The ids of the items that have a vote or a ruling.
    judged: set[int]
    # Its `id` is the item's. The other columns are `final`, `soft` and those of BESIDE.
    table: pl.DataFrame

    def of_items(self, ids: pl.Series) -> pl.DataFrame:
        """A row of `table` for each of these, without its id."""
        rows = ids.to_frame("id").join(self.table, "id", "left", maintain_order="left").drop("id")
        return rows.with_columns(pl.col("outcome").fill_null(NO_VOTES), pl.col("votes").fill_null(0))

    def headings(self, names: Names) -> dict[str, str]:
        """By each of its columns, the name that it has in the release."""
        endings = {name: "" if name == "final" else f"_{name}" for name in self.table.columns[1:]}
        return {name: names.of_answer(self.columns.question, end, False) for name, end in endings.items()}

    def meaning(self, column: str) -> str:
        options = self.columns.options
        in_order = ", ".join(f"`{option}`" for option in options) + ", in that order"
        soft = self.columns.SOFT.format(
            options=in_order
            if len(options) <= OPTIONS_LISTED
            else "its options, in the order under Questions"
        )
        return (BESIDE | {"final": self.columns.FINAL, "soft": soft})[column]


def labels_of(
    scopes: Scopes, items: Mapping[int, Showing], with_text: bool, last_vote: int
) -> list[Labelled]:
    """Each question's labels, by the votes up to that with this id."""
    found = []
    for view, questions in scopes:
        votes = view.votes.filter(status=Vote.Status.COUNTED, id__lte=last_vote).order_by("id")
        answers, ids = Answers(view, votes, round="round"), pd.Index(study_item_ids(view))
        found += [_labelled(answers, columns_for(question, items, with_text), ids) for question in questions]
    return found


def _labelled(answers: Answers, columns: Written, ids: pd.Index) -> Labelled:
    question = columns.question
    final, frame = final_answers(answers, question, ids), answers.stored(question)
    votes = pl.DataFrame(
        {
            "id": frame["item"].to_numpy("int64"),
            "round": frame["round"].to_numpy("int64"),
            "answer": columns.of_votes(frame["label"].tolist(), frame["item"].tolist()),
        }
    )
    # Tied ticks or spans have the part that is not tied, which a reader would take for the whole label.
    settled = final[""].astype(object).where(final["_outcome"].isin([*AGREED, ADJUDICATED]), None)
    table = pl.DataFrame(
        {"id": ids.to_numpy("int64"), "final": columns.of_final(settled.tolist(), ids.tolist())}
    )
    if (soft := columns.soft(votes.drop("round"))) is not None:
        table = table.join(soft, "id", "left", maintain_order="left")
    table = table.with_columns(
        outcome=pl.Series(final["_outcome"].tolist(), dtype=pl.String),
        votes=pl.Series(final["_votes"].to_numpy("int64")),
    ).join(votes.group_by("id").agg(pl.max("round")), "id", "left")
    judged = {*answers.votes["item"].tolist(), *ids[final["_outcome"] == ADJUDICATED].tolist()}
    return Labelled(columns, counts_of(answers.study, question, final), judged, table)
