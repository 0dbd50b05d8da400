"""The preview of a table of outputs, where the researcher chooses the systems and how they are judged."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from django import forms
from django.http import QueryDict
from msgspec.structs import replace

from annotation.datasets.outputs import (
    DESIGNS,
    MAX_SIZE,
    USUAL_SIZE,
    Drawing,
    Way,
    drawing_of,
    notes_for,
    require_rivals,
)
from annotation.models import Dataset
from annotation.plurals import counted
from annotation.questions.rank import MAX_RANKED
from annotation.studies.editing import free_name
from console.forms.files import NamedForm
from console.uploading.controls import REFRESHES, Controls
from console.uploading.preview import Preview
from tabular.reading import BY_FILE, NONE, Unclear
from tabular.systems.outputs import OutputReading, Outputs, output_tables, outputs_in
from tabular.systems.outputs_columns import ALIKE_NAMES, EMPTY_CELLS, SAMPLES

USUAL_DESIGN = "compare"
# Among more systems, none starts ticked, so that a few are quick to pick.
FEW_SYSTEMS = 8


class Offered(NamedTuple):
    to: str
    way: Way
    # How many items there are to draw from, in words.
    size: str


class DrawingForm(NamedForm):
    size = forms.IntegerField(
        label="Items to make",
        required=False,
        min_value=1,
        max_value=MAX_SIZE,
        help_text="Fewer are a balanced sample",
    )
    set_size = forms.IntegerField(
        label="Outputs to rank at once", required=False, min_value=2, max_value=MAX_RANKED
    )
    seed = forms.IntegerField(
        label="Seed", required=False, min_value=0, max_value=2**32 - 1, help_text="Another gives another draw"
    )

    def __init__(self, sent: QueryDict, to: str, name: str) -> None:
        """An empty name stands for `name`, which follows the design."""
        super().__init__(sent)
        self.fields["name"].required = False
        if to != "rank":
            del self.fields["set_size"]
        for field in self.fields.keys() - {"name"}:
            self.fields[field].widget.attrs |= REFRESHES
        self.suggest(name=name, seed=0)

    def suggest(self, **usual: object) -> None:
        for name in usual.keys() & self.fields.keys():
            self.fields[name].widget.attrs["placeholder"] = usual[name]


class OutputsPreview(Preview):
    READING = OutputReading
    title = "Which systems, and how should people judge them?"
    button = "Continue"
    opening = "console/uploading/outputs.html"

    def __init__(self, files: Sequence[Path], sent: QueryDict) -> None:
        super().__init__(files, sent)
        self.to = str(sent["to"]) if sent.get("to") in DESIGNS else USUAL_DESIGN
        self.name = free_name(f"{self.stem()}-{self.to}", Dataset)
        self.form: DrawingForm = DrawingForm(sent, self.to, self.name)
        self.outputs: Outputs | None = None

    def read(self) -> None:
        self.tables = output_tables(self.files, self.said)
        try:
            outputs = outputs_in(self.tables, self.said)
        except Unclear as doubt:
            if doubt.part != "systems":
                raise
            # They were ticked when another column named the systems.
            self.said = replace(self.said, systems="")
            outputs = outputs_in(self.tables, self.said)
        self.outputs, drawing, roles = outputs, self.drawing(), outputs.roles
        self.roles = dict.fromkeys(roles.prompt_id, "prompt's id") | dict.fromkeys(roles.prompt, "prompt")
        self.roles |= {roles.system: "system"} | dict.fromkeys(roles.output, "outputs")
        self.facts = [counted(len(outputs.systems), "system"), counted(len(outputs.prompts), "prompt")]
        if self.has_one_ticked():
            return
        require_rivals(outputs, drawing)
        count, possible = drawing.count(outputs), drawing.possible(outputs)
        self.facts.append(
            counted(count, DESIGNS[self.to].noun) + (f" of {possible:,}" if count < possible else "")
        )
        self.notes = outputs.table.notes + notes_for(outputs, drawing)
        self.form.suggest(
            size=f"All {possible:,}"
            if possible <= USUAL_SIZE
            else f"{Drawing(to=drawing.to).count(outputs):,}",
            set_size=Drawing(to="rank").together(len(outputs.systems)),
        )

    def drawing(self) -> Drawing:
        self.form.is_valid()
        return drawing_of(self.form.cleaned_data | {"to": self.to})

    def has_one_ticked(self) -> bool:
        return bool(self.outputs and len(self.outputs.systems) == 1 < len(self.outputs.every_system))

    def has_many(self) -> bool:
        return bool(self.outputs and len(self.outputs.every_system) > FEW_SYSTEMS)

    def ticked(self) -> list[str]:
        return self.outputs.systems if self.outputs and (self.said.systems or not self.has_many()) else []

    def ticked_as_text(self) -> str:
        return json.dumps(self.ticked())

    def offered(self) -> list[Offered]:
        """Each design, with how many items it could have."""
        offered = []
        for to, way in DESIGNS.items():
            drawing = self.drawing() if to == self.to else drawing_of({"to": to})
            possible = drawing.possible(self.outputs) if self.outputs and not self.has_one_ticked() else 0
            offered.append(Offered(to, way, counted(possible, way.noun) if possible else ""))
        return offered

    def choices(self) -> Any:
        """The systems and the design need no second look, as they are plain to see while they are chosen."""
        return replace(self.said, systems="").parts()

    def is_ready(self) -> bool:
        return super().is_ready() and not self.has_one_ticked()

    def found(self) -> OutputReading:
        return OutputReading(**super().found().parts() | (self.outputs.roles.parts() if self.outputs else {}))

    def controls(self) -> list[Controls]:
        controls = Controls("Which column is which", self.state())
        if names := list(controls.words.headings):
            controls.add_ticks(
                "prompt", names, "Workers see each of these, such as a source and its reference"
            )
            controls.add_ticks("output", names, "One column, or one for each system")
            several = [BY_FILE] if len(self.tables) > 1 else []
            controls.add_select("system", [*names, *several, NONE])
            controls.add_select("prompt_id", [*names, NONE])
        for part, values in (("samples", SAMPLES), ("alike_names", ALIKE_NAMES), ("empty", EMPTY_CELLS)):
            if controls.is_needed(part):
                controls.add_select(part, values)
        # Which columns are systems is a guess, and so stays in sight.
        controls.stays_open = bool(self.outputs and self.outputs.roles.system == NONE)
        return [controls, *super().controls()]

    def job(self) -> tuple[str, dict[str, Any]]:
        return "import_outputs", {
            "name": self.form.cleaned_data["name"] or self.name,
            "drawing": msgspec.to_builtins(self.drawing()),
            "reading": self.said.parts(),
        }
