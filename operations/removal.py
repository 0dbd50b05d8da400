"""Removes an upload of votes, and with the last one a study that has nothing else."""

from typing import NamedTuple

from annotation.imports.quota import holds_only_files
from annotation.imports.removing import Loss, loss_of, remove_votes
from annotation.models import Study, Upload
from annotation.plurals import counted
from annotation.studies import audit
from annotation.studies.locking import locked, locked_for_voting
from annotation.studies.sharing import Role, role_in
from errors import UserError
from jobs.current_user import current_user
from jobs.models import Job
from operations.lifecycle import delete_dataset, delete_study
from operations.names_in_uploads import import_jobs
from reports.models import Summary


class Removal(NamedTuple):
    """What removing an upload does."""

    # By noun, how many go.
    goes: dict[str, int]
    # How many of its votes stay, since another upload has them too, and how many of those get other answers.
    shared: int
    changed: int
    # Whether the study and its dataset go too, as the upload made them and they hold nothing else.
    with_study: bool

    @property
    def seen(self) -> str:
        """What a form sends back, to say that this is what it showed."""
        return " ".join(map(str, [*self.goes.values(), *self[1:]]))

    def in_words(self) -> str:
        return ", ".join(counted(count, noun) for noun, count in self.goes.items()) or "no votes"


def find_upload(study: Study, number: int) -> Upload:
    if upload := study.uploads.filter(id=number).first():
        return upload
    raise UserError(f"{study} has no upload {number}, or it has been removed already.")


def removal_of(study: Study, upload: Upload) -> Removal:
    """What would happen now. It changes nothing."""
    return _described(study, upload, loss_of(study, upload))


def _described(study: Study, upload: Upload, loss: Loss) -> Removal:
    changed = sum(each.is_changed for each in loss.kept)
    goes = {"vote": loss.votes, "worker": len(loss.workers), "rejected assignment": len(loss.rejections)}
    is_all = not study.uploads.exclude(id=upload.id).exists() and goes["worker"] == _people(study)
    return Removal(
        {noun: n for noun, n in goes.items() if n}, loss.shared, changed, is_all and _may_go(study)
    )


def remove_upload(study: Study, number: int, seen: str | None = None) -> Removal:
    """Remove an upload. With `seen`, only if that is still what would happen."""
    with locked_for_voting(study.id) as study:
        upload = find_upload(study, number)
        removal = _described(study, upload, loss := loss_of(study, upload))
        if seen not in (None, removal.seen):
            raise UserError(
                f"Nothing was removed: {study} has changed since you opened that page. This is what would go now."
            )
        if loss.workers:
            import_jobs(study).filter(state=Job.State.DONE).delete()
        audit.record(study, f"Removed upload {number}, with {removal.in_words()}")
        if removal.with_study:
            delete_study(study)
            delete_dataset(study.dataset)
            return removal
        with locked(study.id):
            remove_votes(study, upload, loss)
        # A large study would show its stored figures, and the names in them, until a job has remade them.
        Summary.objects.filter(study=study).delete()
    return removal


def _people(study: Study) -> int:
    return study.workers.filter(erased=False).count()


def _may_go(study: Study) -> bool:
    """Whether a study has nothing but what files brought, and the present user could delete it."""
    dataset, user = study.dataset, current_user()
    in_use = (
        dataset.runs.exists() or study.all_rulings.exists() or dataset.studies.exclude(id=study.id).exists()
    )
    is_theirs = not user or min(role_in(study, user), role_in(dataset, user)) == Role.OWNER
    return holds_only_files(study) and not in_use and is_theirs
