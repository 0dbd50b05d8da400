"""The controls for a reading. Each starts at “as found”, so the reading holds only what the user has said."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec
from django import forms
from django.http import QueryDict

from console.uploading.doubts import ACTION, LABELS_OFFERED, Doubt, answer_in
from console.uploading.wording import CONTROLS, Words
from tabular.decoding import CODE_PAGES, UNICODE
from tabular.reading import ALL, ANY_OTHER, QUOTES, SEPARATORS, Reading

AnyReading = TypeVar("AnyReading", bound=Reading)
# The hidden field with the reading that a page was made by. It carries the parts that have no control there.
SAID = "said"
# The hidden field with what was found for each part before the user said anything of it.
FOUND = "found"
AS_FOUND = "As found"
# The builder makes its part of the page afresh when a control with this mark changes, and so does a preview.
REFRESHES = {"data-rebuilds": True}


def reading_sent(kind: type[AnyReading], sent: QueryDict) -> AnyReading:
    """What the user has said of the files: earlier, with this page's controls, and with an answer's button."""
    parts: dict[str, Any] = {}
    with suppress(msgspec.MsgspecError):
        parts = msgspec.json.decode(sent.get(SAID, "{}"), type=kind).parts()
    for part in kind.__struct_fields__:
        name = _field_name(part)
        if f"{name}-ticked" not in sent:
            if name in sent:
                parts[part] = str(sent[name]).replace("\0", "").strip()
        elif set(ticked := sent.getlist(name)) != set(
            before := _decoded(sent[f"{name}-ticked"], list[str], [])
        ):
            # The order of a key's columns matters, so those that were ticked before stay in front.
            parts[part] = ",".join(dict.fromkeys([*(value for value in before if value in ticked), *ticked]))
    answer = {
        part: v for part, v in answer_in(sent.get(ACTION, "")).items() if part in kind.__struct_fields__
    }
    try:
        if "match" in kind.__struct_fields__:
            answer["match"] = _matches(parts.get("match", {}), sent) | answer.get("match", {})
        return msgspec.convert(parts | answer, kind)
    except (msgspec.MsgspecError, TypeError):
        return kind()


def _matches(earlier: Mapping[str, str], sent: QueryDict) -> dict[str, str]:
    """Each label's select sends the label, and its meaning unless that is as found."""
    matches = dict(earlier)
    for name in (name for name in sent if name.startswith(_field_name("match-"))):
        match msgspec.json.decode(str(sent[name]), type=list[str]):
            case [label, meaning]:
                matches[label] = meaning
            case [label]:
                matches.pop(label, None)
    return matches


def _field_name(part: str) -> str:
    return f"{Controls.prefix}-{part}"


def _decoded(text: Any, kind: Any, otherwise: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.MsgspecError:
        return otherwise


def found_unasked(found: Reading, said: Reading, sent: QueryDict) -> dict[str, str]:
    """By part, what the reader chose when it was last left to choose."""
    earlier = _decoded(sent.get(FOUND, "{}"), dict[str, str], {})
    given = said.parts()
    now = {part: value for part, value in found.parts().items() if part not in given and part != "match"}
    return {part: value for part, value in earlier.items() if part in given} | now


class State(NamedTuple):
    """Where a reading stands, which is all that its controls show."""

    said: Reading
    found: Reading
    unasked: Mapping[str, str]
    doubt: Doubt | None
    words: Words


class Controls(forms.Form):
    """A group of controls, which folds away unless one is in use or in doubt. `reading_sent` reads them."""

    prefix = "reading"
    stays_open = False

    def __init__(self, title: str, state: State) -> None:
        super().__init__(use_required_attribute=False)
        self.said, self.found, self.unasked = state.said.parts(), state.found.parts(), state.unasked
        self.title, self.words, self.doubt = state.words.say(title), state.words, state.doubt or Doubt("")
        self.parts: list[str] = []

    def is_open(self) -> bool:
        return self.stays_open or any(part == self.doubt.part or part in self.said for part in self.parts)

    def is_needed(self, part: str) -> bool:
        """Whether a control must be there, whatever the file is."""
        return part in self.said or part == self.doubt.part

    def add_text(self, part: str, hint: str) -> None:
        widget = forms.TextInput({"placeholder": self._as_found(part), **REFRESHES})
        self._add(part, forms.CharField(widget=widget, initial=self.said.get(part), help_text=hint))

    def add_select(self, part: str, values: Iterable[str], hint: str = "") -> None:
        said = self.said.get(part, "")
        options = {value: self.words.value(part, value)[:80] for value in [*values, said] if value}
        choices = [("", self._as_found(part)), *options.items()]
        widget = forms.Select(REFRESHES)
        self._add(part, forms.ChoiceField(choices=choices, widget=widget, initial=said, help_text=hint))

    def add_ticks(self, part: str, values: Sequence[str], hint: str = "") -> None:
        """Several may be ticked. Those that were found are, and count as said only once they are changed."""
        given = self.said.get(part) or self.found.get(part, "")
        ticked = [given] if given in values else [value for value in given.split(",") if value]
        field = forms.MultipleChoiceField(
            choices=[
                (value, self.words.value(part, value)[:80]) for value in dict.fromkeys([*values, *ticked])
            ],
            widget=forms.CheckboxSelectMultiple(REFRESHES),
            initial=ticked,
            help_text=hint,
        )
        self._add(part, field)
        self.fields[f"{part}-ticked"] = forms.CharField(widget=forms.HiddenInput, initial=json.dumps(ticked))

    def add_meanings(self, labels: Collection[str], options: Sequence[str], may_stay: bool) -> None:
        """A select for each label: itself, no vote, or one of the options."""
        said, found = self.said.get("match", {}), self.found.get("match", {})
        shown = list(labels)[:LABELS_OFFERED]
        if len(labels) > LABELS_OFFERED and self.doubt.labels:
            shown.append(ANY_OTHER)
        for number, label in enumerate(dict.fromkeys(shown)):
            words = {meaning: meaning[:80] for meaning in options} | {"": self.words.say("No vote")}
            if may_stay or label in words:
                words[label] = "Itself"
            if label in said:
                words.setdefault(said[label], said[label][:80])
                unsaid = AS_FOUND
            elif label in self.doubt.labels or label == ANY_OTHER:
                unsaid = "Choose…"
            else:
                meaning = found.get(label, label)
                unsaid = f"{AS_FOUND}: {'itself' if meaning == label else meaning[:80] or words[''].lower()}"
            choices = [(json.dumps([label, meaning]), text) for meaning, text in words.items()]
            self.fields[f"match-{number}"] = forms.ChoiceField(
                label="Any other label" if label == ANY_OTHER else label[:80],
                choices=[(json.dumps([label]), unsaid), *choices],
                initial=json.dumps([label, said[label]] if label in said else [label]),
                widget=forms.Select(REFRESHES),
            )
        self.parts.append("match")

    def _add(self, part: str, field: forms.Field) -> None:
        field.label, field.help_text = self.words.say(CONTROLS[part]), self.words.say(str(field.help_text))
        if part == self.doubt.part:
            field.widget.attrs["aria-invalid"] = "true"
        self.fields[part] = field
        self.parts.append(part)

    def _as_found(self, part: str) -> str:
        found = self.unasked.get(part)
        return f"{AS_FOUND}: {self.words.value(part, found, inside=True)[:80]}" if found else AS_FOUND


def table_controls(
    state: State, parts: Collection[str], sheets: Sequence[str], are_several: bool
) -> Controls:
    """The controls for those `parts` of a table's reading that apply to its files, which may be several."""
    controls, doubt = Controls("How the file is read", state), state.doubt
    sheets = sheets or (doubt.choices if doubt and doubt.part == "sheet" else [])
    for_one = ". For one file alone, ann.csv:{}" if are_several else ""

    def applies(part: str) -> bool:
        return part in parts or controls.is_needed(part)

    if len(sheets) > 1 or controls.is_needed("sheet"):
        controls.add_ticks("sheet", [title for title in sheets if title != ALL])
    if applies("header"):
        controls.add_text("header", "Such as 2, or 1-2, or none" + for_one.format(2))
    if applies("header") or applies("skip_rows"):
        controls.add_text("skip_rows", "Such as 7,9-10, or none" + for_one.format(7))
    for part, values in (("separator", SEPARATORS), ("quotes", QUOTES), ("encoding", UNICODE + CODE_PAGES)):
        if applies(part):
            controls.add_select(part, values)
    return controls
