"""How many of each question's items have a final answer, and how they came by it."""

from collections import Counter
from collections.abc import Mapping

import msgspec
import pandas as pd

from annotation.adjudication.final import final_answers, labelled_scopes
from annotation.adjudication.outcomes import ADJUDICATED, AGREED, DISCARDED, NO_VOTES, NOT_ASKED, TIE
from annotation.models import Study
from annotation.questions.base import Question
from annotation.studies.frames import Answers, counted_answers, study_item_ids


class FinalCounts(msgspec.Struct):
    """How one question's items came out. The counts from `agreed` to `no_votes` add up to `items`."""

    items: int
    # By value, the agreed or adjudicated items whose answer has it. Empty for numbers, texts and rankings.
    labels: dict[str, int]
    agreed: int
    adjudicated: int
    tied: int
    discarded: int
    # The final answer to an earlier question does not lead to this one.
    not_asked: int
    no_votes: int
    # Those of the agreed that rest on a single vote.
    one_vote: int
    rounds: list[int]


def final_counts(
    study: Study, read: Mapping[tuple[int, ...], Answers] | None = None
) -> dict[str, FinalCounts]:
    """By question key, across the rounds of the final labels. `read` has some rounds' counted votes already."""
    counts: dict[str, FinalCounts] = {}
    for view, questions in labelled_scopes(study):
        answers = (read or {}).get(view.round_numbers) or counted_answers(view)
        items = pd.Index(study_item_ids(view))
        counts |= {q.key: counts_of(view, q, final_answers(answers, q, items)) for q in questions}
    return counts


def counts_of(study: Study, question: Question, table: pd.DataFrame) -> FinalCounts:
    """The counts of a table from `final_answers`."""
    outcomes, is_agreed = Counter(table["_outcome"].tolist()), table["_outcome"].isin(AGREED)
    given = table.loc[is_agreed | (table["_outcome"] == ADJUDICATED), ""].dropna().tolist()
    if question.is_categorical():
        tally = Counter(given)
        labels = {label: tally[label] for label in question.labels()}
    else:
        labels = {label: sum(question.meets(each, [label]) for each in given) for label in question.labels()}
        labels = labels if any(labels.values()) else {}
    return FinalCounts(
        items=len(table),
        labels=labels,
        agreed=int(is_agreed.sum()),
        adjudicated=outcomes[ADJUDICATED],
        tied=outcomes[TIE],
        discarded=outcomes[DISCARDED],
        not_asked=outcomes[NOT_ASKED],
        no_votes=outcomes[NO_VOTES],
        one_vote=int((is_agreed & (table["_votes"] == 1)).sum()),
        rounds=list(study.round_numbers),
    )
