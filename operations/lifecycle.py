"""Opening, pausing, closing and deleting a study, with its paid crowds in step."""

import shutil
from pathlib import Path

from django.db import transaction

from annotation.models import Dataset, Study
from annotation.studies import audit
from annotation.studies.editing import clear_pages
from annotation.work import seats
from crowds.catalogue import crowd_of
from crowds.models import Entry, Hit, Publication, Submission
from crowds.publishing import halt
from crowds.syncing import is_settled
from errors import UserError

State = Study.State
# By action: the states that it starts from, the one that it leads to, and what it does to paid crowds.
MOVES = {
    "launch": ([State.DRAFT], State.OPEN, None),
    "pause": ([State.OPEN], State.PAUSED, Entry.Action.PAUSE),
    "resume": ([State.PAUSED, State.CLOSED], State.OPEN, None),
    "close": ([State.OPEN, State.PAUSED], State.CLOSED, Entry.Action.STOP),
    "archive": ([State.CLOSED], State.ARCHIVED, None),
    "restore": ([State.ARCHIVED], State.CLOSED, None),
}


def move(study: Study, action: str) -> None:
    """Resuming opens the links only: a paid crowd costs money, so it is resumed by publishing again."""
    if action not in MOVES:
        raise UserError(f"The action must be one of {', '.join(MOVES)}.")
    before, after, for_crowds = MOVES[action]
    with seats.locked(study.id) as now:
        if now.state not in (*before, after):
            raise UserError(f"Cannot {action} {study}, which is {now.state}.")
        if Study.objects.filter(id=study.id, state__in=before).update(state=after):
            audit.record(study, f"{action.capitalize().rstrip('e')}ed it")
            for publication in (
                study.publications.exclude(state=Publication.State.STOPPED) if for_crowds else []
            ):
                halt(publication, str(for_crowds))
    study.state = after


def what_goes(study: Study) -> dict[str, int]:
    """How many of each thing would be deleted with the study."""
    counts = {
        "votes": study.votes.count(),
        "workers, with their consent and comments": study.workers.count(),
        "adjudicated labels": study.rulings.count(),
        "ledger entries": Entry.objects.filter(publication__study=study).count(),
    }
    return {what: count for what, count in counts.items() if count}


def delete_study(study: Study) -> None:
    """Delete a study with its votes and ledger, unless paid work is still open."""
    with seats.locked(study.id):
        if not all(is_settled(crowd_of(publication)) for publication in study.publications.all()):
            raise UserError(
                f"{study} has paid work that is open or undecided: close it and approve the work first."
            )
        gone = ", ".join(f"{count:,} {what}" for what, count in what_goes(study).items())
        audit.record(study, f"Deleted it, with {gone or 'no votes'}")
        for kind in (Entry, Submission, Hit):
            kind._default_manager.filter(publication__study=study).delete()
        study.publications.all().delete()
        study.votes.all().delete()
        clear_pages(study)
        Study.objects.filter(id=study.id).delete()


def delete_dataset(dataset: Dataset) -> None:
    """Delete a dataset and its runs, unless a study uses it."""
    with transaction.atomic():
        if dataset.studies.exists():
            raise UserError(f"A study uses {dataset}: delete that first.")
        folders: list[Path] = [run.folder for run in dataset.runs.all()]
        audit.record(
            dataset, f"Deleted the dataset, with {dataset.item_count:,} items and {len(folders)} runs"
        )
        dataset.delete()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
