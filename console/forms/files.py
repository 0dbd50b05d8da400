"""What there is to ask about uploaded files before they are read."""

import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from django import forms

from annotation.datasets.from_table import draft_from
from annotation.models import Dataset, Study
from console.builder import guessing
from errors import UserError
from tabular import Table
from tabular.table import column_name


class NamedForm(forms.Form):
    name = forms.RegexField(
        r"^[A-Za-z0-9_][A-Za-z0-9_-]*\Z",
        max_length=80,
        error_messages={"invalid": "Use letters, digits, hyphens and underscores."},
    )
    among: type[Dataset] | type[Study] = Dataset

    def clean_name(self) -> str:
        if self.among.objects.filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError("That name is taken.")
        return self.cleaned_data["name"]

    def options(self) -> dict[str, Any]:
        return self.cleaned_data


class FiltersForm(NamedForm):
    """A field for each setting of an importer, as its command has a flag for each."""

    def __init__(self, *arguments: Any, settings: type[Any], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        kinds = {bool: forms.BooleanField, int: forms.IntegerField, float: forms.FloatField}
        for setting in sorted(fields(settings), key=lambda setting: setting.type is bool):
            purpose = setting.metadata["help"][0].upper() + setting.metadata["help"][1:]
            field = kinds.get(setting.type, forms.CharField)(required=setting.type in (int, float))  # type: ignore[arg-type]
            field.initial = "" if setting.default == () else setting.default
            field.label, field.help_text = (purpose, "") if setting.type is bool else (None, purpose)
            self.fields[setting.name] = field


class VoteColumns(forms.Form):
    item = forms.CharField(label="Item column", required=False, empty_value=None)
    worker = forms.CharField(label="Worker column", required=False, empty_value=None)
    label = forms.CharField(
        label="Label column",
        required=False,
        empty_value=None,
        help_text="Leave these empty to have them guessed",
    )


class VotesForm(NamedForm, VoteColumns):
    among = Study


class ColumnsForm(NamedForm):
    text = forms.ChoiceField(label="Text to judge", required=False, help_text="Rows without it are left out")
    other = forms.ChoiceField(
        label="Second text", required=False, help_text="To have workers choose between the two"
    )
    label = forms.ChoiceField(label="Known label", required=False, help_text="Never shown to workers")
    id = forms.ChoiceField(label="Id", required=False, help_text="Without one, the rows are numbered")
    thread = forms.ChoiceField(label="Conversation", required=False)
    split = forms.ChoiceField(label="Train or test split", required=False)
    context = forms.MultipleChoiceField(
        label="Also show", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *arguments: Any, table: Table, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.table = table
        self.initial.update(guess_columns(table))
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                none = [] if name == "context" else [("", "None")]
                field.choices = none + [(heading, heading) for heading in table.header if heading]

    def clean(self) -> None:
        if self.cleaned_data.get("other") and not self.cleaned_data.get("text"):
            self.add_error("text", "Choose the first text of the pair too, or no second one.")
        if not self.errors:
            options = self.options()
            try:
                self.draft = draft_from(self.table, [], options["columns"], options["context"])
            except UserError as error:
                raise forms.ValidationError(str(error).replace("use --number-rows", "choose no id")) from None

    def options(self) -> dict[str, Any]:
        columns = dict(self.cleaned_data)
        return {
            "name": columns.pop("name"),
            "context": columns.pop("context"),
            "columns": columns | {"prior": ""},
        }


def guess_columns(table: Table) -> dict[str, Any]:
    """A first guess, which the researcher sees in the preview. It ticks no context that might be an answer."""
    rows = table.rows[: guessing.ROWS_LOOKED_AT]
    sample = {name: [row[at] for row in rows] for at, name in enumerate(table.header) if name}
    few = [
        name
        for name, cells in sample.items()
        if len(set(cells)) <= max(len(cells) // 4, 3) and sum(map(len, cells)) < 30 * len(cells)
    ]

    def named(pattern: str, among: Any = sample) -> list[str]:
        return [name for name in among if re.search(pattern, name)]

    label = named(r"^label$") or named(r"label|class|type|category|gold|truth|winner|rating|sentiment", few)
    free = [name for name in guessing.showable(sample) if name not in label[:1]]
    text, other = guessing.subject(sample, free), ""
    if guessing.are_competing(rivals := guessing.rivals(free)):
        # Three or more are no pair, and none of them is the text.
        text, other = rivals if len(rivals) == 2 else ("", "")
    if other and label and not names_winners(table.column(label[0]), text, other):
        label = []
    context = [name for name in guessing.lead_ins(sample, free) + named("^question$", free) if name != text]
    ids = [name for name in named(r"^id$") if len(set(table.column(name)) - {""}) == len(table.rows)]
    found = {"label": label, "id": ids, "thread": named(r"^thread(_id)?$"), "split": named(r"^split$")}
    return {
        "text": text,
        "other": other,
        "context": context,
        **{role: names[0] for role, names in found.items() if names},
    }


def names_winners(labels: Iterable[str], *pair: str) -> bool:
    """Whether a column can be read as the known label of a pair."""
    return set(map(column_name, set(labels))) <= {
        "",
        "a",
        "b",
        "model_a",
        "model_b",
        "tie",
        "equal",
        "same",
        *pair,
    }
