"""Counts the known labels that are none of a question's options, and says how to match them."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping

from annotation.models import Study
from annotation.plurals import counted
from annotation.questions.base import Question
from annotation.questions.known import Known

LABELS_NAMED, LONGEST_NAME = 10, 60


def unmatched_in(known: Iterable[Known]) -> dict[str, int]:
    """By label, on how many items it stands unmatched. The commonest comes first."""
    counts = Counter(label for each in known for label, value in each.labels if value is None)
    return dict(counts.most_common())


def for_viewers(study: Study, question: Question, counts: Mapping[str, int]) -> dict[str, int]:
    """Those of these labels that anyone may be told.

    Viewers do not get a column of known answers, and a label that one item alone has may be its answer in words.
    """
    if question.reference in ("", study.dataset.columns.label):
        return dict(counts)
    shared = {label: items for label, items in counts.items() if items > 1}
    are_classes = question.labels() and not question.has_own_texts()
    return dict(counts) if are_classes and len(counts) - len(shared) <= LABELS_NAMED else shared


def listing(study: Study, question: Question, counts: Mapping[str, int]) -> str:
    """The commonest of these labels that anyone may be told, each with its number of items."""
    named = list(for_viewers(study, question, counts).items())[:LABELS_NAMED]
    parts = [f"“{shortened(label)}” on {counted(items, 'item')}" for label, items in named]
    if more := len(counts) - len(named):
        items = sum(counts.values()) - sum(items for _, items in named)
        parts.append(f"{counted(more, 'other label' if named else 'label')} on {counted(items, 'item')}")
    return ", ".join(parts)


def shortened(label: str) -> str:
    return label if len(label) <= LONGEST_NAME else label[:LONGEST_NAME] + "…"


def known_problem(study: Study, question: Question, counts: Mapping[str, int]) -> str:
    """Say which known labels need matching."""
    asked = "the question" if study.task.only else f"“{question.key}”"
    return (
        f"Nothing is scored against the column “{question.reference}” until these of its labels are matched "
        f"to answers to {asked}: {listing(study, question, counts)}."
    )


def how_to_match(study: Study, question: Question) -> str:
    key = "" if question is study.task.main else f" --question {question.key}"
    command = f"turnout match {shlex.quote(study.name)} LABEL=OPTION{key}"
    return f"Match them on the report page, or with: {command}"


def matching_note(study: Study, question: Question, known: Iterable[Known]) -> str:
    """Say which of these need matching, and how. Nothing if none does."""
    counts = unmatched_in(known)
    return f"{known_problem(study, question, counts)} {how_to_match(study, question)}" if counts else ""
