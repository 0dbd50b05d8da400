"""The builder's controls. Each turns one setting into the texts that a form holds, and back."""

import math
import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, ClassVar

from annotation.questions.shown import Shown

# What was typed, right or not: by a field's name, each of its values.
Values = dict[str, list[str]]
FORMATS = {
    "text": "Plain text",
    "markdown": "Markdown",
    "code": "Code",
    "chat": "Chat",
    "image": "Image",
    "audio": "Audio",
}
# A longer list of options is edited as lines, since a request takes only so many fields.
MOST_ROWS = 60


@dataclass(frozen=True)
class Control:
    """A line of text. The others differ in their template and in how they read."""

    TEMPLATE: ClassVar[str] = "text"

    name: str
    label: str
    hint: str = ""
    default: Any = None
    is_basic: bool = True
    # For a menu: each value, and its name.
    choices: tuple[tuple[str, str], ...] = ()

    def write(self, value: Any) -> Values:
        """The fields that stand for a setting's value."""
        return {self.name: [value or ""]}

    def read(self, values: Values) -> Any:
        """The setting's value, or None to leave it at its default."""
        return text if (text := self.text(values)).strip() else ""

    def context(self, values: Values) -> dict[str, Any]:
        """What its template needs."""
        return {"value": self.text(values)}

    def text(self, values: Values, ending: str = "") -> str:
        return next(iter(values.get(self.name + ending, [])), "")


class Menu(Control):
    TEMPLATE = "menu"

    def read(self, values: Values) -> Any:
        return self.text(values) or None


class Column(Menu):
    """One of the dataset's columns."""


class Answer(Menu):
    """One of the question's own answers."""


class Number(Control):
    TEMPLATE = "number"

    def write(self, value: Any) -> Values:
        return {self.name: ["" if value in (None, self.default) else f"{value:.15g}"]}

    def read(self, values: Values) -> Any:
        """What is no number stays text, for the design's check to refuse."""
        text = self.text(values).strip()
        try:
            number = float(text)
        except ValueError:
            return text or None
        if not math.isfinite(number):
            return text
        return int(number) if number.is_integer() and abs(number) < 2**53 else number


class Tick(Control):
    TEMPLATE = "tick"

    def write(self, value: Any) -> Values:
        return {self.name: ["on"] if value else []}

    def read(self, values: Values) -> Any:
        return bool(self.text(values))


class WordedTick(Tick):
    """An extra option that can be switched on, and worded."""

    TEMPLATE = "worded_tick"

    def write(self, value: Any) -> Values:
        return super().write(value) | {f"{self.name}-words": [value if isinstance(value, str) else ""]}

    def read(self, values: Values) -> Any:
        return bool(self.text(values)) and (self.text(values, "-words").strip() or True)

    def context(self, values: Values) -> dict[str, Any]:
        return super().context(values) | {"words": self.text(values, "-words")}


class Lines(Control):
    TEMPLATE = "lines"

    def write(self, value: Any) -> Values:
        return {self.name: ["\n".join(value or [])]}

    def read(self, values: Values) -> Any:
        return [line.strip() for line in self.text(values).split("\n") if line.strip()]


class Columns(Control):
    """Some of the dataset's columns, in order."""

    TEMPLATE = "columns"

    def write(self, value: Any) -> Values:
        return {self.name: list(value or [])}

    def read(self, values: Values) -> Any:
        return [column for column in values.get(self.name, []) if column]

    def context(self, values: Values) -> dict[str, Any]:
        return {"chosen": self.read(values)}


class When(Control):
    """Each tick is an earlier question's id and one of its answers. `Outline` turns the ids into keys."""

    TEMPLATE = "when"

    def write(self, value: Any) -> Values:
        return {
            self.name: [f"{id_} {answer}" for id_, answers in (value or {}).items() for answer in answers]
        }

    def read(self, values: Values) -> Any:
        when: dict[str, list[str]] = {}
        for tick in dict.fromkeys(values.get(self.name, [])):
            id_, _, answer = tick.partition(" ")
            when.setdefault(id_, []).append(answer)
        return when


class Rows(Control):
    """A list of rows that can be added, moved and removed. Each cell is a field that the rows repeat."""

    CELLS: ClassVar[tuple[str, ...]]

    def rows(self, values: Values) -> list[list[str]]:
        cells = (values.get(f"{self.name}-{cell}", []) for cell in self.CELLS)
        return [list(row) for row in zip_longest(*cells, fillvalue="")]

    def of_rows(self, rows: list[list[str]]) -> Values:
        cells = {f"{self.name}-{cell}": [row[at] for row in rows] for at, cell in enumerate(self.CELLS)}
        return cells | {f"{self.name}-more": []}

    def context(self, values: Values) -> dict[str, Any]:
        return {"rows": self.rows(values)}


class Options(Rows):
    TEMPLATE = "options"
    CELLS = ("name", "value", "help")

    def rows(self, values: Values) -> list[list[str]]:
        """With the pasted lines, whose cells may stand between tabs as a spreadsheet copies them."""
        lines = [line for line in self.text(values, "-more").split("\n") if line.strip()]
        pasted = [[*line.split("\t", 2), "", ""][:3] for line in lines]
        return [row for row in super().rows(values) if any(row) or not pasted] + pasted

    def write(self, value: Any) -> Values:
        """A value that is just the name is left empty. A number is not, so that naming a point keeps it."""
        rows = [[option["name"], option["value"], option.get("help", "")] for option in value or []]
        for row in rows:
            if row[0] == row[1] and not re.fullmatch(r"-?[\d.]+", row[1]):
                row[1] = ""
        return self.of_rows(rows)

    def read(self, values: Values) -> Any:
        tables = [
            {cell: text.strip() for cell, text in zip(self.CELLS, row, strict=True) if text.strip()}
            for row in self.rows(values)
        ]
        # A hint alone gets an empty name, which is refused as such.
        return [{"name": ""} | table if set(table) == {"help"} else table for table in tables if table]

    def context(self, values: Values) -> dict[str, Any]:
        rows = self.rows(values)
        if len(rows) <= MOST_ROWS or any("\n" in cell or "\t" in cell for row in rows for cell in row):
            return {"rows": rows}
        return {"lines": "\n".join("\t".join(row).rstrip("\t") for row in rows)}


class Fields(Rows):
    """The columns that workers see."""

    TEMPLATE = "fields"
    CELLS = ("column", "title", "as", "language", "alt", "optional")

    def rows(self, values: Values) -> list[list[str]]:
        rows = super().rows(values)
        if added := self.text(values, "-more"):
            rows.append([added, Shown(added).heading, "text", "", "", ""])
        return rows

    def write(self, value: Any) -> Values:
        return self.of_rows(
            [
                [
                    f["column"],
                    f.get("title", Shown(f["column"]).heading),
                    f.get("as", "text"),
                    f.get("language", ""),
                    f.get("alt", ""),
                    "on" if f.get("optional") else "",
                ]
                for f in value or []
            ]
        )

    def read(self, values: Values) -> Any:
        return [
            {
                "column": column,
                "as": format_,
                "language": language.strip(),
                "alt": alt,
                "optional": bool(optional),
            }
            | ({} if title == Shown(column).heading else {"title": title.strip()})
            for column, title, format_, language, alt, optional in self.rows(values)
        ]
