"""A stored study's design as a form. It saves only what was edited, so an old tab cannot undo a newer one."""

import hashlib
import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from django import forms

from annotation.models import Study
from annotation.studies.design import Design, design_of
from annotation.studies.fixed_settings import locked_fields
from console.builder.outline import PART_NAMES, PARTS
from console.forms.design import ACTION, DesignForm

# The fields that go by another name in the design.
SETTING_OF = {"check_file": "checks"}


class SettingsForm(DesignForm):
    def __init__(self, data: Any, files: Any, study: Study) -> None:
        self.study = study
        # The parts of the outline that were edited here, and have since been locked or changed elsewhere.
        self.overtaken: set[str] = set()
        super().__init__(data, files, self.first_design(), study.dataset)

    def first_design(self) -> Design:
        return design_of(self.study)

    def fixed_settings(self) -> set[str]:
        return locked_fields(self.study)

    def editable_parts(self) -> Collection[str]:
        """Work out what the page showed when it was opened, and disable what was locked by then."""
        if self.start.more_items or (self.study.round > 1 and not self.start.items):
            self.initial["items"] = self.study.item_count
        names, fixed = [*self.fields, *PARTS], self.fixed_settings()
        self.locked = {name for name in names if SETTING_OF.get(name, name) in fixed}
        self.now = {name: self._digest(name, self.initial.get(name)) for name in names}
        # By field that could be edited when the page was opened, what it then held.
        self.seen = {
            name: digest for name, digest in self.now.items() if name not in self.locked or name in self.data
        }
        with suppress(ValueError, AttributeError):
            self.seen = {name: str(held) for name, held in json.loads(self.data.get("seen", "")).items()}
        # A part that is put back shows what is stored now, so the page has seen that.
        if (part := self.data.get(ACTION, "").removeprefix("reset ")) in set(PARTS) & set(self.seen):
            self.seen[part] = self.now[part]
        for name, field in self.fields.items():
            field.disabled = name not in self.seen
        return [part for part in PARTS if part in self.seen]

    def seen_as_text(self) -> str:
        return json.dumps(self.seen)

    def edited(self) -> list[str]:
        """The fields that differ both from what the page showed and from what is stored."""
        return [
            name
            for name, value in self.cleaned_data.items()
            if name in self.seen and self._digest(name, value) not in (self.seen[name], self.now[name])
        ]

    def clean(self) -> None:
        super().clean()
        for name in self.edited() if self.is_saving else []:
            if name in self.locked:
                self._object(
                    name, "This has been locked since you opened the page. Put it back, to save the rest."
                )
            elif self.seen[name] != self.now[name]:
                self._object(
                    name, "Someone has changed this since you opened the page. Save again to replace that."
                )
                self.seen[name] = self.now[name]

    def _object(self, name: str, problem: str) -> None:
        if name in PARTS:
            self.outline.problems[name] = problem
            self.overtaken.add(name)
            self.add_error(None, f"{PART_NAMES[name]}: {problem}")
        else:
            self.add_error(name, problem)

    def _digest(self, name: str, value: Any) -> str:
        """The same for a stored value and for that value as it comes back from a browser."""
        if name in PARTS:
            value = json.dumps(list(map(_with_ticks_sorted, value)), sort_keys=True).replace(r"\r\n", r"\n")
        elif isinstance(self.fields[name], forms.BooleanField):
            value = bool(value)
        text = "" if value is None else str(value).replace("\r\n", "\n").strip()
        return hashlib.sha256(text.encode()).hexdigest()[:12]


def _with_ticks_sorted(settings: dict[str, Any]) -> dict[str, Any]:
    """A condition's answers come back in the order of the page, which is no change."""
    return settings | {"when": {key: sorted(answers) for key, answers in settings.get("when", {}).items()}}
