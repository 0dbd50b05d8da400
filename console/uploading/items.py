"""The preview of a table of items, and of one that a model is to label."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from django.http import QueryDict

from annotation.datasets.drafts import DatasetDraft
from annotation.datasets.from_table import HEADINGS, draft_from
from annotation.media.bundle import Bundle, bundle_of
from annotation.media.kinds import AUDIO, IMAGE
from annotation.models import Dataset
from annotation.plurals import counted
from annotation.studies.editing import free_name
from console.forms.files import ColumnsForm, NamedForm, RolesForm
from console.uploading.opening import table_of_items
from console.uploading.preview import Preview
from console.uploading.tallies import Tally
from errors import UserError
from modeling.inputs import inputs_of_dataset, inputs_of_run
from modeling.models import Run
from tabular.reading import Unclear

ITEMS_SAMPLED = 2
FILE_NOUNS = {IMAGE: "image", AUDIO: "clip"}
ROLES = {
    "id": "id",
    "prior": "also shown",
    "thread": "conversation",
    "split": "split",
    "label": "known label",
    "text": "text",
    "other": "second text",
}


class ItemsPreview(Preview):
    title = "Are these the items?"

    def __init__(self, files: Sequence[Path], sent: QueryDict, is_plain: bool = False) -> None:
        """With `is_plain`, the user has said that they are items, whatever else they look like."""
        super().__init__(files, sent)
        self.is_plain = is_plain
        self.form = NamedForm.continuing(sent, free_name(self.stem(), Dataset))
        self.sample: list[dict[str, Any]] = []
        self.bundle = Bundle(self.files)

    def table_paths(self) -> AbstractContextManager[list[Path]]:
        return self.bundle.table_paths()

    def read(self) -> None:
        self.bundle = bundle_of(self.files)
        table = table_of_items(self.bundle, self.said, self.is_plain)
        self.tables, self.facts = [table], [counted(len(table.rows), "row")]
        self.columns = ColumnsForm(table, self.sent, self.answer())
        columns, context = self.columns.roles(), self.columns.shown_too()
        self.roles = roles_in_words(columns, context)
        draft = draft_from(table, [], columns, context, self.bundle)
        if not draft.items:
            raise UserError(f"No row of {table.name} has a text in that column.")
        self.facts, self.notes = [counted(len(draft.items), "item")], draft.notes
        self.tallies = [
            Tally("Known label", "Items", Counter(item.truth for item in draft.items if item.truth))
        ]
        self.sample = _sample_of(draft, self.bundle)
        for column, kind in draft.columns.media.items():
            self.roles[column] = f"{kind}, {self.roles[column]}" if column in self.roles else kind
        files = {
            (draft.columns.media[c], f)
            for item in draft.items
            for c, f in draft.sources.get(item.key, {}).items()
        }
        self.facts += [
            counted(n, FILE_NOUNS[kind]) for kind, n in sorted(Counter(kind for kind, _ in files).items())
        ]

    def choices(self) -> Any:
        return [super().choices(), self.is_plain]

    def job(self) -> tuple[str, dict[str, Any]]:
        return "import_items", self.form.cleaned_data | {
            "columns": self.columns.roles(),
            "context": self.columns.shown_too(),
            "reading": self.said.parts(),
            "is_plain": self.is_plain,
        }


def roles_in_words(columns: Mapping[str, str], context: Sequence[str]) -> dict[str, str]:
    """By column, what it is to the items."""
    named = {columns[role]: words for role, words in ROLES.items() if columns.get(role)}
    return dict.fromkeys(context, "also shown") | named


def _sample_of(draft: DatasetDraft, bundle: Bundle) -> list[dict[str, Any]]:
    """The first items, by the roles that their columns were given. A file goes by its number in the upload."""
    columns, sample = draft.columns, []
    for item in draft.items[:ITEMS_SAMPLED] if columns.text or columns.context or columns.media else []:
        texts = {column: cell for column, cell in item.fields.items() if column not in columns.media}
        files = [
            {"kind": columns.media[column], "name": file.name, "number": bundle.media.index(file)}
            for column, file in draft.sources.get(item.key, {}).items()
        ]
        options = [option for option in columns.options_of(item.key, texts) if option["text"]]
        sample.append(
            {
                "context": columns.context_of(texts),
                "text": columns.text_of(texts),
                "options": options,
                "files": files,
            }
        )
    return sample


class LabellingPreview(Preview):
    button = "Label it"

    def __init__(self, files: Sequence[Path], sent: QueryDict, run: Run, is_plain: bool) -> None:
        super().__init__(files, sent)
        self.run, self.title, self.is_plain = run, f"Label this with {run}?", is_plain

    def read(self) -> None:
        table = table_of_items(Bundle(self.files), self.said, self.is_plain)
        self.tables, self.facts = [table], [counted(len(table.rows), "row")]
        trained = inputs_of_run(self.run)
        own = trained if trained and {*trained.texts, *trained.prior} <= set(table.header) else None
        usual = {
            role: [name for name in HEADINGS[role] if name in table.header]
            for role in ("text", "prior", "id")
        }
        found = {role: names[0] if len(names) == 1 else "" for role, names in usual.items()}
        self.columns = RolesForm(
            table, found | ({"text": own.texts[0]} if own else {}), self.sent, self.answer()
        )
        draft = draft_from(table, [], {"label": "", **self.columns.initial})
        if not (own or draft.columns.text):
            raise Unclear(
                f"It is not clear which column of {table.name} holds the text", "text", table.header
            )
        is_own = own and self.columns.initial.get("text", own.texts[0]) in own.texts
        inputs = own if own and is_own else inputs_of_dataset(table.name, draft.columns)
        self.roles = roles_in_words(found | self.columns.initial | {"text": inputs.texts[0]}, inputs.prior)
        texts = sum(bool(inputs.text_in(item.fields, inputs.texts[0])) for item in draft.items)
        self.facts, self.notes = [counted(texts, "text")], draft.notes

    def job(self) -> tuple[str, dict[str, Any]]:
        return "predict", {
            "run": str(self.run.id),
            "reading": self.settled(),
            "columns": self.columns.initial,
        }
