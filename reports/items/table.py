"""A study's items as one role may see them: the stored index, with the rulings laid over it as they stand."""

import copy
from functools import cached_property

import polars as pl

from annotation import sql
from annotation.adjudication.outcomes import ADJUDICATED, DECIDED, NOT_ASKED
from annotation.adjudication.sources import Source, sources_of
from annotation.models import Study, Worker
from annotation.studies.references import reference_columns
from annotation.studies.scopes import systems_of
from annotation.studies.sharing import Role
from annotation.work.names import known_names
from errors import UserError
from jobs.queueing import is_served
from reports.items.answers import as_column, decoded, differs_from
from reports.items.index import index_of
from reports.items.parts import part_of


class Table:
    """One round's items, or those of the final labels. Nothing can be read from it until it `is_ready`."""

    def __init__(self, study: Study, role: int, number: int | None = None, exact: bool = False) -> None:
        self.study, self.role = study, role
        self.sources = {source.question.key: source for source in sources_of(study, number)}
        self.rounds = sorted({n for source in self.sources.values() for n in source.study.round_numbers})
        self.index, self.is_fresh, self.job = index_of(list(self.sources.values()), exact)
        self.is_ready = self.index is not None
        self.references = reference_columns(study.dataset)
        self.withheld = self.references if role < Role.COLLABORATOR else set()
        self.columns = [name for name in study.dataset.columns.names if name not in self.withheld]
        systems = systems_of(study)
        # Those that name the systems, in a study that ranks some.
        self.system_columns = [
            name for name in (systems.names.values() if systems else ()) if name in self.columns
        ]
        self._among: list[int] | None = None
        self._verdicts: dict[str, pl.DataFrame] = {}
        self._outcomes: dict[str, pl.Series] = {}
        self._rulings: dict[str, pl.DataFrame] = {}

    def narrowed(self, item_ids: list[int]) -> "Table":
        """A copy that reads only these items' rulings, and so is quicker, but right about those items alone."""
        table = copy.copy(self)
        table._among, table._verdicts, table._outcomes, table._rulings = item_ids, {}, {}, {}
        return table

    @property
    def is_unserved(self) -> bool:
        """Whether it waits for a job that no Celery worker is there to run."""
        return bool(self.job and not is_served(self.job.queue))

    def part(self, kind: str, source: Source | None = None) -> pl.DataFrame:
        assert self.index
        return part_of(self.index, f"{kind} {source.name}" if source else kind)

    @cached_property
    def ids(self) -> pl.Series:
        return self.part("items")["id"]

    @cached_property
    def names(self) -> dict[str, str]:
        """By pseudonym, the names that this role may see."""
        return known_names(self.study, self.role)

    def name_of(self, worker: Worker) -> str:
        return self.names.get(worker.pseudonym, worker.pseudonym)

    def worker_named(self, name: str) -> Worker:
        """By their pseudonym, or by a name that this role may see."""
        workers = self.study.workers.filter(erased=False)
        named = [pseudonym for pseudonym, known in self.names.items() if known == name]
        found = list(workers.filter(pseudonym=name)) or list(workers.filter(pseudonym__in=named))
        if len(found) != 1:
            raise UserError(f"The study has {'more than one' if found else 'no'} worker named {name!r}.")
        return found[0]

    def source(self, key: str) -> Source:
        if key not in self.sources:
            raise UserError(f"There is no question {key!r} here: choose from {', '.join(self.sources)}.")
        return self.sources[key]

    def rows_of(self, item_ids: list[int] | pl.Series) -> pl.Series:
        """The row of each of these items, or null for one that the table lacks."""
        wanted = pl.Series(item_ids, dtype=pl.Int64)
        if self.ids.is_empty():
            return wanted.clear(len(wanted)).cast(pl.UInt32)
        rows = self.ids.search_sorted(wanted).clip(upper_bound=len(self.ids) - 1)
        return pl.select(pl.when(self.ids.gather(rows) == wanted).then(rows)).to_series()

    def rulings(self, source: Source) -> pl.DataFrame:
        """The `row` and the `answer` of each ruling on a question that has not given way to a later round."""
        if source.name not in self._rulings:
            rulings = self.study.all_rulings.filter(
                question=source.question.key, round__in=source.study.round_numbers
            )
            rulings = rulings if self._among is None else rulings.filter(item_id__in=self._among or [0])
            schema = {"id": pl.Int64, "round": pl.Int16, "answer": pl.String}
            made = pl.DataFrame(sql.plain_values(rulings, "item_id", "round", "answer"), schema, orient="row")
            made = made.with_columns(row=self.rows_of(made["id"])).drop_nulls("row").sort("round")
            standing = made.filter(
                made["round"] >= self.part("verdicts", source)["round"].gather(made["row"])
            )
            self._rulings[source.name] = standing.unique("row", keep="last").select("row", "answer")
        return self._rulings[source.name]

    def outcomes(self, source: Source) -> pl.Series:
        """How each item's final answer came about, as the labels export has it."""
        if source.name not in self._outcomes:
            outcomes = self.part("verdicts", source)["outcome"]
            if len(rows := self.rulings(source)["row"]):
                outcomes = outcomes.clone().scatter(rows, ADJUDICATED)
            for key in source.question.when:
                outcomes = outcomes.clone().scatter(self.cut_off(source, key).arg_true(), NOT_ASKED)
            self._outcomes[source.name] = outcomes
        return self._outcomes[source.name]

    def cut_off(self, source: Source, key: str) -> pl.Series:
        """For each item, whether its final answer to this earlier question does not lead to the source's."""
        condition = source.condition(key, list(self.sources.values()))
        before, values = self.verdicts(condition), source.question.when[key]
        answers = before["final"].drop_nulls().unique()
        leading = [answer for answer in answers if condition.question.meets(decoded(answer), values)]
        return before["outcome"].is_in(DECIDED) & ~before["final"].is_in(leading).fill_null(False)

    def verdicts(self, source: Source) -> pl.DataFrame:
        """The part `verdicts`, with each item's `final` answer and its `outcome`."""
        if source.name not in self._verdicts:
            frame, rulings = self.part("verdicts", source), self.rulings(source)
            final = frame["crowd"]
            if len(rulings):
                # The database spells JSON in its own way.
                texts = rulings["answer"].unique()
                answers = rulings["answer"].replace_strict(texts, as_column(map(decoded, texts)))
                final = final.clone().scatter(rulings["row"], answers)
            frame = frame.with_columns(final=final, outcome=self.outcomes(source))
            if source.question.when:
                frame = frame.with_columns(final=pl.when(pl.col("outcome") != NOT_ASKED).then("final"))
            self._verdicts[source.name] = frame
        return self._verdicts[source.name]

    def disputes(self, source: Source) -> pl.DataFrame:
        """The `id` of each disputed item, the ties and then the most divided first, and whether it `is_tie`.

        One `is_open` unless it has a ruling, or is a follow-up that does not apply.
        """
        disputes = self.part("disputes", source)
        outcomes = self.outcomes(source).gather(disputes["row"])
        return disputes.with_columns(is_open=(outcomes != ADJUDICATED) & (outcomes != NOT_ASKED))

    def others(self, source: Source, part: str = "others") -> pl.DataFrame:
        """The part `others` or `raters`, without known answers that are withheld."""
        frame = self.part(part, source)
        return (
            frame.filter(pl.col("kind") != "known") if source.question.reference in self.withheld else frame
        )

    def against_final(self, source: Source, others: pl.DataFrame) -> pl.DataFrame:
        """Some of `others`, with whether each `differs` from the final answer, and not from the crowd's."""
        verdicts = self.verdicts(source)
        is_changed = verdicts["final"].ne_missing(verdicts["crowd"]).gather(others["row"])
        changed = others.filter(is_changed)
        pairs = changed.with_columns(final=verdicts["final"].gather(changed["row"]))
        differs = (
            others["differs"].clone().scatter(is_changed.arg_true(), differs_from(source.question, pairs))
        )
        return others.with_columns(differs)
