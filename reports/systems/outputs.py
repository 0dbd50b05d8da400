"""What a study's items say of their outputs: which system wrote each, for which prompt, and how long it is."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from agreement.systems.judgments import FIELD
from annotation.questions.systems import ITEM, Systems, metric_column
from annotation.questions.task import Task
from tabular.labels import as_number
from tabular.systems.outputs import EMPTY


class Outputs:
    """`ids` are what votes call the items. Each array has an entry for each item, in their order."""

    def __init__(
        self,
        task: Task,
        systems: Systems,
        ids: Sequence[Any],
        threads: Sequence[str],
        fields: Sequence[Mapping[str, str]],
    ) -> None:
        self.task, self.systems = task, systems
        self.ids, self._threads, self._fields = pd.Index(ids), threads, fields
        self._cells: dict[str, np.ndarray] = {}
        self._about: dict[str, np.ndarray] = {}

    def cells(self, column: str) -> np.ndarray:
        if column not in self._cells:
            self._cells[column] = np.array([each.get(column, "").strip() for each in self._fields], object)
        return self._cells[column]

    def system(self, output: str) -> np.ndarray:
        """The name of the system that wrote an output, or "" where the item does not say."""
        names = self.systems.names
        if column := names.get(output) or names.get(ITEM):
            return self.cells(column)
        given = (question.output_names().get(output) for question in self.task.questions)
        return np.full(len(self.ids), next(filter(None, given), output), object)

    def length(self, output: str) -> np.ndarray:
        """In characters. NaN unless the output is a text that workers saw."""
        if output not in self.task.columns or output in self.task.media:
            return np.full(len(self.ids), np.nan)
        cells = self.cells(output)
        return np.where(cells == EMPTY, 0, np.fromiter(map(len, cells), float, len(cells)))

    @cached_property
    def weights(self) -> dict[str, float]:
        """The study's penalties. A category that one names as workers saw it gets the name that it is stored under."""
        stored = {
            name.casefold(): value
            for question in self.task.questions
            if question.marked_column()
            for value, name in question.labels().items()
            if name.casefold() not in value.casefold().split("/")
        }
        weights = {}
        for name, weight in self.systems.weights.items():
            severity, slash, category = name.rpartition("/")
            weights[severity + slash + stored.get(category.strip().casefold(), category)] = weight
        return weights

    def metric(self, name: str, output: str) -> np.ndarray:
        """An automatic score of an output, or NaN."""
        column = metric_column(name, output, self._columns, is_alone=len(self.systems.names) == 1)
        codes, cells = pd.factorize(self.cells(column))
        return np.array([float(as_number(cell) or "nan") for cell in cells])[codes]

    def about(self, places: np.ndarray) -> dict[str, np.ndarray]:
        """The columns of `Judgments` that follow from the item alone, for the items at these places."""
        if not self._about:
            self._about = {"prompt": self._prompts()}
            self._about |= {FIELD + name: self.cells(name) for name in self.systems.by}
        return {name: cells[places] for name, cells in self._about.items()}

    @cached_property
    def _columns(self) -> set[str]:
        return set().union(*self._fields)

    def _prompts(self) -> np.ndarray:
        """A number for each prompt. An item that names none is a prompt of its own."""
        named = self.cells(self.systems.prompt) if self.systems.prompt else np.array(self._threads, object)
        numbers, distinct = pd.factorize(named)
        return np.where(named == "", len(distinct) + np.arange(len(named)), numbers)
