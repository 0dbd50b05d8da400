"""The preview of a study file that comes with its data. The file says how the data is read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.http import QueryDict

from annotation.datasets.recipe import ITEMS
from annotation.media.bundle import bundle_of
from annotation.plurals import counted
from annotation.studies.editing import free_name
from annotation.studies.from_files import draft_for
from console.forms.files import StudyNameForm
from console.uploading.grids import ROWS_SHOWN, Grid
from console.uploading.items import roles_in_words
from console.uploading.opening import is_study_file, study_and_data
from console.uploading.preview import Preview
from jobs.progress import silent
from tabular import Table


class StudyFilePreview(Preview):
    title = "A study from its file"
    button = "Make a draft"

    def __init__(self, files: Sequence[Path], sent: QueryDict) -> None:
        super().__init__(sorted(files, key=lambda file: not is_study_file(file)), sent)
        self.form = StudyNameForm.continuing(sent, free_name(self.stem()))

    def read(self) -> None:
        source, data = study_and_data(self.files)
        self.title = f"Make “{source.design.title}” from its file?"
        self.facts = [counted(len(source.design.questions), "question"), counted(len(data), "file")]
        if media := bundle_of(data).media:
            self.facts[1] = counted(len(media), "media file")
        if media or (source.reading and source.reading.importer != ITEMS):
            # A corpus or its media may hold gigabytes, so they are left to the job.
            return
        draft = draft_for(source, data, silent, self.said)
        self.facts[1], self.notes = counted(len(draft.items), "item"), draft.notes
        names = draft.columns.names
        rows = [[item.fields.get(name, "") for name in names] for item in draft.items[:ROWS_SHOWN]]
        self.tables = [table := Table(data[0].name, names, rows, list(range(1, len(rows) + 1)))]
        if draft.recipe:
            table.reading = draft.recipe.of_tables()
            self.roles = roles_in_words(draft.recipe.roles, draft.recipe.context)

    def grid(self) -> Grid | None:
        if (grid := super().grid()) and grid.columns:
            # Its rows are numbered as items, and not as in the file.
            grid.caption, grid.header_row = f"The first items of {grid.caption}", ""
        return grid

    def job(self) -> tuple[str, dict[str, Any]]:
        return "study", self.form.cleaned_data | {"reading": self.said.parts()}
