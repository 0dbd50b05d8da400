"""The preview of files from Reddit, Twitter or Bluesky. Only tables are read: a dump may hold gigabytes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.http import QueryDict

from annotation.models import Dataset
from annotation.plurals import counted
from annotation.studies.editing import free_name
from console.forms.files import FiltersForm, RolesForm
from console.uploading.preview import Preview
from console.uploading.storing import CORPORA
from errors import UserError
from pairs import formats
from tabular import Table
from tabular.files import gather
from tabular.loading import read_parts
from tabular.reading import Unclear


class CorpusPreview(Preview):
    def __init__(self, files: Sequence[Path], sent: QueryDict, importer: str) -> None:
        super().__init__(files, sent)
        self.importer, (self.what, settings, _) = importer, CORPORA[importer]
        self.title = f"Are these the {self.what}?"
        self.form = FiltersForm.continuing(sent, free_name(self.stem(), Dataset), settings=settings)

    def read(self) -> None:
        from pairs.reddit.convokit import without_companions

        layouts = formats.table_layouts()[self.importer]
        with gather(self.files) as found:
            kinds = {path: formats.recognise(path) for path in without_companions(found)}
            if tables := [path for path, kind in kinds.items() if kind is formats.TABLE]:
                self.tables = read_parts(tables, formats.headings_in(layouts), self.said)
        dumps = {path: kind for path, kind in kinds.items() if kind is not formats.TABLE}
        for path, kind in dumps.items():
            if kind.command != self.importer:
                raise UserError(f"{path.name} looks like {kind.description}.")
        self.facts = [counted(sum(len(table.rows) for table in self.tables), "row")] if tables else []
        if dumps:
            described = " and ".join(dict.fromkeys(kind.description for kind in dumps.values()))
            self.facts.append(f"{counted(len(dumps), 'file')}: {described}")
        for table in self.tables:
            self._find_columns(table, layouts)

    def _find_columns(self, table: Table, layouts: Sequence[formats.Layout]) -> None:
        """Mark a table's columns. Those of the first layout can be named, and a dump's are fixed."""
        layout = min(layouts, key=lambda each: len(each.lacking(table.header)))
        found = layout.columns(table.header)
        if layout is layouts[0]:
            usual = dict.fromkeys(layout.headings, "") | found
            self.columns = self.columns or RolesForm(table, usual, self.sent, self.answer())
            found |= self.columns.initial
        if table is self.tables[0]:
            self.roles = {name: role.replace("_", " ") for role, name in found.items()}
        for role in (role for role in layout.required if role not in found):
            problem = (
                f"To be read as {self.what}, {table.name} needs a column as its “{role.replace('_', ' ')}”"
            )
            raise Unclear(problem, role, table.header) if layout is layouts[0] else UserError(f"{problem}.")

    def choices(self) -> Any:
        return [super().choices(), self.importer]

    def job(self) -> tuple[str, dict[str, Any]]:
        columns = self.columns.initial if self.columns else {}
        return self.importer, self.form.cleaned_data | {"reading": self.settled(), "columns": columns}
