"""Works out a release's rows."""

from collections.abc import Hashable
from typing import NamedTuple

import polars as pl
from django.db.models import Max

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.studies.scopes import final_scopes, of_round
from errors import UserError
from jobs.progress import Progress
from reports.exports.columns import Names, SystemCells
from reports.release.choices import SPLITS, Choices
from reports.release.items import Dealt, Stored, fields_of, splits_of, stored_items
from reports.release.labels import Labelled, Scopes, labels_of
from reports.release.votes import Votes, votes_of

VOTES = (
    "Each vote: its `worker`, `round` and `instructions_version`, whether it is an `expert`'s or `simulated`, "
    "and its answer under each question's key"
)


class Contents(NamedTuple):
    # By the name of each of SPLITS, its rows.
    splits: dict[str, pl.DataFrame]
    # By column, what it holds.
    meanings: dict[str, str]
    labelled: list[Labelled]
    votes: Votes
    dealt: Dealt
    # The key of the question by which the splits are stratified, if any.
    stratified_by: str
    files: set[str]

    @property
    def sizes(self) -> dict[str, int]:
        return {name: rows.height for name, rows in self.splits.items()}


def contents_of(study: Study, choices: Choices, progress: Progress) -> Contents:
    """A row for each item that has a vote or a ruling in the rounds of the final labels."""
    scopes, with_text = _scopes(study, bool(choices.text)), bool(choices.text)
    last_vote = study.all_votes.aggregate(last=Max("id"))["last"] or 0
    progress(0.05, "Reading the items")
    stored, words = stored_items(study.dataset), study.task.said
    has_spans = any(question.marked_column() for _, questions in scopes for question in questions)
    showings = {id_: Showing(item.fields, words) for id_, item in stored.items()} if has_spans else {}
    progress(0.15, "Working out the labels")
    labelled = labels_of(scopes, showings, with_text, last_vote)
    ids = pl.Series(sorted(set().union(*(each.judged for each in labelled))), dtype=pl.Int64)
    if ids.is_empty():
        raise UserError(f"There is nothing to release yet: the final labels of {study} rest on no vote.")
    rounds = [of_round(study, n) for n in sorted({n for each in labelled for n in each.counts.rounds})]
    items = [stored[id_] for id_ in ids]
    names = Names([each.columns.question for each in labelled], ["item", "thread", "simulated"])
    headings, of_votes = [each.headings(names) for each in labelled], names.own("votes")
    table, meanings, files = fields_of(rounds, items, choices, names)
    labels = [each.of_items(ids) for each in labelled]
    for each, rows, named in zip(labelled, labels, headings, strict=True):
        table = table.hstack([rows[column].alias(heading) for column, heading in named.items()])
        meanings |= {heading: each.meaning(column) for column, heading in named.items()}
        for ending, cells in _systems_chosen(study, each.columns.question, rows["final"], items).items():
            heading = names.of_answer(each.columns.question, ending, bare=False)
            table = table.with_columns(pl.Series(heading, cells, pl.String))
            meanings[heading] = (
                f"The {ending.split('_')[1]} output's system, by the final label. Null for a tie"
            )

    progress(0.35, "Gathering the votes")
    votes = votes_of(study, labelled, ids, last_vote)
    cast = ids.to_frame("id").join(votes.table, "id", "left", maintain_order="left")
    if votes.simulated:
        table = table.with_columns(cast["simulated"].fill_null(False))
        meanings["simulated"] = "Whether any of its votes is simulated, and not a person's"
    table = table.with_columns(cast["votes"].fill_null([]).alias(of_votes))
    meanings[of_votes] = VOTES

    progress(0.5, "Making the splits")
    key, strata = _strata(labelled, labels)
    dealt = splits_of(rounds, items, strata, choices)
    places = pl.Series(dealt.places)
    splits = {name: table.filter(places == place) for place, name in enumerate(SPLITS)}
    return Contents(splits, meanings, labelled, votes, dealt, key, files)


def _systems_chosen(
    study: Study, question: Question, finals: pl.Series, items: list[Stored]
) -> dict[str, list[str | None]]:
    """By ending, the chosen and the rejected system of each item, where the question compares two."""
    systems = SystemCells(study, [question])
    if not systems.compared:
        return {}
    rows = [systems.of(question, final, item.fields) for final, item in zip(finals, items, strict=True)]
    return {ending: [row[ending] for row in rows] for ending in rows[0]}


def _scopes(study: Study, with_text: bool) -> Scopes:
    """Written answers may quote or rewrite a post, so a release of ids has none."""
    if not (scopes := final_scopes(study)):
        raise UserError(
            f"There is nothing to release: every round of {study} is left out of the final labels."
        )
    kept = [(view, [q for q in questions if with_text or not q.is_written()]) for view, questions in scopes]
    if not any(questions for _, questions in kept):
        raise UserError(f"{study} has only written answers, which may quote the items: release it with text.")
    return [(view, questions) for view, questions in kept if questions]


def _strata(labelled: list[Labelled], labels: list[pl.DataFrame]) -> tuple[str, list[Hashable]]:
    """The strata of the first question that has any, among those with one label if it can be, and its key."""

    def preference(pair: tuple[Labelled, pl.DataFrame]) -> tuple[bool, bool]:
        question = pair[0].columns.question
        return bool(question.when), not question.is_categorical()

    for each, rows in sorted(zip(labelled, labels, strict=True), key=preference):
        if strata := each.columns.strata(rows["final"]):
            return each.columns.question.key, strata
    return "", [None] * labels[0].height
