"""Checks the stored images and audio against the items that name them."""

import os
from collections.abc import Iterator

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
    used = set(Dataset.with_unfinished.values_list("media_folder", flat=True))
    for folder in folders:
        if folder.name not in used:
            yield f"No dataset of this install uses the files in {folder}."
