"""The labels of a run that are no options, such as refusals, and that the user has count as wrong answers."""

from collections.abc import Collection

from modeling.models import WRONG, Run


def wrong_labels(run: Run) -> set[str]:
    return set(run.settings.get(WRONG, []))


def set_wrong_labels(run: Run, labels: Collection[str]) -> bool:
    """Have just these count as wrong. Call it under the lock of the run's study. False if nothing changed."""
    if set(labels) == wrong_labels(run):
        return False
    run.settings = {name: value for name, value in run.settings.items() if name != WRONG}
    if labels:
        run.settings[WRONG] = sorted(labels)
    run.save(update_fields=["settings"])
    return True
