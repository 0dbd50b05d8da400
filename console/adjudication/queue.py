"""The disputed items of one question that have no ruling yet."""

from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.urls import reverse

from annotation.adjudication.outcomes import NOT_ASKED, TIE

if TYPE_CHECKING:
    from reports.items.table import Table


class Queue:
    """It keeps no state: an address says where the adjudicator is, so a skipped item blocks nothing.

    It is read from the table of the final labels, and is empty until that is ready.
    """

    def __init__(self, table: "Table", key: str, ties_only: bool = False) -> None:
        import polars as pl

        self.table, self.source, self.ties_only = table, table.source(key), ties_only
        self.question = self.source.question
        self._items = pl.DataFrame(schema={"id": pl.Int64, "is_tie": pl.Boolean, "is_open": pl.Boolean})
        self.ruled = 0
        if table.is_ready:
            disputes = table.disputes(self.source)
            self._items = disputes.filter("is_tie") if ties_only else disputes
            self.ruled = len(table.rulings(self.source))
        self.length, self.left = len(self._items), int(self._items["is_open"].sum())
        self.ties_left = int((self._items["is_open"] & self._items["is_tie"]).sum())
        self.done, self.others_left = self.length - self.left, self.left - self.ties_left

    def is_tie(self, item_id: int) -> bool:
        return self._outcome(item_id) == TIE

    def cut_off_by(self, item_id: int) -> str:
        """The key of an earlier question whose final answer does not lead to this one, if there is any."""
        if self._outcome(item_id) != NOT_ASKED:
            return ""
        [row] = self.table.rows_of([item_id])
        return next(key for key in self.question.when if self.table.cut_off(self.source, key)[row])

    def after(self, item_id: int | None = None) -> int | None:
        """The next item that is left. The first of all follows one that is not in the queue."""
        later = self._items.slice(self._place(item_id) + 1)
        return None if (place := later["is_open"].index_of(True)) is None else later["id"][place]

    def before(self, item_id: int) -> int | None:
        """The item that stands before this one, ruled on or not."""
        return self._items["id"][place - 1] if (place := self._place(item_id)) > 0 else None

    def address(self, item_id: int | None, **more: object) -> str:
        """That of an item in this queue, or without one that of the queue's end."""
        route, args = ("adjudicate_item", [item_id]) if item_id else ("adjudicate", [])
        query = {"question": self.question.key} | ({"ties": 1} if self.ties_only else {}) | more
        return f"{reverse(route, args=[self.table.study.name, *args])}?{urlencode(query)}"

    @property
    def start(self) -> str:
        return self.address(self.after())

    @property
    def start_of_ties(self) -> str:
        """The ties stand first."""
        return self.address(self.after() if self.ties_left else None, ties=1)

    def _place(self, item_id: int | None) -> int:
        place = self._items["id"].index_of(item_id) if item_id else None
        return -1 if place is None else place

    def _outcome(self, item_id: int) -> str | None:
        row = self.table.rows_of([item_id])[0] if self.table.is_ready else None
        return None if row is None else self.table.outcomes(self.source)[row]
