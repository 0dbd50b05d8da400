"""Saves what a question's labels count as: an option or no label in its study, or wrong in a model's run."""

from collections.abc import Mapping

from annotation.models import Study
from annotation.plurals import counted
from annotation.studies import audit
from annotation.studies.locking import locked
from annotation.studies.matching import match_labels
from annotation.studies.unmatched import shortened
from errors import UserError
from modeling.wrong_labels import set_wrong_labels, wrong_labels
from reports.figures.matches import AS_WRONG, Label
from reports.figures.predicted import predictions_of


def save_matches(
    study: Study,
    key: str,
    chosen: list[tuple[Label, str | None]],
    ignore: bool | None = None,
    seen: str | None = None,
) -> bool:
    """Save a choice for each of these rows: AS_WRONG, or what `match_labels` takes. False if nothing changed."""
    options: dict[str, str | None] = {}
    wrong: dict[str, bool] = {}
    for row, choice in chosen:
        if choice == AS_WRONG:
            if not row.can_be_wrong:
                raise UserError(
                    f"No model of {study} gives {shortened(row.label)!r} in place of an option, "
                    "so it cannot count as wrong."
                )
            wrong[row.label] = True
            # A known label that is spelled the same keeps its match.
            if not row.is_known and not row.is_wrong:
                options[row.label] = None
        elif row.is_wrong:
            wrong[row.label] = False
            if choice is not None:
                options[row.label] = choice
        else:
            options[row.label] = choice
    with locked(study.id):
        is_matched = match_labels(study, key, options, ignore, seen)
        return _count_as_wrong(study, key, wrong) or is_matched


def _count_as_wrong(study: Study, key: str, wrong: Mapping[str, bool]) -> bool:
    """Say of each label whether it is a wrong answer, in those of the study's own runs that give it."""
    if not wrong:
        return False
    changed, items = False, list(study.dataset.items.values_list("id", flat=True))
    for model in predictions_of(study, study.task.question(key), items):
        labels = {
            label
            for label in wrong_labels(model.run) | set(model.read) & set(wrong)
            if wrong.get(label, True)
        }
        if model.run.study_id and set_wrong_labels(model.run, labels):
            audit.record(study, f"Had {counted(len(labels), 'label')} of {model.run} count as wrong")
            changed = True
    return changed
