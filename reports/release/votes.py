"""The votes in a release's rows, under pseudonyms that belong to this study alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from django.utils.crypto import salted_hmac

from annotation.models import Study, Vote
from annotation.sql import plain_values
from annotation.studies.frames import Answers
from reports.exports.columns import Names
from reports.release.labels import Labelled

RELEASED = (Vote.Status.COUNTED, Vote.Status.EXPERT)


class Votes(NamedTuple):
    # By `id`, the item's: its `votes`, and whether any is `simulated`.
    table: pl.DataFrame
    total: int
    simulated: int
    # The ids of the workers who cast them.
    workers: set[int]


def release_pseudonym(study: Study, pseudonym: str) -> str:
    """The same in each release of a study. An export's pseudonym would link a person's work across studies."""
    return "a-" + salted_hmac("release", f"{study.name} {pseudonym}", algorithm="sha256").hexdigest()[:10]


def votes_of(study: Study, labelled: Sequence[Labelled], ids: pl.Series, last_vote: int) -> Votes:
    """The counted votes and the experts' on these items, from the rounds of the final labels."""
    rounds = {number for each in labelled for number in each.counts.rounds}
    cast = study.all_votes.filter(round__in=rounds, status__in=RELEASED, id__lte=last_vote)
    answers = Answers(study, cast, round="round", version="instructions_version", status="status")
    frame, names = answers.votes, Names([each.columns.question for each in labelled])
    people = pl.DataFrame(
        [
            (id_, release_pseudonym(study, pseudonym), bool(simulated))
            for id_, pseudonym, simulated in plain_values(study.workers.all(), "id", "pseudonym", "simulated")
        ],
        {"person": pl.Int64, "worker": pl.String, "simulated": pl.Boolean},
        orient="row",
    )
    about = pl.DataFrame(
        {
            "id": frame["item"].to_numpy("int64"),
            "person": frame["worker"].to_numpy("int64"),
            "round": frame["round"].to_numpy("int64"),
            "instructions_version": pl.Series(frame["version"].to_numpy(float), nan_to_null=True).cast(int),
            "expert": (frame["status"] == Vote.Status.EXPERT).to_numpy(bool),
        }
    ).join(people, "person", "left", maintain_order="left")
    fields = ["worker", "round", "instructions_version", "expert", "simulated"]
    votes = pl.DataFrame([about[name].alias(names.own(name)) for name in fields])
    votes = votes.with_columns(_answers(answers, each) for each in labelled)
    about = about.with_columns(vote=votes.to_struct()).filter(pl.col("id").is_in(ids.implode()))
    # In the order of their pseudonyms, which says nothing of who came first.
    in_order = about.sort("round", "worker")
    table = in_order.group_by("id").agg(votes="vote", simulated=pl.col("simulated").any())
    return Votes(table, about.height, int(about["simulated"].sum()), set(about["person"].unique()))


def _answers(answers: Answers, labelled: Labelled) -> pl.Series:
    """Each vote's answer to a question. It is null where the vote's round asked that in another form."""
    question, cells = labelled.columns.question, np.full(len(answers.votes), None, object)
    given = answers.stored(question)
    given = given[given["round"].isin(labelled.counts.rounds)]
    cells[given.index.to_numpy(int)] = given["label"].to_numpy(object)
    return labelled.columns.of_votes(cells.tolist(), answers.votes["item"].tolist()).alias(question.key)
