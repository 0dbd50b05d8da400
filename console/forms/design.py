"""A study's design as a form. Design itself does the checking, as it does for a file."""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict

from annotation.models import Dataset
from annotation.questions.task import LABEL
from annotation.studies.design import Design, checked
from annotation.studies.fitting import fitted
from annotation.validation import BadDesign
from console.builder.outline import PARTS, Outline, sentence
from console.builder.previewing import ITEMS_PREVIEWED
from console.uploading.checks import checks_sent
from console.uploading.doubts import ACTION
from console.uploading.wording import problem_of
from crowds.money import as_decimal, from_decimal
from errors import UserError

# The settings that follow the questions.
SECTIONS = {
    "Votes and pay": [
        "items",
        "votes_per_item",
        "overlap",
        "items_per_page",
        "reward",
        "currency",
        "seconds_per_item",
    ],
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
    "Labels and the draw": ["method", "stop_early", "stop_on", "mask_handles", "lease_seconds", "seed"],
}
OPEN_SECTIONS = 1


def _text(label: str, help_text: str = "", rows: int = 0, required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else None
    return forms.CharField(
        label=label, help_text=help_text, required=required, widget=widget, max_length=100_000
    )


def _number(label: str, help_text: str = "", required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, required=required, min_value=0)


class DesignForm(forms.Form):
    # The fields of SECTIONS that its page shows elsewhere.
    SHOWN_APART: tuple[str, ...] = ()

    name = _text("Name", "For you, and for the address of its pages", required=True)
    title = _text("Title", "What workers see at the top", required=True)
    instructions = _text("Instructions", "Markdown. Examples help more than definitions", 6)
    layout = forms.ChoiceField(
        label="Width of the page",
        required=False,
        choices=[("", "By the length of the texts"), ("narrow", "One column"), ("wide", "The whole window")],
    )

    items = _number("Items", "Empty for all of them", required=False)
    votes_per_item = _number("Votes for each item")
    overlap = _number("Overlap, in percent", "The rest get one vote", required=False)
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
        widget=forms.FileInput({"data-sends": "checks"}),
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
    stop_on = forms.CharField(label="The question that settles it", required=False, widget=forms.Select)
    mask_handles = forms.BooleanField(label="Mask @handles", required=False)
    lease_seconds = _number("Seconds that a page may be held")
    seed = _number("Seed")

    def __init__(self, data: Any, files: Any, start: Design, dataset: Dataset, name: str = "") -> None:
        """`name` is offered for a new study. One that exists keeps its own."""
        self.start, self.dataset, self.outline = start, dataset, Outline(start)
        self.is_saving = data is not None and ACTION not in data
        # What the form stands for, and that as fitted to the first items. None until it is found valid.
        self.design: Design | None = None
        self.previewed: Design | None = None
        # Where the design is at fault, and how.
        self.fault = ""
        initial = {"name": name, "reward": as_decimal(start.reward)}
        super().__init__(data, files, initial=msgspec.structs.asdict(start) | initial)
        self.initial.update(self.outline.settings())
        self.fields["currency"].choices = sorted({*self.fields["currency"].choices, (start.currency,) * 2})  # type: ignore[attr-defined]
        if name:
            self._let_keys_follow_prompts()
        else:
            del self.fields["name"]
        self.editable = self.editable_parts()
        if isinstance(data, QueryDict):
            self.outline.read(data, self.editable)
            self.outline.act(data.get(ACTION, ""))
        self._offer_questions_to_stop_on()
        # The table of checks that was sent, now or earlier.
        self.check_upload = (
            None if self.fields["check_file"].disabled else checks_sent(data, self.files.get("check_file"))
        )

    def editable_parts(self) -> Collection[str]:
        return PARTS

    def sections(self) -> Iterator[tuple[str, bool, list[forms.BoundField]]]:
        """Each title, whether it stands open, and its fields."""
        for number, (title, names) in enumerate(SECTIONS.items()):
            fields = [self[name] for name in names if name not in self.SHOWN_APART]
            yield title, number < OPEN_SECTIONS or any(field.errors for field in fields), fields

    def edited(self) -> list[str]:
        """The fields and the parts of the outline that stand in for those of the starting design."""
        changed = dict.fromkeys([*self.changed_data, *(["check_file"] if self.check_upload else [])])
        return [*(name for name in changed if name != "name" and name in self.cleaned_data), *PARTS]

    def clean(self) -> None:
        self.cleaned_data |= self.outline.settings()
        self._take_checks()
        settings, edited = msgspec.to_builtins(self.start), self.edited()
        for name in edited:
            try:
                settings |= self._read(name, self.cleaned_data[name])
            except UserError as error:
                self.add_error(name, problem_of(error))
        if "questions" in edited and (id_ := settings.get("stop_on")):
            settings["stop_on"] = self.outline.keys()["questions"].get(id_, id_)
        if "questions" in edited and self.start.systems:
            settings["systems"]["lower_is_better"] = self._lower_is_better(self.start.systems.lower_is_better)
        try:
            self.outline.check()
            design = checked(settings)
            self.design, self.previewed = design, fitted(design, self.dataset, ITEMS_PREVIEWED)
        except BadDesign as bad:
            self.refuse(bad)

    def _lower_is_better(self, before: list[str]) -> list[str]:
        """The list with each question's new key, lest its ranking turn over. An earlier round needs the old one."""
        keys = self.outline.keys()["questions"]
        old = [key for key in before if key not in keys.values()]
        return [*old, *(new for key, new in keys.items() if key in before)]

    def _take_checks(self) -> None:
        """A table of checks counts only on saving, and only as it was previewed."""
        self.cleaned_data.pop("check_file", None)
        if self.check_upload and self.is_saving:
            if self.check_upload.was_seen():
                self.cleaned_data["check_file"] = self.check_upload
            else:
                self.add_error(None, "See below how your checks were read, and then save again.")

    def refuse(self, error: UserError) -> None:
        """Show why the design cannot be used, at the control that is at fault if there is one."""
        if not isinstance(error, BadDesign) or not error.field:
            self.fault = str(error)
            self.add_error(None, self.fault)
        elif where := self.outline.blame(error, unfold=self.is_saving):
            self.fault = f"{where}: {error.problem}."
            self.add_error(None, self.fault)
        elif error.field in self.fields:
            self.fault = f"{self.fields[error.field].label}: {error.problem}."
            self.add_error(error.field, sentence(error.problem))
        else:
            self.fault = str(error)
            self.add_error("check_file" if error.field.startswith("checks") else None, self.fault)

    def _let_keys_follow_prompts(self) -> None:
        """A new study's keys change with its prompts, but for the one that a dataset's label goes to."""
        for card in self.outline.cards["questions"]:
            if card.id != LABEL:
                card.values["key"] = [""]
                self.outline.usual_keys[card.text("prompt")] = card.id

    def _offer_questions_to_stop_on(self) -> None:
        choices = {"": "The only one" if len(self.outline.cards["questions"]) == 1 else "None"}
        for card in self.outline.cards["questions"]:
            if not (question := card.question()) or question.is_categorical():
                choices[card.id] = card.text("prompt")[:80] or "A new question"
        choices.setdefault(self.data.get("stop_on", self.start.stop_on), "A question that cannot settle it")
        self.fields["stop_on"].widget.choices = list(choices.items())
        self.fields["stop_on"].widget.attrs["data-live"] = True

    def _read(self, name: str, value: Any) -> dict[str, Any]:
        """The settings that a field's value stands for."""
        if name == "layout":
            return {name: value or None}
        if name == "check_file":
            return {"checks": value.checks()}
        if name == "items":
            return {name: value, "more_items": []}
        if name == "overlap":
            return {name: 100 if value is None else value}
        if name == "reward":
            return {name: from_decimal(value)}
        return {name: value.replace("\r\n", "\n") if isinstance(value, str) else value}
