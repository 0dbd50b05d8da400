"""Applies a stored run to a file, or to another dataset."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from annotation.datasets.drafts import DatasetDraft
from annotation.datasets.from_table import draft_dataset
from annotation.models import Dataset
from errors import UserError
from jobs.progress import Progress, silent
from modeling.base import Classifier
from modeling.catalogue import model_class, read_settings
from modeling.examples import examples_of
from modeling.inputs import Inputs, inputs_elsewhere, inputs_of_dataset, inputs_of_run
from modeling.models import Run
from modeling.predictions import Predicted, replace_predictions
from modeling.storing import store_predictions, was_trained_on
from tabular.reading import UNSAID, Reading, Unclear


def load_model(run: Run, progress: Progress = silent) -> Classifier:
    kind = model_class(run.model)
    model = kind(read_settings(kind.Settings, run.settings), run.seed, progress)
    model.load(run.folder)
    return model


def predict_file(
    run: Run,
    path: Path,
    progress: Progress = silent,
    reading: Reading = UNSAID,
    columns: Mapping[str, str] | None = None,
    context: Sequence[str] = (),
) -> tuple[pd.DataFrame, int]:
    """Label a table, which is read as for `import_items`. It returns what `predict_draft` does."""
    return predict_draft(run, *read_for(run, path, reading, columns or {}, context), progress)


def read_for(
    run: Run, path: Path, reading: Reading, columns: Mapping[str, str], context: Sequence[str]
) -> tuple[DatasetDraft, Inputs]:
    """A table's items, and the columns that a run reads in them, which the draft's recipe then names."""
    # The known labels are not needed, so they cannot be in the way.
    draft = draft_dataset([path], {"label": "", **columns}, context, reading)
    trained = inputs_of_run(run)
    if not (trained or draft.columns.text):
        problem = f"{path.name} has no column named question or text, so {run} has nothing to read"
        raise Unclear(problem, "text", draft.columns.names)
    inputs = inputs_elsewhere(run, path.name, draft.columns)
    if columns.get("text") and draft.columns.text and draft.columns.text not in inputs.texts:
        inputs = inputs_of_dataset(path.name, draft.columns)
    if inputs.is_pair:
        raise UserError(f"{run} chooses within pairs: import {path.name}, and apply it to a study of those.")
    if inputs.question and draft.recipe:
        roles = {role: name for role, name in draft.recipe.roles.items() if role != "prior"}
        draft.recipe = replace(draft.recipe, roles=roles | {"text": inputs.texts[0]}, context=inputs.prior)
    return draft, inputs


def predict_draft(
    run: Run, draft: DatasetDraft, inputs: Inputs, progress: Progress
) -> tuple[pd.DataFrame, int]:
    """Each item's `id`, `label` and `score`, and how many of the texts the run trained on.

    Of two labels the score is that of the second, and otherwise that of the label given.
    """
    examples = pd.DataFrame(
        [
            (i.key, i.thread, inputs.prior_in(i.fields), inputs.text_in(i.fields, *inputs.texts))
            for i in draft.items
        ],
        columns=["key", "thread", "prior", "text"],
    ).query("text != ''")
    if examples.empty:
        raise UserError(f"{draft.files[0]} has no text to label.")
    scores = load_model(run, progress).scores(examples)
    predictions = {
        "id": examples["key"],
        "label": [run.labels[number] for number in scores.argmax(axis=1)],
        "score": (scores[:, 1] if len(run.labels) == 2 else scores.max(axis=1)).astype(float).round(6),
    }
    return pd.DataFrame(predictions), int(was_trained_on(run, examples, whole_threads=False).sum())


def apply_job(run_id: int, source_id: int, progress: Progress, question: str = "") -> dict[str, Any]:
    """Label items with a stored run. What it trained on gets no label, so that it cannot flatter the model."""
    run, source = (Run.objects.select_related("dataset").get(id=id_) for id_ in (run_id, source_id))
    run.metrics, run.taught_by = {}, f"run {source.id}, which was trained on {source.taught_by}"
    if run.dataset == source.dataset:
        given = source.predictions.values_list("item_id", "label", "confidence")
        replace_predictions(run, [Predicted(item, question, label, score) for item, label, score in given])
        return {"run": run.id, "items": run.predictions.count(), "notes": []}
    progress(0, "Loading the model")
    inputs = inputs_elsewhere(source, run.dataset.name, run.dataset.columns)
    found = examples_of(run.dataset, labelled=False, inputs=inputs if inputs.question else None)
    examples = found.frame
    seen = was_trained_on(source, examples, whole_threads=run.dataset.kind == Dataset.Kind.PAIRS)
    scores = np.zeros((len(examples), len(source.labels)))
    if not seen.all():
        scores[~seen] = load_model(source, progress).scores(examples[~seen].drop(columns="label"))
    if count := int(seen.sum()):
        texts = "1 text was" if count == 1 else f"{count:,} texts were"
        run.notes = [
            f"{texts} in its training data, and {'is' if count == 1 else 'are'} left without a label."
        ]
    store_predictions(run, found, scores, question)
    return {"run": run.id, "items": run.predictions.count(), "notes": run.notes}
