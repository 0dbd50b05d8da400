"""A stored study's design as a form. It saves only what was edited, so an old tab cannot undo a newer one."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from django import forms

from annotation.models import Study
from annotation.studies.design import design_of
from annotation.studies.editing import locked_fields
from console.forms.design import DesignForm

# The fields that go by another name in the design.
SETTING_OF = {"tie": "labels", "check_file": "checks"}


class SettingsForm(DesignForm):
    def __init__(self, data: Any, files: Any, study: Study) -> None:
        super().__init__(data, files, design_of(study))
        if self.start["more_items"]:
            self.initial["items"] = study.item_count
        fixed = locked_fields(study)
        self.locked = {name for name in self.fields if SETTING_OF.get(name, name) in fixed}
        self.now = {name: self._digest(name, self.initial.get(name)) for name in self.fields}
        # By field that could be edited when the page was opened, what it then held.
        self.seen = {
            name: digest for name, digest in self.now.items() if name not in self.locked or name in self.data
        }
        with suppress(ValueError, AttributeError):
            self.seen = {name: str(held) for name, held in json.loads(self.data.get("seen", "")).items()}
        for name, field in self.fields.items():
            field.disabled = name not in self.seen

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
        for name in self.edited():
            if name in self.locked:
                self.add_error(
                    name, "This has been locked since you opened the page. Put it back, to save the rest."
                )
            elif self.seen[name] != self.now[name]:
                self.add_error(
                    name, "Someone has changed this since you opened the page. Save again to replace that."
                )
                self.seen[name] = self.now[name]
        super().clean()

    def _digest(self, name: str, value: Any) -> str:
        """The same for a stored value and for that value as it comes back from a browser."""
        if isinstance(self.fields[name], forms.BooleanField):
            value = bool(value)
        text = "" if value is None else str(value).replace("\r\n", "\n").strip()
        return hashlib.sha256(text.encode()).hexdigest()[:12]
