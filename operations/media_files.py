"""Checks the stored images and audio against the items that name them."""

import os
from collections.abc import Iterator

from django.utils import timezone

from annotation.datasets.batch_writing import ABANDONED_AFTER
from annotation.media.folders import root
from annotation.models import Dataset


def missing_files() -> Iterator[str]:
    """A sentence for each dataset that has lost files."""
    for dataset in Dataset.objects.exclude(media_folder="").order_by("id"):
        folder = root() / dataset.media_folder
        present = (
            {file.name for file in os.scandir(folder) if file.stat().st_size} if folder.is_dir() else set()
        )
        items = dataset.items.order_by("id").values_list("key", "media").iterator()
        if lacking := [key for key, media in items if not present.issuperset((media or {}).values())]:
            yield (
                f"{dataset}: {len(lacking):,} of its items, such as {lacking[0]}, lack a file in {folder}. "
                "Check TURNOUT_FILES, or copy the folder back from a backup."
            )


def stray_folders() -> Iterator[str]:
    """A sentence for each folder of media that no dataset uses."""
    # Read first, since an import makes its row before its folder.
    folders = sorted(root().glob("*"))
    storing_at = dict(Dataset.with_unfinished.values_list("media_folder", "storing_at"))
    for folder in folders:
        if folder.name not in storing_at:
            yield f"No dataset of this install uses the files in {folder}."
        elif (last := storing_at[folder.name]) and last < timezone.now() - ABANDONED_AFTER:
            yield f"An import that was cut off left files in {folder}. The next import removes them."
