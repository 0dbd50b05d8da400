"""The rows of a table that a query matches, in its order."""

from functools import reduce
from operator import and_, or_

import polars as pl

from annotation.adjudication.outcomes import NO_VOTES, TIE
from annotation.adjudication.sources import Source
from annotation.models import Worker
from annotation.studies.sharing import Role
from errors import UserError
from reports.items import marks
from reports.items.answers import sort_key
from reports.items.matching import answer_matches, field_matches
from reports.items.query import FIELD, ORDERS, RATERS, Condition, Query
from reports.items.table import Table


class Selection:
    """`rows` has the rows that match, in order. A method that gives a Series has an entry for every row."""

    def __init__(self, table: Table, query: Query) -> None:
        self.table, self.query = table, query
        self.worker: Worker | None = table.worker_named(query.worker) if query.worker else None
        self.sources = [table.source(query.question)] if query.question else list(table.sources.values())
        # People seldom write the same words, so that is a dispute only to whoever asks about that question.
        self.compared = [each for each in self.sources if not each.question.is_written()] or self.sources
        tests = [*map(self._is, query.only), *map(self._meets, query.conditions)]
        if query.words:
            tests.append(self._has_words(query.words.lower()))
        if query.system:
            tests.append(self._is_by(query.system))
        if self.worker:
            tests.append(self._was_seen())
        self.rows = reduce(and_, tests, ~self._among([])).fill_null(False).arg_true()
        if query.sort:
            keys = self._keys(query.sort.removeprefix("-")).gather(self.rows)
            order = pl.DataFrame({"key": keys, "row": self.rows}).sort(
                "key", descending=query.sort.startswith("-"), nulls_last=True, maintain_order=True
            )
            self.rows = order["row"]

    def item_ids(self) -> list[int]:
        return self.table.ids.gather(self.rows).to_list()

    def answers(self, rater: str, source: Source) -> pl.DataFrame:
        """The `row` and the `answer` of one of RATERS. With a worker chosen, the votes are theirs alone."""
        table = self.table
        if rater == "final":
            return table.verdicts(source).select(answer="final").with_row_index("row")
        if rater != "vote":
            return table.others(source).filter(pl.col("kind") == rater)
        if not self.worker:
            return table.part("votes", source)
        votes = self.answers("expert", source) if self.worker.is_expert else table.part("votes", source)
        return votes.filter(pl.col("who") == self.worker.id)

    def _is(self, kind: str) -> pl.Series:
        """For one of KINDS."""
        table = self.table
        if kind in ("flagged", "commented", "skipped"):
            return self._among(table.rows_of(self._marked(kind)))
        if kind == "unanswered":
            if not self.query.question:
                return table.part("items")["votes"] == 0
            return table.outcomes(self.sources[0]) == NO_VOTES
        if kind == "disputed":
            return reduce(or_, (table.part("verdicts", each)["disagreement"] > 0 for each in self.compared))
        if kind == "tie":
            return reduce(or_, (table.outcomes(each) == TIE for each in self.compared))
        if kind == "ruled":
            return self._among(pl.concat(table.rulings(each)["row"] for each in self.sources))
        rater = kind.removesuffix("_differs")
        said = (table.against_final(each, self.answers(rater, each)) for each in self.compared)
        return self._among(pl.concat(frame["row"].filter(frame["differs"]) for frame in said))

    def _meets(self, condition: Condition) -> pl.Series:
        about, name, value = condition
        if about == FIELD:
            return self._field(name).select(field_matches(value)).to_series()
        source = self.table.source(name)
        matches = answer_matches(source.question, value)
        rows = self.answers(about, source).select(pl.col("row").filter(matches))["row"]
        if about == "final" and source.question.is_written():
            # Until there is a ruling, all that was written stands as the final answer.
            listed = self.table.outcomes(source) == "listed"
            written = self.table.part("votes", source).filter(matches)["row"]
            return self._among(rows) | (listed & self._among(written))
        return self._among(rows)

    def _is_by(self, system: str) -> pl.Series:
        if not self.table.system_columns:
            raise UserError("The items name no systems to filter by.")
        named = (self._field(name)["text"].eq_missing(system.lower()) for name in self.table.system_columns)
        return reduce(or_, named)

    def _has_words(self, words: str) -> pl.Series:
        table = self.table
        names = ["search", *(f"{FIELD} {name}" for name in table.columns if name in table.references)]
        if any(source.question.is_written() for source in table.sources.values()):
            names.append("written")
        return reduce(or_, (table.part(name)["text"].str.contains(words, literal=True) for name in names))

    def _was_seen(self) -> pl.Series:
        """Whether the worker answered the item, or flagged, discussed or skipped it."""
        marked = [*self._marked("flagged"), *self._marked("commented"), *self._marked("skipped")]
        answered = (self.answers("vote", source)["row"] for source in self.sources)
        return self._among(pl.concat([self.table.rows_of(marked), *answered]))

    def _keys(self, order: str) -> pl.Series:
        """What the rows are sorted by."""
        table, (about, dot, name) = self.table, order.partition(".")
        if dot and about == FIELD:
            return self._field(name)["rank"]
        if dot and about in RATERS:
            return self._answer_keys(about, table.source(name))
        if order == "id":
            return table.part("id")["rank"]
        if order in ("votes", "round"):
            return table.part("items")[order]
        if order == "disagreement":
            return reduce(
                pl.Series.__add__, (table.part("verdicts", s)["disagreement"] for s in self.compared)
            )
        if kind := {"flags": "flagged", "comments": "commented", "skips": "skipped"}.get(order):
            counts = table.rows_of(self._marked(kind)).drop_nulls().alias("row").value_counts()
            return pl.zeros(len(table.ids), pl.UInt32, eager=True).scatter(counts["row"], counts["count"])
        raise UserError(
            f"The items cannot be sorted by {order!r}: choose from {', '.join(ORDERS)}, or a field."
        )

    def _answer_keys(self, rater: str, source: Source) -> pl.Series:
        """Where an item has several answers, the one that comes first counts."""
        if rater == "final" and not source.question.is_written():
            return self.answers(rater, source).select(sort_key(source.question)).to_series()
        answers = self.answers("vote" if rater == "final" else rater, source)
        least = answers.group_by(pl.col("row").set_sorted()).agg(pl.min("rank"))
        return least["rank"].clear(len(self.table.ids)).scatter(least["row"], least["rank"])

    def _field(self, name: str) -> pl.DataFrame:
        if name not in self.table.columns:
            for_whom = " that viewers may see" if self.table.role < Role.COLLABORATOR else ""
            raise UserError(f"The items have no field {name!r}{for_whom}.")
        return self.table.part(f"{FIELD} {name}")

    def _marked(self, kind: str) -> list[int]:
        """The items of each flag, comment or skip. With a worker chosen, of theirs."""
        if kind == "skipped":
            return marks.skipped(self.table.study, self.table.rounds, self.worker)
        return (marks.flagged if kind == "flagged" else marks.commented)(self.table.study, self.worker)

    def _among(self, rows: pl.Series | list[int]) -> pl.Series:
        none = pl.repeat(False, len(self.table.ids), eager=True)
        return none.scatter(pl.Series(rows, dtype=pl.UInt32).drop_nulls(), True) if len(rows) else none
