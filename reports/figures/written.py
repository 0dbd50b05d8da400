"""Searching the answers to a question that has free text."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.text import PASTED, UNSEEN
from annotation.studies.frames import counted_answers
from annotation.work.items import load_items
from reports.render.items import item_texts


def search_answers(
    study: Study, question: Question, words: str, untyped: bool, names: Mapping[str, str]
) -> list[Any]:
    """The counted answers, in the order cast, that have each of these words in any case.

    A word may also be the worker's pseudonym, a word of their name in `names`, or the item's id.
    """
    frame: pd.DataFrame = counted_answers(study, name="worker__pseudonym", key="item__key").stored(question)
    if untyped:
        frame = frame[frame["trace"].isin([PASTED, UNSEEN])]
    wanted = set(words.casefold().split())

    def matches(row: Any) -> bool:
        text = str(row.label).casefold()
        known_as = (row.name.casefold(), row.key.casefold(), *names.get(row.name, "").casefold().split())
        return all(word in text or word in known_as for word in wanted)

    return list(filter(matches, frame.itertuples()))


def with_items(study: Study, question: Question, found: Sequence[Any]) -> list[dict[str, Any]]:
    """Some of those answers, for templates/report/written.html."""
    items = load_items([row.item for row in found]) if found else []
    return [
        {
            "item": row.key,
            "item_id": row.item,
            "worker": row.name,
            "text": row.label,
            "entry": row.trace,
            "fields": item_texts(study, item, [question]),
        }
        for row, item in zip(found, items, strict=True)
    ]
