"""What there is to ask about uploaded files before they are read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, Self

from django import forms
from django.http import QueryDict

from annotation.models import Dataset, Study
from console.uploading.controls import AS_FOUND, REFRESHES
from console.uploading.doubts import ACTION
from console.uploading.guessing import guess_columns
from console.uploading.wording import Words, without_flags
from errors import UserError
from tabular import Table
from tabular.reading import NONE


class NamedForm(forms.Form):
    name = forms.RegexField(
        r"^[A-Za-z0-9_][A-Za-z0-9_-]*\Z",
        max_length=80,
        error_messages={"invalid": "Use letters, digits, hyphens and underscores."},
    )
    among: type[Dataset] | type[Study] = Dataset

    @classmethod
    def continuing(cls, sent: QueryDict, name: str, **keywords: Any) -> Self:
        """The form as it was sent, or a fresh one that offers this name."""
        return cls(sent if "name" in sent else None, initial={"name": name}, **keywords)

    def clean_name(self) -> str:
        if self.among.objects.filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError("That name is taken.")
        return self.cleaned_data["name"]


class StudyNameForm(NamedForm):
    among = Study


class FiltersForm(NamedForm):
    """A field for each setting of an importer, named as its command's flag is."""

    def __init__(self, *arguments: Any, settings: type[Any], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        kinds = {bool: forms.BooleanField, int: forms.IntegerField, float: forms.FloatField}
        for setting in sorted(fields(settings), key=lambda setting: setting.type is bool):
            field = kinds.get(setting.type, forms.CharField)(required=setting.type in (int, float))  # type: ignore[arg-type]
            field.initial = "" if setting.default == () else setting.default
            field.help_text = without_flags(
                setting.metadata["help"][0].upper() + setting.metadata["help"][1:]
            )
            self.fields[setting.name] = field
        self.settings = settings

    def clean(self) -> None:
        if not self.errors:
            try:
                self.settings(**{name: value for name, value in self.cleaned_data.items() if name != "name"})
            except UserError as error:
                raise forms.ValidationError(without_flags(str(error))) from None


class ModelForm(forms.Form):
    """The name under which predictions are stored, and leave to replace those that have it."""

    model = forms.CharField(label="The model's name", required=False, max_length=80)

    def __init__(self, sent: QueryDict) -> None:
        super().__init__(sent)
        # By number, the model's name in each run that would be replaced.
        self.in_the_way: Mapping[int, str] = {}

    def model_name(self) -> str:
        return self.data.get("model", "").strip()

    def expect(self, in_the_file: Sequence[str], in_the_way: Mapping[int, str]) -> None:
        """Say which models the file names, and which of the study's runs they would replace."""
        self.in_the_way = in_the_way
        if len(in_the_file) > 1:
            self.fields["model"].help_text = "Empty for all of the file's models, or the name of one"
        else:
            self.fields["model"].widget.attrs["placeholder"] = in_the_file[0]

    def in_the_way_as_text(self) -> str:
        """The value of the tick, so that it holds for these runs and no others."""
        return ",".join(map(str, sorted(self.in_the_way)))

    def clean(self) -> None:
        if self.in_the_way and not self.replaces() and ACTION not in self.data and self.data:
            self.add_error(None, "Nothing was stored. Give another name, or tick the box.")

    def replaces(self) -> bool:
        return bool(self.in_the_way) and self.data.get("replace") == self.in_the_way_as_text()


class ColumnsForm(forms.Form):
    """The role of each column: as guessed, until a page that showed these very columns says otherwise."""

    text = forms.ChoiceField(label="Text to judge", help_text="Rows without it are left out")
    other = forms.ChoiceField(label="Second text", help_text="To have workers choose between the two")
    label = forms.ChoiceField(label="Known label", help_text="Never shown to workers")
    id = forms.ChoiceField(label="Id", help_text="Without one, the rows are numbered")
    thread = forms.ChoiceField(label="Conversation")
    split = forms.ChoiceField(label="Train or test split")
    context = forms.MultipleChoiceField(label="Also show", widget=forms.CheckboxSelectMultiple)
    columns = forms.CharField(widget=forms.HiddenInput)

    ROLES = ("text", "other", "label", "id", "thread", "split")

    def __init__(self, table: Table, sent: QueryDict, answer: Mapping[str, Any]) -> None:
        super().__init__(use_required_attribute=False)
        names, columns = [name for name in table.header if name], json.dumps(table.header)
        if sent.get("columns") == columns:
            given: dict[str, Any] = {role: sent.get(role) for role in self.ROLES}
            given["context"] = sent.getlist("context")
        else:
            given = guess_columns(table)
        given |= {role: answer[role] for role in self.ROLES if role in answer}
        self.initial = {role: given[role] if given.get(role) in names else "" for role in self.ROLES}
        self.initial |= {"context": [name for name in given["context"] if name in names], "columns": columns}
        for role, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                none = [] if role == "context" else [("", "None")]
                field.choices = none + list(Words([table]).headings.items())
                field.widget.attrs |= REFRESHES

    def roles(self) -> dict[str, str]:
        """By role, its column. What stands before the text is among the context."""
        return {role: self.initial[role] for role in self.ROLES} | {"prior": ""}

    def shown_too(self) -> list[str]:
        return self.initial["context"]


class RolesForm(forms.Form):
    """A select for each role of an importer that finds its columns by their headings."""

    prefix = "role"

    def __init__(
        self, table: Table, found: Mapping[str, str], sent: QueryDict, answer: Mapping[str, Any]
    ) -> None:
        """`found` has each role, with the column that has it unless the user names another."""
        super().__init__(use_required_attribute=False)
        names = Words([table]).headings
        for role, column in found.items():
            if (given := answer.get(role, sent.get(self.add_prefix(role)))) in (*names, NONE):
                self.initial[role] = given
            choices = [
                ("", f"{AS_FOUND}: {names.get(column, column) or 'none'}"),
                *names.items(),
                (NONE, "None"),
            ]
            self.fields[role] = forms.ChoiceField(choices=choices, widget=forms.Select(REFRESHES))
