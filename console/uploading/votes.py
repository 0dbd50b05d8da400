"""The preview of people's votes, for a new study or one that exists."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from django.http import QueryDict

from annotation.imports.forecast import forecast
from annotation.imports.new_study import plan_study, read_for_study
from annotation.imports.reading import AnswerFile, purpose_of
from annotation.models import Study
from annotation.plurals import counted
from annotation.studies.editing import free_name
from console.forms.files import StudyNameForm
from console.uploading.controls import Controls
from console.uploading.doubts import LABELS_OFFERED
from console.uploading.grids import Grid
from console.uploading.preview import Outcome, Preview
from console.uploading.spans import span_facts, span_grid, span_tallies
from console.uploading.tallies import Tally
from console.uploading.wording import CONTROLS
from tabular.reading import ANY_OTHER, BY_FILE, BY_ROW, NONE, ROWS_ARE, Unclear, VoteReading
from tabular.spans.offsets import COUNTINGS
from tabular.table import column_name
from tabular.votes import VoteFile
from tabular.votes.reading import tables_of_votes
from tabular.votes.repeats import LAST

NAMES_SHOWN = 12
# By which way round the table lies, what the columns of `item`, `worker` and `label` hold.
ROLES = {"items": ("item", "a {}'s labels", "label"), "workers": ("item", "{}", "an item's labels")}
USUAL_ROLES = ("item", "{}", "label")
# By field of a forecast, what its votes are called, what becomes of them, and whether that needs care.
OUTCOMES = {
    "new": ("new", "To be added to the study.", False),
    "late": ("late", "Beyond an item's quota: kept, but in no statistic.", True),
    "same": ("already there", "Nothing changes.", False),
    "completed": ("with further answers", "Added to the stored vote.", False),
    "differing": ("with another answer", "The stored answer stays.", True),
}


class VotesPreview(Preview):
    READING = VoteReading
    title = "Are these the votes?"
    # Who gave the labels, and what one is called.
    WHO, WHAT = "worker", "vote"

    def __init__(self, files: Sequence[Path], sent: QueryDict, study: Study | None = None) -> None:
        super().__init__(files, sent)
        self.study, self.task = study, study.task if study else None
        self.file: VoteFile | None = None
        # The name of the model whose predictions they are, which may be empty. None for people's votes.
        self.model: str | None = None
        self.voters = ""
        if not study:
            # A file often bears a worker's name, and viewers, who may know only pseudonyms, see the study's.
            self.form = StudyNameForm.continuing(sent, free_name("votes"))

    def read(self) -> None:
        self.tables = tables_of_votes(purpose_of(self.task, self.said, self.model), self.files, self.said)
        self.facts = [counted(sum(len(table.rows) for table in self.tables), "row")]
        self._mark_columns(self.said)
        read = self.answers()
        self.file = file = read.file
        self._mark_columns(file.reading)
        if len(file.kinds) > 1 and not file.tool:
            self.roles |= dict.fromkeys(map(column_name, file.kinds), "label")
        self.tool, self.notes = file.tool, file.notes
        try:
            votes = self.taken(read)
        except Unclear as doubt:
            if doubt.part != "item" or doubt.choices:
                raise
            others = [name for name in self._offered("item") if name not in self.roles]
            raise Unclear(doubt.problem, "item", others) from None
        names = votes["worker"].unique().tolist()
        self.facts = [
            counted(len(names), self.WHO),
            counted(votes["item"].nunique(), "item"),
            counted(len(votes), self.WHAT),
        ]
        self.voters = ", ".join(name[:40] for name in names[:NAMES_SHOWN])
        if len(names) > NAMES_SHOWN:
            self.voters += f" and {len(names) - NAMES_SHOWN:,} more"
        self.tallies = []
        for key, kind in file.kinds.items():
            title, answers = key if len(file.kinds) > 1 else "Label", file.answers.loc[votes.index, key]
            if kind == "spans":
                self.tallies += span_tallies(title, answers)
                self.facts += span_facts(answers, self.WHAT) if len(file.kinds) == 1 else []
            elif kind != "text":
                self.tallies.append(Tally(title, f"{self.WHAT.capitalize()}s", _label_counts(answers, kind)))

    def grid(self) -> Grid | None:
        """Offsets say nothing to a reader, so spans are shown by their words."""
        if self.file and not self.doubt and self.file.span_fields:
            return span_grid(self.file, self.WHO, self.WHAT)
        return super().grid()

    def answers(self) -> AnswerFile:
        """The votes of the tables, as the import reads them."""
        if self.study:
            return read_for_study(self.study, self.tables, self.said)
        return plan_study(self.tables, self.said).read

    def taken(self, read: AnswerFile) -> pd.DataFrame:
        """Those of the file's votes that the import takes. It also works out what would become of them."""
        if self.study:
            counts = forecast(self.study, read)._asdict()
            self.outcomes = [Outcome(n, *OUTCOMES[fate]) for fate, n in counts.items() if n or fate == "new"]
        return read.file.votes

    def job_title(self) -> str:
        """It names no file, since that would outlast the erasure of a worker whose name it bears."""
        return f"Import {self.WHAT}s"

    def job(self) -> tuple[str, dict[str, Any]]:
        name = self.study.name if self.study else self.form.cleaned_data["name"]
        return "import_votes", {"name": name, "is_new": not self.study, **self.said.parts()}

    def found(self) -> VoteReading:
        return self.file.reading if self.file else VoteReading(**super().found().parts())

    def controls(self) -> list[Controls]:
        meanings = [] if self.doubt and self.doubt.labels else [self.meanings()]
        return [self._places(), *meanings, *super().controls()]

    def is_answered_by_ticks(self) -> bool:
        """Whether the doubt is about a part that may take several columns."""
        return self.doubt is not None and f"{self.doubt.part}-ticked" in self._places().fields

    def meanings(self) -> Controls:
        """A select for each label: for those in doubt, or else for all that the file has."""
        controls = Controls(CONTROLS["match"], self.state())
        if self.doubt and self.doubt.labels:
            labels = dict.fromkeys([*self.said.match, *self.doubt.labels])
            # Those in doubt must not be crowded out by those that are settled.
            asked = self.doubt.labels if len(labels) > LABELS_OFFERED else labels
            controls.add_meanings(asked, self.doubt.choices, self.doubt.may_stay)
            return controls
        read = dict.fromkeys(label for tally in self.tallies for label in tally.counts)
        matched = self.found().match | self.said.match
        questions = self.task.questions if self.task else []
        known = [
            label
            for question in questions
            if question.is_categorical() or question.marked_column()
            for label in question.labels()
        ]
        own = dict.fromkeys(label for label in [*read, *matched] if label != ANY_OTHER)
        options = list(dict.fromkeys(known or own))[:LABELS_OFFERED]
        labels = (
            dict.fromkeys([*matched, *read]) if len(own) > LABELS_OFFERED else dict.fromkeys([*own, *matched])
        )
        controls.add_meanings(labels, options, may_stay=not self.task or self.model is not None)
        return controls

    def _places(self) -> Controls:
        """The controls that say where in the tables the votes are."""
        controls = Controls(f"Where the {self.WHAT}s are", self.state())
        if self.said.round or controls.is_needed("round"):
            controls.add_text("round", "Its number. Give several, with commas, if they belong together")
        if not self.tables and not self.said.parts().keys() - self.said.of_tables().parts().keys():
            return controls
        if not self.tool:
            controls.add_select("rows_are", ROWS_ARE)
        if self.task and (not self.task.only or controls.is_needed("question")):
            controls.add_select("question", self.task.by_key, "The study's question that the labels answer")
        controls.add_select("repeats", [LAST], f"Where one {self.WHO} labelled an item twice")
        controls.add_text("leave_out", f"{self.WHO.capitalize()}s, files or sheets, with commas between them")
        way = self.said.rows_are or self.found().rows_are
        if way != "workers" or controls.is_needed("item"):
            by_file = [BY_FILE] if len(self.tables) > 1 and not self.tool else []
            hint = (
                "Tick several if together they name it. They are joined in the order in which you tick them"
            )
            controls.add_ticks("item", [*by_file, *self._offered("item"), BY_ROW], hint)
        workers = [*self._offered("worker"), *([] if way in ROLES else [BY_FILE])]
        controls.add_ticks("worker", workers, f"Tick several if each {self.WHO} has a column")
        if way == "workers":
            controls.add_ticks("label", self._offered("label"), "The columns that are items")
        elif way != "items" or controls.is_needed("label"):
            controls.add_ticks("label", self._offered("label"), "Tick several if each is a question")
        has_spans = self.file is not None and "spans" in self.file.kinds.values()
        if has_spans or controls.is_needed("text"):
            fields = map(str, self.file.others) if self.file else self._offered("text")
            controls.add_select("text", [*fields, NONE], "The column that the spans are on")
        if self.found().offsets or controls.is_needed("offsets"):
            controls.add_select("offsets", COUNTINGS)
        controls.order_fields(["item", "worker", "label", "rows_are"])
        return controls

    def _offered(self, part: str) -> list[str]:
        """What could be the item, the worker or the label: the fields of a tool's export, or the columns."""
        if self.file and self.file.choices and self.tool:
            return self.file.choices.get(part, [])
        columns = [name for table in self.tables for name in table.header if name]
        choices = self.doubt.choices if self.doubt and self.doubt.part == part else []
        return list(dict.fromkeys([*columns, *(choice for choice in choices if "," not in choice)]))

    def _mark_columns(self, reading: VoteReading) -> None:
        roles = ROLES.get(reading.rows_are, USUAL_ROLES)
        self.roles = {
            name: role.format(self.WHO)
            for given, role in zip((reading.item, reading.worker, reading.label), roles, strict=True)
            for name in [given, *given.split(",")]
            if name
        }


def _label_counts(answers: pd.Series, kind: str) -> dict[str, int]:
    """How often each label was given, the commonest first. Each option of a list counts by itself."""
    counts: Counter[str] = Counter()
    for cell, count in answers[answers != ""].value_counts().items():
        for label in _options_in(str(cell)) if kind == "multi" else [str(cell)]:
            counts[label] += count
    return dict(counts.most_common())


def _options_in(cell: str) -> list[str]:
    try:
        return list(map(str, json.loads(cell))) if cell.startswith("[") else [cell]
    except ValueError:
        return [cell]
