"""Opening, pausing, closing and deleting a study, with its paid crowds in step."""

import shutil
from pathlib import Path

from django.db import transaction

from annotation.media.folders import remove_files
from annotation.models import Dataset, Study
from annotation.plurals import counted
from annotation.studies import audit, states
from annotation.studies.layout import clear_pages
from annotation.studies.locking import locked
from crowds.catalogue import crowd_of
from crowds.decisions import require_no_blocks
from crowds.models import Entry, Hit, Publication, Submission
from crowds.publishing import halt
from crowds.syncing import is_settled
from errors import UserError
from reports.release.archives import discard_archives

# What a study's move does to its paid crowds. Resuming does nothing to them, since that costs money.
FOR_CROWDS = {"pause": Entry.Action.PAUSE, "close": Entry.Action.STOP}


def move(study: Study, action: str, seen: str = "") -> bool:
    """Make one of `states.MOVES`, and halt the paid crowds to match. False if the study was already there."""
    with locked(study.id) as now:
        moved = states.move(now, action, seen)
        if moved and action in FOR_CROWDS:
            halt_crowds(now, action)
    study.state = now.state
    return moved


def halt_crowds(study: Study, action: str) -> None:
    """Have the study's paid crowds follow its "pause" or "close", under its lock."""
    for publication in study.publications.exclude(state=Publication.State.STOPPED):
        halt(publication, FOR_CROWDS[action])


def what_goes(study: Study) -> dict[str, int]:
    """By noun, how many would be deleted with the study."""
    counts = {
        "vote": study.all_votes.count(),
        "worker": study.workers.filter(erased=False).count(),
        "ruling": study.all_rulings.count(),
        "model run": study.runs.count(),
        "ledger line": Entry.objects.filter(publication__study=study).count(),
    }
    return {what: count for what, count in counts.items() if count}


def delete_study(study: Study) -> None:
    """Delete a study with its votes and ledger, unless paid work is still open."""
    with locked(study.id):
        if not all(is_settled(crowd_of(publication)) for publication in study.publications.all()):
            raise UserError(
                f"{study} has paid work that is open or undecided: close it and approve the work first."
            )
        require_no_blocks(study.workers.all())
        gone = ", ".join(counted(count, what) for what, count in what_goes(study).items())
        audit.record(study, f"Deleted it, with {gone or 'no votes'}")
        for kind in (Entry, Submission, Hit):
            kind._default_manager.filter(publication__study=study).delete()
        study.publications.all().delete()
        study.all_votes.all().delete()
        clear_pages(study.pages.all())
        folders = [run.folder for run in study.runs.all()]
        study.children.update(parent_id=study.parent_id)
        Study.objects.filter(id=study.id).delete()
    _remove(folders)
    discard_archives(study.id)


def delete_dataset(dataset: Dataset) -> None:
    """Delete a dataset with its files and runs, unless a study uses it."""
    with transaction.atomic():
        if dataset.studies.exists():
            raise UserError(f"A study uses {dataset}: delete that first.")
        folders = [run.folder for run in dataset.runs.all()]
        gone = f"{counted(dataset.item_count, 'item')} and {counted(len(folders), 'run')}"
        audit.record(dataset, f"Deleted the dataset, with {gone}")
        dataset.delete()
    remove_files(dataset)
    _remove(folders)


def _remove(folders: list[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
