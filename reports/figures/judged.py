"""The answers on which workers are judged, from all of a study's rounds."""

from typing import NamedTuple

import pandas as pd

from annotation.models import Study, Vote
from annotation.questions.base import Question
from annotation.studies.frames import Answers
from reports.figures.facts import crowds_votes

Status = Vote.Status
# The workers that stay in view once they are excluded or rejected are judged on those votes too.
JUDGED = (Status.COUNTED, Status.LATE, Status.EXCLUDED, Status.REJECTED, Status.RETURNED)
# More than any item's id, and than any round's votes.
ROUND_STEP = 2**40


class Asked(NamedTuple):
    question: Question
    answers: pd.DataFrame


def judged_answers(rounds: list[Study]) -> tuple[pd.DataFrame, list[Asked]]:
    """A row for each vote, and the answers to each question. One whose options changed counts as two.

    An item has another number in each round, so that a vote is set only against those of its own round.
    """
    votes: list[pd.DataFrame] = []
    forms: list[tuple[Question, list[pd.DataFrame]]] = []
    for place, study in enumerate(reversed(rounds)):
        answers = Answers(study, crowds_votes(study).filter(status__in=JUDGED), seconds="seconds")
        if answers.votes.empty and (votes or study is not rounds[0]):
            continue
        votes.append(answers.votes)
        for question in study.task.questions:
            frame = answers.counted(question)
            if place:
                frame = frame.assign(item=frame["item"] + place * ROUND_STEP).set_axis(
                    frame.index + place * ROUND_STEP
                )
            alike = (
                rows
                for later, rows in forms
                if later.key == question.key and later.takes_answers_of(question)
            )
            if frames := next(alike, None):
                frames.append(frame)
            else:
                forms.append((question, [frame]))
    return pd.concat(votes, ignore_index=True), [
        Asked(question, pd.concat(frames)) for question, frames in forms
    ]
