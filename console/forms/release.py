"""The form of the Release page."""

from typing import Any

from django import forms

from annotation.models import Dataset, Study
from errors import UserError
from reports.release.choices import LICENCES, OWN, SPLITS, Choices, hidden_columns, own_splits, read_shares
from reports.render.numbers import listed


class ReleaseForm(forms.Form):
    text = forms.ChoiceField(
        label="The items", choices=[("yes", "With their text"), ("no", "Ids only, with no text")]
    )
    licence = forms.ChoiceField(
        label="Licence of the annotations",
        choices=[("", "Not chosen"), *LICENCES.items()],
        required=False,
        help_text="For another, leave this, and name it in the card",
    )
    splits = forms.CharField(
        label="Train, validation and test",
        required=False,
        initial="80,10,10",
        max_length=40,
        help_text="In percent. They are stratified, and keep each thread together",
    )
    columns = forms.MultipleChoiceField(
        label="Also release columns that workers did not see",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, study: Study, *arguments: Any) -> None:
        super().__init__(*arguments)
        text, splits = self.fields["text"], self.fields["splits"]
        if study.dataset.source == Dataset.Source.POSTS:
            text.initial = "no"
            text.help_text = (
                "These are posts. Their authors may delete them, and a site may forbid sharing text"
            )
        else:
            text.help_text = "Ids only also leaves out written answers and quoted examples"
        if own := own_splits(study.dataset):
            names = listed([SPLITS[place] for place in own])
            splits.help_text += f". Type “{OWN}” to keep the data's own {names}"
        if hidden := hidden_columns(study):
            self.fields["columns"].choices = [(column, column) for column in hidden]  # type: ignore[attr-defined]
        else:
            del self.fields["columns"]

    def clean_splits(self) -> tuple[float, ...] | None:
        try:
            return read_shares(self.cleaned_data["splits"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from None

    def choices(self) -> Choices:
        given = self.cleaned_data
        return Choices(
            shares=given["splits"],
            licence=given["licence"],
            text=given["text"] == "yes",
            columns=given.get("columns", []),
        )
