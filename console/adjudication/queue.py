"""The disputed items of one question that have no ruling yet."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from urllib.parse import urlencode

from django.urls import reverse

from annotation.models import Study
from annotation.questions.base import Question
from annotation.sql import plain_values
from annotation.studies.rulings import ruled_out

# By study, rounds and question: the state of the votes, and each item and round whose ruling had then given way.
_gave_way: dict[object, tuple[object, set[tuple[int, int]]]] = {}


class Queue:
    """It keeps no state: an address says where the adjudicator is, so a skipped item blocks nothing."""

    def __init__(self, study: Study, question: Question, ties_only: bool = False) -> None:
        """The study and the question are those of `scopes.final_scope`."""
        from reports.items.disputes import disputes_of

        self.study, self.question, self.ties_only = study, question, ties_only
        disputes = disputes_of(study, question)
        self.is_fresh, self.ties = disputes.is_fresh, disputes.item_ids[: disputes.ties]
        self.item_ids = self.ties if ties_only else disputes.item_ids
        self.ruled = _ruled(study, question.key)
        self.settled = self.ruled | ruled_out(study, question)

    @cached_property
    def left(self) -> int:
        return len(self.item_ids) - len(self.settled.intersection(self.item_ids))

    @cached_property
    def ties_left(self) -> int:
        return len(self.ties) - len(self.settled.intersection(self.ties))

    @property
    def others_left(self) -> int:
        return self.left - self.ties_left

    @property
    def done(self) -> int:
        return len(self.item_ids) - self.left

    def after(self, item_id: int | None = None) -> int | None:
        """The next item without a ruling. The first of all follows one that is not in the queue."""
        return self._first_open(islice(self.item_ids, self._place(item_id) + 1, None))

    def before(self, item_id: int) -> int | None:
        """The item that stands before this one, ruled on or not."""
        return self.item_ids[place - 1] if (place := self._place(item_id)) > 0 else None

    def address(self, item_id: int | None, **more: object) -> str:
        """That of an item in this queue, or without one that of the queue's end."""
        route, args = ("adjudicate_item", [item_id]) if item_id else ("adjudicate", [])
        query = {"question": self.question.key} | ({"ties": 1} if self.ties_only else {}) | more
        return f"{reverse(route, args=[self.study.name, *args])}?{urlencode(query)}"

    @property
    def start(self) -> str:
        return self.address(self.after())

    @property
    def start_of_ties(self) -> str:
        return self.address(self._first_open(self.ties), ties=1)

    def _first_open(self, item_ids: Iterable[int]) -> int | None:
        return next((id_ for id_ in item_ids if id_ not in self.settled), None)

    def _place(self, item_id: int | None) -> int:
        try:
            return self.item_ids.index(item_id) if item_id else -1
        except ValueError:
            return -1


def _ruled(study: Study, key: str) -> set[int]:
    """The items of `study.rulings`. Over several rounds that reads each one's votes, so it is done as votes change."""
    rulings = study.all_rulings.filter(question=key, round__in=study.round_numbers)
    if not study.round_numbers[1:]:
        return {item_id for (item_id,) in plain_values(rulings, "item_id")}
    last_vote = study.all_votes.order_by("id").values_list("id", flat=True).last()
    name, stamp = (
        (study.id, study.round_numbers, key),
        (study.link, last_vote, study.revision - study.ruling_changes),
    )
    made = set(plain_values(rulings, "item_id", "round"))
    if (known := _gave_way.get(name)) is None or known[0] != stamp:
        standing = plain_values(study.rulings.filter(question=key), "item_id", "round")
        known = _gave_way[name] = stamp, made.difference(standing)
    return {item_id for item_id, _ in made - known[1]}
