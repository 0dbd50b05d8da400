"""What all previews have in common: the reading, the doubt, the first rows, and the proof of having been seen."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.text import slugify
from msgspec.structs import replace

from console.uploading.controls import Controls, State, found_unasked, reading_sent, table_controls
from console.uploading.doubts import ACTION, Doubt, answer_in, doubt_of
from console.uploading.grids import Grid, RawFile, grid_of, raw_file
from console.uploading.tallies import Tally
from console.uploading.wording import Words, without_flags
from errors import UserError
from tabular import Reading, Table
from tabular.reading import NONE
from tabular.table import shared_parts

# The hidden field that says which reading a page showed.
PREVIEWED = "reading-previewed"
# The doubts that are answered by looking at the file as it is written.
SEEN_IN_THE_FILE = ("header", "quotes", "separator", "skip_rows")


class Outcome(NamedTuple):
    """What storing would do with some of an upload."""

    number: int
    what: str
    why: str
    needs_care: bool = False


class Preview:
    """An upload, read once by what its page sent. A subclass reads its kind of file, and says what to store."""

    READING: ClassVar[type[Reading]] = Reading
    # The page's heading, and its button that stores.
    title = "Is this read rightly?"
    button = "Import"
    # The template of what is to be chosen, above what was understood.
    opening = ""

    def __init__(self, files: Sequence[Path], sent: QueryDict) -> None:
        self.files, self.sent = list(files), sent
        self.said: Any = reading_sent(self.READING, sent)
        self.doubt: Doubt | None = None
        # What `read` finds, as far as it gets.
        self.tables: list[Table] = []
        self.facts: list[str] = []
        self.tool = ""
        # By column, its role.
        self.roles: dict[str, str] = {}
        self.tallies: list[Tally] = []
        self.outcomes: list[Outcome] = []
        self.notes: list[str] = []
        # Where the user says which column is which.
        self.columns: Any = None
        # Whatever else must be said before storing, such as a name.
        self.form = forms.Form(sent or None)

    def read(self) -> None:
        raise NotImplementedError

    def job(self) -> tuple[str, dict[str, Any]]:
        """The name of one of `storing.READERS`, and its options."""
        raise NotImplementedError

    def look(self) -> None:
        """Read the files, and keep what stands in the way as a doubt."""
        try:
            self.read()
        except UserError as error:
            self.doubt = doubt_of(error, self.words())

    def words(self) -> Words:
        return Words(self.tables)

    def question(self) -> str:
        """The heading of the doubt."""
        return self.words().say(self.doubt.question()) if self.doubt else ""

    def job_title(self) -> str:
        return f"Read {self.files[0].name}"

    def answer(self) -> dict[str, Any]:
        """What was said with an answer's button, by part or role."""
        return answer_in(self.sent.get(ACTION, ""))

    def choices(self) -> Any:
        """All that the user has said which bears on what the page shows."""
        return [self.said.parts(), self.columns and self.columns.initial]

    def digest(self) -> str:
        shown = json.dumps([type(self).__name__, list(map(str, self.files)), self.choices()], sort_keys=True)
        return hashlib.sha256(shown.encode()).hexdigest()[:16]

    def is_submitted(self) -> bool:
        """Whether the button that stores was pressed."""
        return bool(self.sent) and ACTION not in self.sent

    def was_seen(self) -> bool:
        """Whether the page that was sent showed this very reading."""
        return self.sent.get(PREVIEWED) == self.digest()

    def is_ready(self) -> bool:
        """Whether nothing stands in the way of storing it."""
        return not self.doubt and self.form.is_valid()

    def said_as_text(self) -> str:
        return json.dumps(self.said.parts())

    def unasked_as_text(self) -> str:
        return json.dumps(self.state().unasked)

    def state(self) -> State:
        found = self.found()
        return State(self.said, found, found_unasked(found, self.said, self.sent), self.doubt, self.words())

    def found(self) -> Reading:
        """The reading that was used, as far as all the tables share it."""
        return Reading(**shared_parts([table.reading for table in self.tables])) if self.tables else Reading()

    def settled(self) -> dict[str, Any]:
        """The reading for a job that would look for other columns, and so might find another header."""
        return replace(self.found(), **self.said.parts()).parts()

    def stem(self) -> str:
        """A name that goes by the first file's."""
        return slugify(self.files[0].name.partition(".")[0])[:60] or "data"

    def shown_notes(self) -> list[str]:
        notes = self.notes or [note for table in self.tables for note in table.notes]
        return list(map(self.words().say, map(without_flags, dict.fromkeys(notes))))

    def shown_tallies(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.counts]

    def shown_controls(self) -> list[Controls]:
        return [group for group in self.controls() if group.fields]

    def table_paths(self) -> AbstractContextManager[list[Path]]:
        """Those of its files that are read as tables."""
        return nullcontext(self.files)

    @cached_property
    def raw(self) -> RawFile:
        if self.doubt and (not self.tables or self.doubt.part in SEEN_IN_THE_FILE):
            with suppress(UserError), self.table_paths() as paths:
                return raw_file(paths, self.said, self.doubt.problem)
        return RawFile()

    def grid(self) -> Grid | None:
        if self.raw.grid or not self.tables:
            return self.raw.grid
        table, reading = self.tables[0], self.tables[0].reading
        caption = [table.name]
        if reading.sheet and len(self.tables) == 1:
            caption.append(f"sheet {reading.sheet.replace(',', ', ')}")
        if reading.header:
            caption.append("no header row" if reading.header == NONE else f"header in row {reading.header}")
        if len(self.tables) > 1:
            caption.append(f"the first of {len(self.tables):,} tables")
        return grid_of(table, self.roles, " · ".join(caption))

    def controls(self) -> list[Controls]:
        parts = {*self.raw.parts, *(part for table in self.tables for part in table.reading.parts())}
        sheets = self.tables[0].sheets if self.tables else self.raw.sheets
        return [table_controls(self.state(), parts, sheets, max(len(self.files), len(self.tables)) > 1)]
