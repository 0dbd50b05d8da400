"""Stores the answers of a model that was run elsewhere, as a run without a job."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from django.db.models import QuerySet
from django.utils import timezone

from annotation.imports.reading import AnswerFile, read_answers
from annotation.models import Study
from annotation.studies import audit
from annotation.studies.locking import locked
from errors import UserError
from modeling.given import API, Source, models_in, predictions_in
from modeling.models import Prediction, Run
from modeling.predictions import Predicted, insert_predictions
from modeling.wrong_labels import set_wrong_labels, wrong_labels
from tabular.reading import VoteReading
from tabular.votes.reading import Paths


class RunExists(UserError):
    """These models have other answers to the same questions already. `problem` names no flag."""

    def __init__(self, study: Study, models: Iterable[str]) -> None:
        self.models = list(models)
        self.problem = f"{study} already has other predictions by {', '.join(self.models[:20])}"
        super().__init__(f"{self.problem}: give --replace to replace them, or --name to keep both.")


def import_file(
    study: Study, paths: Paths, reading: VoteReading, name: str | None = None, replace: bool = False
) -> dict[str, Any]:
    """Make a run for each model in a file, or for the one that is named."""
    read = read_answers(study.task, paths, reading, name or "")
    file = read.file
    stored = import_models(study, models_in(study, read, name), source_of(read), replace)
    return stored | {
        "notes": file.notes + stored["notes"],
        "reading": file.reading.parts(),
        "tool": file.tool,
    }


def source_of(read: AnswerFile) -> Source:
    return Source(read.file.name, read.file.item_columns, read.file.is_own, read.file.reading.offsets)


def import_models(
    study: Study, models: Mapping[str, pd.DataFrame], source: Source = API, replace: bool = False
) -> dict[str, Any]:
    """Store a run for each model, all or none, and say what became of their predictions."""
    given = {model: predictions_in(study, model, frame, source) for model, frame in models.items()}
    runs, notes = [], []
    with locked(study.id):
        earlier = {model: earlier_predictions(study, model, new) for model, new in given.items()}
        differing = [model for model, (old, _) in earlier.items() if old and set(old) != set(given[model])]
        if differing and not replace:
            raise RunExists(study, differing)
        for model, new in given.items():
            notes += _remarks(study, model, new, len(models[model]))
            old, old_runs = earlier[model]
            if old and model not in differing:
                run = Run.objects.get(id=old_runs[0])
                run_id = run.id
                # They have just been read against the options as those now stand.
                Run.objects.filter(id=run.id).update(task_json=study.task_json)
                if set_wrong_labels(run, wrong_labels(run) | _no_options(study, new)):
                    audit.record(study, f"Had the labels of {run} that are no options count as wrong")
                else:
                    notes.append(f"{model}: {study} has these very predictions already, so nothing changed.")
            else:
                run_id = _store(study, model, new, source).id
            if model in differing:
                audit.record(study, f"Replaced {len(old):,} predictions by {model}")
                notes.append(f"{model}: earlier predictions were replaced: {len(old):,}.")
            runs.append({"run": run_id, "model": model, "predictions": len(new)})
    return {"runs": runs, "predictions": sum(map(len, given.values())), "notes": notes}


def earlier_predictions(
    study: Study, model: str, new: Sequence[Predicted]
) -> tuple[list[Predicted], list[int]]:
    """The imported predictions that a model's new ones would replace, and the numbers of their runs."""
    rivals = _rivals(study, model, _keys(new))
    return _stored(study, rivals), list(rivals.values_list("run_id", flat=True).distinct())


def _keys(predictions: Sequence[Predicted]) -> set[str]:
    return {each.question for each in predictions}


def _uploaded(study: Study, model: str) -> QuerySet[Run]:
    """The model's imported run in this round. Those of earlier rounds stay, for their reports."""
    return study.runs.filter(model=model, job=None, round=study.round)


def _rivals(study: Study, model: str, questions: Collection[str]) -> QuerySet[Prediction]:
    """The imported predictions that a model's new answers to these questions would replace."""
    main = study.task.main
    keys = [*questions, ""] if main and main.key in questions else questions
    return Prediction.objects.filter(run__in=_uploaded(study, model), question__in=keys)


def _stored(study: Study, predictions: QuerySet[Prediction]) -> list[Predicted]:
    """Stored predictions, each with the key of its question."""
    main = study.task.main.key if study.task.main else ""
    rows = predictions.values_list(*Predicted._fields)
    return [Predicted(item, key or main, label, confidence) for item, key, label, confidence in rows]


def _store(study: Study, model: str, new: list[Predicted], source: Source) -> Run:
    """Make the model's run anew. It keeps its answers to other questions."""
    earlier, only = _uploaded(study, model), study.task.only
    _rivals(study, model, _keys(new)).delete()
    predictions = new + _stored(study, Prediction.objects.filter(run__in=earlier))
    wrong_before = {label for run in earlier for label in wrong_labels(run)}
    earlier.delete()
    run = Run.objects.create(
        dataset=study.dataset,
        study=study,
        round=study.round,
        task_json=study.task_json,
        model=model,
        labels=sorted({each.label for each in predictions}) if only and only.is_categorical() else [],
        metrics={},
        finished_at=timezone.now(),
        taught_by=f"imported from {source.name}",
    )
    insert_predictions(run, predictions)
    set_wrong_labels(run, _no_options(study, new) | wrong_before & {each.label for each in predictions})
    return run


def _no_options(study: Study, predictions: list[Predicted]) -> set[str]:
    """The labels that are none of their question's options. Reading leaves only those that the user kept."""
    options = {q.key: q.labels() for q in study.task.questions if q.is_categorical()}
    return {p.label for p in predictions if p.question in options and p.label not in options[p.question]}


def _remarks(study: Study, model: str, predictions: list[Predicted], rows: int) -> list[str]:
    """Sentences on the rows that were left out, and on the labels that count as wrong."""
    notes = []
    if len(predictions) < rows:
        notes.append(f"{model}: items not in the dataset were left out: {rows - len(predictions):,}.")
    for question in (question for question in study.task.questions if question.is_categorical()):
        labels = {each.label for each in predictions if each.question == question.key}
        if strange := sorted(labels - set(question.labels())):
            of = study if study.task.only else question.key
            notes.append(
                f"{model}: these are not labels of {of}, and count as wrong: {', '.join(strange[:8])}."
            )
    return notes
