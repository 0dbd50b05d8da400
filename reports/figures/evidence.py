"""What a report reads from the database once, and each question's part of it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from agreement.votes import thread_numbers
from annotation.models import Study, Vote, Worker
from annotation.questions.base import Question
from annotation.questions.known import Known
from annotation.questions.showing import Showing
from annotation.studies.counting import showings
from annotation.studies.frames import Answers, counted_answers, frame_of, study_item_ids
from annotation.studies.references import known_answers
from annotation.work.adaptive import agreement_sample
from reports.figures.predicted import Predictions, predictions_of
from reports.figures.quotas import is_uniform, quotas

FEW_ITEMS = 2000


class StudyEvidence:
    """A study's items and counted votes."""

    def __init__(self, study: Study, simulated: bool = False) -> None:
        self.study, self.simulated = study, simulated
        ids, rows = study_item_ids(study), study.dataset.items.all()
        if len(ids) <= FEW_ITEMS:  # A pilot need not read the whole of a large dataset.
            rows = rows.filter(id__in=ids or [0]).order_by("id")
        items = frame_of(rows, id="id", thread="thread", truth="truth").set_index("id")
        self.items = items[items.index.isin(ids)]
        self.answers = counted_answers(study, sampled="sampled")
        votes = self.answers.votes
        # For each vote, whether agreement figures may use it.
        self.usable = agreement_sample(study, votes) & (votes["sampled"].astype(float) != 0).to_numpy()
        self.votes_by_item = votes["item"].value_counts()

    def complete_items(self) -> int:
        """How many items have all the votes that they want."""
        votes, study = self.votes_by_item, self.study
        return int(
            (votes >= (study.votes_per_item if is_uniform(study) else votes.index.map(quotas(study)))).sum()
        )

    @cached_property
    def names(self) -> dict[int, str]:
        """By worker id, the pseudonym."""
        return dict(self.study.workers.values_list("id", "pseudonym"))

    @cached_property
    def experts(self) -> Answers:
        ids = list(self.study.workers.filter(crowd=Worker.EXPERTS).values_list("id", flat=True))
        # By worker, which has an index. No id is 0: it keeps the list from being empty, which has no SQL.
        return Answers(self.study, self.study.votes.filter(worker__in=ids or [0], status=Vote.Status.EXPERT))

    def with_fields(self, ids: Iterable[int]) -> dict[int, Showing]:
        """These items by id. Reading fields is slow, so it is for questions that cannot do without."""
        return {item_id: self._with_fields[item_id] for item_id in ids}

    @cached_property
    def _with_fields(self) -> dict[int, Showing]:
        return dict(showings(self.study, self.study.dataset.items.all()))


class Evidence:
    """The answers to one question: `frame` has them all, and `sample` those that agreement may use."""

    def __init__(self, whole: StudyEvidence, question: Question, unit: str) -> None:
        self.whole, self.question, self.unit = whole, question, unit
        self.study, self.answers, self.threads = whole.study, whole.answers, whole.items["thread"]
        self.frame = self.answers.counted(question)
        usable = whole.usable[self.frame.index.to_numpy(int)]
        self.sample = self.frame if usable.all() else self.frame[usable]

    @cached_property
    def known(self) -> dict[int, Known]:
        """By item id, the known answer."""
        if not self.question.has_known_answers:
            return {}
        return known_answers(self.study, self.question, set(self.whole.items.index.tolist()))

    @cached_property
    def predictions(self) -> list[Predictions]:
        return list(predictions_of(self.study, self.question, self.whole.items.index))

    def basics(self) -> dict[str, Any]:
        """The fields that every `Section` has."""
        question, asked = self.question, self.answers.asked(self.question)
        items_asked = len(pd.unique(self.answers.votes["item"].to_numpy()[asked]))
        return {
            "key": question.key,
            "type": question.type,
            "figures": question.FIGURES,
            "question": question.prompt,
            "labels": question.labels(),
            "discard_label": question.discard,
            "unit": self.unit,
            "asked": int(asked.sum()),
            "answered": len(self.frame),
            "left_blank": int(asked.sum()) - len(self.frame),
            "items_answered": self.frame["item"].nunique(),
            "items_not_asked": len(self.whole.votes_by_item) - items_asked,
        }

    def items_without_votes(self) -> int:
        """The items that nobody has voted on, less those that the question is not about."""
        waiting = self.whole.items.index.difference(self.whole.votes_by_item.index)
        if not self.question.reads_fields():
            return len(waiting)
        return sum(map(self.question.is_about, self.whole.with_fields(waiting).values()))

    def groups(self, frame: pd.DataFrame) -> np.ndarray:
        """For each row, a number that it shares with those that are resampled with it."""
        item, items = pd.factorize(frame["item"])
        threads = thread_numbers(items, self.threads)
        return threads[item] if len(threads) and threads.min() < threads.max() else item
