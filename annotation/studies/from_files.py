"""Imports the data that came with a study file, as that file says it was read."""

from collections.abc import Sequence
from pathlib import Path

from django.utils.module_loading import import_string
from msgspec.structs import asdict, replace

from annotation.datasets.drafts import DatasetDraft
from annotation.datasets.fingerprints import fingerprints, fits
from annotation.datasets.recipe import IMPORTERS, Recipe, completed
from annotation.datasets.storing import check_name, store_dataset
from annotation.models import Dataset
from annotation.studies.sharing import Role, role_in
from annotation.studies.study_file import StudyFile
from errors import UserError
from jobs.current_user import current_user
from jobs.progress import Progress, silent
from tabular.reading import UNSAID, Reading

Paths = Sequence[str | Path]


def dataset_for(
    source: StudyFile, paths: Paths, name: str, progress: Progress = silent, reading: Reading = UNSAID
) -> Dataset:
    """The dataset of that name, imported from these files unless it holds the same already.

    Other data than the study file was made on is refused, and not stored. `reading` overrules the file's.
    """
    check_name(name)
    return store_for(source, draft_for(source, paths, progress, reading), name, progress)


def draft_for(source: StudyFile, paths: Paths, progress: Progress, reading: Reading = UNSAID) -> DatasetDraft:
    """Read a study file's data, and check that it is the same."""
    failures = []
    for recipe in _recipes(source, paths, reading):
        try:
            draft: DatasetDraft = import_string(IMPORTERS[recipe.importer])(recipe, paths, progress)
            found = completed(draft.recipe or recipe, draft.files, draft.settings, len(draft.items))
            source.check(f"The data in {Path(paths[0]).name}", fingerprints(draft)[1], found)
            return draft
        except UserError as error:
            failures.append(error)
    raise failures[0]


def store_for(source: StudyFile, draft: DatasetDraft, name: str, progress: Progress) -> Dataset:
    """Store what `draft_for` read. Only its name finds a dataset, and only for those who may use that one."""
    if taken := Dataset.objects.filter(name=name).first():
        _check_access(taken)
        if source.fingerprint and fits(source.fingerprint, taken.fingerprint):
            return taken
    # Someone else's import of that name may finish first.
    return _check_access(store_dataset(name, draft, progress))


def _check_access(dataset: Dataset) -> Dataset:
    if (user := current_user()) and role_in(dataset, user) < Role.COLLABORATOR:
        raise UserError(f"The name {dataset} is taken: choose another for the dataset.")
    return dataset


def _recipes(source: StudyFile, paths: Paths, reading: Reading) -> list[Recipe]:
    """The ways to read these files, the likeliest first.

    Rows, sheets and encodings hold for the files that they were found in. The same items may have been saved
    anew, which the fingerprint will tell. Without one, files of other names are read afresh.
    """
    recorded = source.reading or Recipe()
    as_recorded = replace(recorded, **reading.parts())
    afresh = replace(recorded, **asdict(reading.of_tables()))
    is_named = not recorded.files or sorted(recorded.files) == sorted(Path(path).name for path in paths)
    ways = [as_recorded, afresh] if is_named else [afresh, as_recorded]
    return ways if source.fingerprint and as_recorded != afresh else ways[:1]
