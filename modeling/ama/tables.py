"""Tables 3, 4 and 5 of Arumae, Qi and Liu, measured on a dataset, beside their own figures."""

from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd
from msgspec import Meta
from sklearn.metrics import roc_auc_score

from annotation.models import Dataset
from errors import UserError
from jobs.progress import Progress
from modeling.ama.cnn import ContextCnn
from modeling.ama.splits import Splits, evenly, split_over_time
from modeling.catalogue import model_class, read_settings
from modeling.examples import examples_of
from modeling.papers import ResultTable

# As printed in the paper. Table 3: the model here, and the mean, min and max.
SYSTEMS = {
    "Logistic regression": ("logreg", (0.512, 0.512, 0.512)),
    "Baseline CNN": ("cnn", (0.516, 0.509, 0.525)),
    "Context-aware CNN": ("context_cnn", (0.523, 0.503, 0.537)),
}
# Table 4: by number of filters, the mean for each window size.
WINDOWS = range(1, 6)
FILTERS = {
    5: (0.512, 0.510, 0.510, 0.515, 0.511),
    100: (0.518, 0.516, 0.510, 0.519, 0.520),
    300: (0.525, 0.517, 0.515, 0.517, 0.507),
}
# Table 5: by training size, the mean, min and max.
SIZES = {
    1_000: (0.521, 0.507, 0.530),
    2_000: (0.511, 0.501, 0.518),
    5_000: (0.519, 0.507, 0.529),
    10_000: (0.523, 0.508, 0.542),
    20_000: (0.521, 0.512, 0.528),
    50_000: (0.525, 0.515, 0.535),
    100_000: (0.537, 0.531, 0.544),
}
SPREAD = ["Mean", "Min", "Max", "Paper mean", "Paper min", "Paper max"]
NOT_RUN = "not run"

Results = dict[str, dict[str, Any]]


class AmaPaper:
    class Settings(ContextCnn.Settings):
        runs: Annotated[int, Meta(ge=1, le=100)] = 5

    def __init__(self, dataset: Dataset, settings: Settings, seed: int) -> None:
        self.dataset, self.settings, self.seed = dataset, settings, seed

    @cached_property
    def examples(self) -> pd.DataFrame:
        return examples_of(self.dataset).frame

    @cached_property
    def splits(self) -> Splits:
        return split_over_time(self.examples["asked_at"].to_numpy(float), self.seed)

    def cells(self) -> dict[str, dict[str, Any]]:
        cells: Results = {name: {"model": model, "split": "test"} for name, (model, _) in SYSTEMS.items()}
        for filters in FILTERS:
            for window in WINDOWS:
                shape = {"window": window, "filters": filters}
                cells[_shape_title(filters, window)] = {"model": "cnn", "split": "valid", "shape": shape}
        for size in SIZES:
            if size <= len(self.splits.train):
                cells[_size_title(size)] = {"model": "context_cnn", "split": "valid", "size": size}
        return cells

    def run_cell(self, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
        train = self.splits.train
        rows = evenly(train, arguments.get("size", len(train)), np.random.default_rng(self.seed))
        learn, held_out = (
            self.examples.iloc[rows],
            self.examples.iloc[getattr(self.splits, arguments["split"])],
        )
        for name, part in {"train": learn, arguments["split"]: held_out}.items():
            if part["label"].nunique() < 2:
                raise UserError(f"The {name} split needs both answered and unanswered questions.")
        kind, runs = model_class(arguments["model"]), self.settings.runs
        given = msgspec.structs.asdict(self.settings) | arguments.get("shape", {})
        settings = {name: given[name] for name in kind.Settings.__struct_fields__ if name in given}
        aucs = []
        for run in range(runs):

            def within(share: float, step: str, run: int = run) -> None:
                progress((run + share) / runs, f"Run {run + 1} of {runs}: {step}")

            within(0, "training")
            model = kind(read_settings(kind.Settings, settings), (self.seed + run) % 2**32, within)
            model.fit(learn, learn["label"].to_numpy(np.int64))
            scores = model.scores(held_out.drop(columns="label"))
            aucs.append(float(roc_auc_score(held_out["label"] == "1", scores[:, 1])))
        return {"aucs": aucs, "notes": [*model.notes, _chance_note(held_out["label"])]}

    def tables(self, results: Results) -> list[ResultTable]:
        return [self._systems(results), self._shapes(results), self._sizes(results)]

    def _systems(self, results: Results) -> ResultTable:
        rows = [[name, *_spread(results[name]), *_printed(paper)] for name, (_, paper) in SYSTEMS.items()]
        train, valid, test = map(len, self.splits)
        notes = [
            f"{train:,} questions train, {valid:,} validate and {test:,} test; the paper has 100k, 10k and 100k.",
            "The questions have no times, so the splits are even over the order of import."
            if self.examples["asked_at"].isna().any()
            else "The splits are even over time.",
            "As in the paper, one thread's questions may fall in several splits.",
            f"Runs of each condition: {self.settings.runs}. The context-aware CNN has x={self.settings.x}.",
            *_notes([results[name] for name in SYSTEMS]),
        ]
        return ResultTable("Table 3: AUC on the test split", ["System", *SPREAD], rows, notes)

    def _shapes(self, results: Results) -> ResultTable:
        grid = {filters: [results[_shape_title(filters, w)] for w in WINDOWS] for filters in FILTERS}
        rows = []
        for filters, cells in grid.items():
            rows.append([str(filters), *(_spread(cell)[0] for cell in cells)])
            rows.append([f"{filters} (paper)", *_printed(FILTERS[filters])])
        return ResultTable(
            "Table 4: mean AUC of the baseline CNN on the validation split",
            ["Filters", *(f"{window}-gram" for window in WINDOWS)],
            rows,
            _notes([cell for cells in grid.values() for cell in cells]),
        )

    def _sizes(self, results: Results) -> ResultTable:
        too_large = {"error": f"The training split has only {len(self.splits.train):,} questions."}
        cells = {size: results.get(_size_title(size), too_large) for size in SIZES}
        return ResultTable(
            "Table 5: AUC of the context-aware CNN on the validation split",
            ["Training size", *SPREAD],
            [[f"{size // 1000}k", *_spread(cell), *_printed(SIZES[size])] for size, cell in cells.items()],
            _notes(list(cells.values())),
        )


def _chance_note(labels: pd.Series) -> str:
    """From the variance of Mann and Whitney's U. The runs share a split, so their range hides this error."""
    answered, unanswered = (labels == "1").sum(), (labels == "0").sum()
    margin = 1.96 * np.sqrt((len(labels) + 1) / (12 * answered * unanswered))
    return (
        f"On these {answered:,} answered and {unanswered:,} unanswered questions, guessing scores "
        f"within {margin:.3f} of 0.5 in 19 tries of 20."
    )


def _shape_title(filters: int, window: int) -> str:
    return f"Baseline CNN with {filters} filters on {window}-grams"


def _size_title(size: int) -> str:
    return f"Context-aware CNN on {size:,} questions"


def _spread(cell: dict[str, Any]) -> list[str]:
    aucs = cell.get("aucs")
    return _printed((float(np.mean(aucs)), min(aucs), max(aucs))) if aucs else [NOT_RUN] * 3


def _printed(figures: tuple[float, ...]) -> list[str]:
    return [f"{figure:.3f}" for figure in figures]


def _notes(cells: list[dict[str, Any]]) -> list[str]:
    each = ([f"Not run: {cell['error']}"] if "error" in cell else cell["notes"] for cell in cells)
    return list(dict.fromkeys(note for notes in each for note in notes))
