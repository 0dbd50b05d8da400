"""A study's items and votes as data frames, for reports and models."""

from typing import Any

import msgspec
import numpy as np
import pandas as pd
from django.db.models import QuerySet

from agreement import Votes, infer
from agreement.truth import Inference
from annotation import sql
from annotation.models import Study, Vote
from annotation.questions.base import Question
from annotation.studies.counting import Recoding, recoded, recoding_of, undone


def frame_of(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """A frame with these fields under these names."""
    return pd.DataFrame(sql.plain_values(rows, *columns.values()), columns=list(columns))


def study_item_ids(study: Study) -> list[int]:
    pages = sql.plain_values(study.work_pages, "item_ids")
    return sorted(set(msgspec.json.decode("[" + ",".join(page.strip("[]") for (page,) in pages) + "]")))


class Answers:
    """Some of a study's votes, read once and taken apart by question.

    `votes` has a row for each, with `item`, `worker` and the further fields.
    """

    def __init__(self, study: Study, votes: QuerySet[Vote], **more: str) -> None:
        self.study = study
        self.votes = frame_of(
            votes, item="item_id", worker="worker_id", answers="answers", traces="traces", **more
        )
        self._answers, self._traces = (_distinct(self.votes.pop(name)) for name in ("answers", "traces"))
        self._recodings: dict[str, Recoding] = {}
        # By key, the final answers to the questions that others follow from, once they are worked out.
        self.conditions: dict[str, pd.DataFrame] = {}

    def asked(self, question: Question) -> np.ndarray:
        """For each vote, whether its worker was asked the question."""
        codes, distinct = self._answers
        return np.array([question.key in answers for answers in distinct], bool)[codes]

    def stored(self, question: Question) -> pd.DataFrame:
        """The rows of `votes` that answer the question, with that `label` and its `trace` as they are stored."""
        label, trace = (_column(*parts, question.key) for parts in (self._answers, self._traces))
        frame = self.votes.assign(label=label, trace=pd.Series(trace, self.votes.index, object).fillna(""))
        return frame[frame["label"].notna()]

    def counted(self, question: Question) -> pd.DataFrame:
        """The same, with `label` as the figures count it, and as it is stored in `stored_label`."""
        frame = self.stored(question)
        return frame.assign(
            stored_label=frame["label"], label=self.as_counted(question, frame["label"], frame["item"])
        )

    def as_counted(self, question: Question, labels: pd.Series, items: Any = None) -> pd.Series:
        """Stored labels as the figures count them. Without `items`, the labels' index has the items' ids."""
        return recode(self.recoding(question), labels, items)

    def as_stored(self, question: Question, labels: pd.Series, items: Any = None) -> pd.Series:
        return recode(undone(self.recoding(question)), labels, items)

    def recoding(self, question: Question) -> Recoding:
        if question.key not in self._recodings:
            self._recodings[question.key] = recoding_of(self.study, question)
        return self._recodings[question.key]


def _distinct(texts: pd.Series) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """A number for each JSON text, and the distinct ones decoded. Most votes say what some other says."""
    codes, distinct = pd.factorize(texts)
    return codes, msgspec.json.decode(f"[{','.join(distinct.tolist())}]")


def _column(codes: np.ndarray, distinct: list[dict[str, Any]], key: str) -> np.ndarray:
    return np.fromiter((each.get(key) for each in distinct), object, len(distinct))[codes]


def recode(recoding: Recoding, labels: pd.Series, items: Any = None) -> pd.Series:
    if not recoding:
        return labels
    items = labels.index if items is None else items
    return pd.Series(recoded(recoding, labels.tolist(), items.tolist()), labels.index, object)


def counted_answers(study: Study, **more: str) -> Answers:
    """The votes that are in the crowd's figures, in the order cast."""
    return Answers(study, study.votes.filter(status=Vote.Status.COUNTED).order_by("id"), **more)


def crowd_labels(study: Study, question: Question, votes: Votes) -> Inference:
    """The crowd's verdict on each item that has a vote, by the study's own rule, as the figures count it."""
    discard = question.discard or None
    crowd, sides = (
        infer(votes, study.method, discard),
        np.array(list(map(question.coarse, votes.labels)), object),
    )
    if (sides == votes.labels).all():
        return crowd
    # Grades must not split a side's votes. The side is decided first, and takes its commonest, or weaker, grade.
    frame = pd.DataFrame(
        {"item": votes.items[votes.item], "worker": votes.worker, "label": sides[votes.label]}
    )
    labels = infer(Votes.of(frame), study.method, discard).labels
    on_side = votes.counts * (labels["label"].to_numpy(object)[:, None] == sides)
    labels["label"] = labels["label"].mask(
        on_side.any(axis=1), votes.labels.to_numpy(object)[on_side.argmax(axis=1)]
    )
    return Inference(labels, crowd.probabilities, votes)


def rulings_of(study: Study, question: Question) -> dict[int, Any]:
    """By item id, the answer that an adjudicator gave. None where they ruled that there is none."""
    return dict(study.rulings.filter(question=question.key).values_list("item_id", "answer"))
