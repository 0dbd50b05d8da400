"""Says which runs a file of predictions would replace, and imports it with leave for just those."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import pandas as pd

from annotation.imports.reading import AnswerFile
from annotation.models import Study
from annotation.studies.locking import locked
from modeling.given import predictions_in
from modeling.imported import RunExists, earlier_predictions, import_models, source_of


class Earlier(NamedTuple):
    """What a study already has of a file's models."""

    # By number, the model of each run that has other answers to the same questions.
    differing: dict[int, str]
    # The models whose very predictions it has.
    same: list[str]


def earlier_runs(study: Study, read: AnswerFile, models: Mapping[str, pd.DataFrame]) -> Earlier:
    """Compare the rows of each model with its stored predictions. It raises what an import would."""
    earlier = Earlier({}, [])
    for model, frame in models.items():
        new = predictions_in(study, model, frame, source_of(read))
        old, runs = earlier_predictions(study, model, new)
        if set(old) == set(new):
            earlier.same.append(model)
        else:
            earlier.differing.update(dict.fromkeys(runs, model))
    return earlier


def import_replacing(
    study: Study, read: AnswerFile, models: Mapping[str, pd.DataFrame], runs: Collection[int]
) -> list[str]:
    """Store the models' predictions, in place of these runs and no others. It returns notes."""
    if not runs:
        return import_models(study, models, source_of(read))["notes"]
    with locked(study.id):
        differing = earlier_runs(study, read, models).differing
        if newer := {model for run, model in differing.items() if run not in runs}:
            raise RunExists(study, sorted(newer))
        return import_models(study, models, source_of(read), replace=True)["notes"]
