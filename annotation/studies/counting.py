"""Answers as the figures count them.

An answer such as "A" names a column that no worker saw. Were the better text always in that column, it would
look like a common label and lower every coefficient. So figures count such answers in an order of each item's own.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db.models import QuerySet

from annotation import sql
from annotation.models import Dataset, Item, Study
from annotation.questions.base import Question
from annotation.questions.compare import MIRROR, SIDES
from annotation.questions.showing import Showing

# By item, and by answer, the answer that it counts as. Items that count as they are need no entry.
Recoding = Mapping[Any, Mapping[str, str]]


def showings(study: Study, items: QuerySet[Item]) -> Iterator[tuple[int, Showing]]:
    """Each item's id, and the item unmasked, with everything in the order of its columns."""
    words = study.task.said
    for item_id, key, fields in sql.plain_values(items, "id", "key", "fields"):
        yield item_id, Showing(msgspec.json.decode(fields), words, key=key)


def recoding_of(study: Study, question: Question, among: list[int] | None = None) -> Recoding:
    """How a question's answers are counted, perhaps only for items with these ids."""
    dataset, panes = study.dataset, question.panes()
    items = dataset.items.all() if among is None else dataset.items.filter(id__in=among)
    # The dataset's own pairs had their coin tossed at import.
    if dataset.source == Dataset.Source.VOTES:
        is_tossed = set(SIDES) <= set(question.labels())
    else:
        is_tossed = question.recodes() and bool(panes and list(panes.columns) == dataset.columns.pair)
    if is_tossed:
        return dict.fromkeys(items.filter(mirrored=True).values_list("id", flat=True), MIRROR)
    if not question.recodes():
        return {}
    return {item_id: codes for item_id, item in showings(study, items) if (codes := question.recoding(item))}


def undone(recoding: Recoding) -> Recoding:
    """From answers as they are counted to answers as they are stored."""
    return {
        item: MIRROR if codes is MIRROR else dict(zip(codes.values(), codes, strict=True))
        for item, codes in recoding.items()
    }


def recoded(recoding: Recoding, labels: Iterable[Any], items: Iterable[Any]) -> list[Any]:
    """Each label, or each of a list's, as it counts on its item."""

    def counted(label: Any, codes: Mapping[str, str] | None) -> Any:
        if codes is None:
            return label
        return (
            [codes.get(each, each) for each in label] if isinstance(label, list) else codes.get(label, label)
        )

    return list(map(counted, labels, map(recoding.get, items)))
