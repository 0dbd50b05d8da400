"""A study's design as a form. Design itself does the checking, as it does for a file."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from django import forms

from annotation.questions.pair import TIE
from annotation.studies.design import BadDesign, Design, checked
from annotation.work.checks import read_checks
from crowds.money import as_decimal, from_decimal
from errors import UserError

SECTIONS = {
    "The task": ["name", "title", "question", "labels", "tie", "instructions"],
    "Votes and pay": ["items", "votes_per_item", "items_per_page", "reward", "currency", "seconds_per_item"],
    "Quality checks and consent": [
        "gold",
        "attention",
        "check_every",
        "max_pages",
        "quiz_pass",
        "check_file",
        "consent",
    ],
    "Who can take part": [
        "public_link",
        "country",
        "min_approval",
        "id_parameter",
        "completion_url",
        "description",
    ],
    "Labels and the draw": ["method", "stop_early", "discard_label", "mask_handles", "lease_seconds", "seed"],
}
OPEN_SECTIONS = 2


def _text(label: str, help_text: str = "", rows: int = 0, required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else None
    return forms.CharField(
        label=label, help_text=help_text, required=required, widget=widget, max_length=100_000
    )


def _number(label: str, help_text: str = "", required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, required=required, min_value=0)


class DesignForm(forms.Form):
    name = _text("Name", "For you, and for the address of its pages", required=True)
    title = _text("Title", "What workers see at the top", required=True)
    question = _text("Question", "Asked under each item", required=True)
    labels = _text(
        "Choices, one to a line", "Just a name, or: stored value | name | a hint", 5, required=True
    )
    tie = forms.BooleanField(label="Allow a tie", required=False)
    instructions = _text("Instructions", "Markdown. Examples help more than definitions", 7)

    items = _number("Items", "Empty for all of them", required=False)
    votes_per_item = _number("Votes for each item")
    items_per_page = _number("Items on a page")
    reward = _text("Pay for a page", "Only on a paid crowd", required=True)
    currency = forms.ChoiceField(choices=[(code, code) for code in ("USD", "GBP", "EUR")])
    seconds_per_item = _number("Seconds for an item", "Your estimate")

    gold = _number("Gold items", "Taken from the known labels")
    attention = _number("Attention checks")
    check_every = _number("One check page in every")
    max_pages = _number("Most pages for a worker", required=False)
    quiz_pass = _number("Quiz pass mark, in percent")
    check_file = forms.FileField(
        label="Your own gold, practice and quiz items",
        required=False,
        help_text="A table with role, text, label and explanation",
    )
    consent = _text("Consent form", "Markdown. If there is any, workers must agree to it first", 4)

    public_link = forms.BooleanField(label="Anyone with the link", required=False)
    country = _text("Country of paid workers", "Such as US")
    min_approval = _number("Their approval rate, at least")
    id_parameter = _text("A panel's id parameter", "For SONA or Connect")
    completion_url = _text("The panel's completion URL", "{id} stands for the worker's id")
    description = _text("Description", "A sentence or two, for the first page and for paid crowds", 2)

    method = forms.ChoiceField(
        label="The crowd's label",
        choices=[
            ("majority", "The majority"),
            ("best", "Weighted by reliability"),
            ("dawid_skene", "Dawid-Skene"),
        ],
    )
    stop_early = forms.BooleanField(label="Stop asking once a label is settled", required=False)
    discard_label = _text("A label that discards the item")
    mask_handles = forms.BooleanField(label="Mask @handles", required=False)
    lease_seconds = _number("Seconds that a page may be held")
    seed = _number("Seed")

    def __init__(self, data: Any, files: Any, start: Design, name: str = "") -> None:
        """`name` is offered for a new study. One that exists keeps its own."""
        self.start = msgspec.structs.asdict(start) | {
            "labels": msgspec.to_builtins(start.labels),
            "checks": msgspec.to_builtins(start.checks),
        }
        lines = [
            " | ".join([label.value, label.name, label.help]).removesuffix(" | ")
            if label.help or label.name != label.value
            else label.name
            for label in start.labels
        ]
        initial = {
            "name": name,
            "labels": "\n".join(lines),
            "tie": len(lines) > 2,
            "reward": as_decimal(start.reward),
        }
        super().__init__(data, files, initial=self.start | initial)
        del self.fields["labels" if start.kind == "pair" else "tie"]
        if not name:
            del self.fields["name"]
        self.fields["currency"].choices = sorted({*self.fields["currency"].choices, (start.currency,) * 2})  # type: ignore[attr-defined]

    def sections(self) -> Iterator[tuple[str, bool, list[forms.BoundField]]]:
        """Each title, whether it stands open, and its fields."""
        for number, (title, names) in enumerate(SECTIONS.items()):
            fields = [self[name] for name in names if name in self.fields]
            yield title, number < OPEN_SECTIONS or any(field.errors for field in fields), fields

    def edited(self) -> list[str]:
        """The fields that the researcher has changed."""
        return [name for name in self.changed_data if name != "name"]

    def clean(self) -> None:
        if self.errors:
            return
        fields = dict(self.start)
        for name in self.edited():
            try:
                fields |= self._read(name, self.cleaned_data[name])
            except UserError as error:
                self.add_error(name, str(error))
        try:
            self.design = checked(fields)
        except BadDesign as bad:
            name = bad.field.partition("[")[0]
            self.add_error(name if name in self.fields else None, str(bad))

    def _read(self, name: str, value: Any) -> dict[str, Any]:
        """The settings that a field's value stands for."""
        if name == "labels":
            rows = [
                [part.strip() for part in line.split("|", 2)] for line in value.splitlines() if line.strip()
            ]
            return {
                name: [
                    dict(zip(["value", "name", "help"], row, strict=False)) if row[1:] else row[0]
                    for row in rows
                ]
            }
        if name == "tie":
            return {
                "labels": self.start["labels"][:2]
                + [{"value": TIE, "name": "They are about the same"}] * value
            }
        if name == "check_file":
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder, Path(value.name).name)).write_bytes(value.read())
                return {"checks": read_checks(path)}
        if name == "items":
            return {name: value, "more_items": []}
        if name == "reward":
            return {name: from_decimal(value)}
        return {name: value.replace("\r\n", "\n") if isinstance(value, str) else value}
