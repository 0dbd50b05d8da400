"""The console's words for the parts of a reading, and for what commands say with flags."""

import re
from collections.abc import Iterable

from annotation.validation import BadDesign
from errors import UserError
from tabular.reading import ALL, BY_FILE, BY_ROW, NONE, TEXT, WRAP, Reading
from tabular.table import Table, column_name

# By part of a reading, the name of its control.
CONTROLS = {
    "sheet": "Sheet",
    "header": "Header row",
    "skip_rows": "Rows to skip",
    "separator": "Separator",
    "quotes": "Quotes",
    "encoding": "Encoding",
    "rows_are": "Each row is",
    "item": "Item",
    "worker": "Worker",
    "label": "Label",
    "text": "Text",
    "offsets": "Offsets count",
    "question": "Question",
    "leave_out": "Leave out",
    "repeats": "Repeated votes",
    "round": "Round",
    "match": "What the labels stand for",
    "prompt": "The prompt",
    "prompt_id": "The prompt's id",
    "system": "What names the system",
    "output": "The outputs",
    "samples": "Several outputs for one prompt",
    "alike_names": "Names that are typed alike",
    "empty": "An empty cell is",
}
QUESTIONS = {
    "sheet": "Which sheet is meant?",
    "header": "Which row holds the headings?",
    "skip_rows": "Which rows are no data?",
    "separator": "What separates the cells?",
    "quotes": "What do the quotes mean?",
    "encoding": "Which encoding is it in?",
    "rows_are": "What is each row?",
    "item": "What names the item?",
    "worker": "Who gave the labels?",
    "label": "Which column holds the labels?",
    "text": "Which text are the spans on?",
    "offsets": "How do the spans' starts and ends count?",
    "question": "Which question do the labels answer?",
    "leave_out": "Whose labels are no votes?",
    "repeats": "Which of the repeated votes counts?",
    "round": "Which round is meant?",
    "match": "What do these labels stand for?",
    "prompt_id": "What tells the prompts apart?",
    "system": "What names the system?",
    "output": "Where are the outputs?",
    "samples": "Which of a system's outputs for one prompt count?",
    "alike_names": "Are these one system?",
    "empty": "What does an empty cell mean?",
}
VALUES = {
    "sheet": {ALL: "All sheets"},
    "header": {NONE: "No header row"},
    "skip_rows": {NONE: "Skip no rows"},
    "separator": {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "bar": "Bar", NONE: "One column"},
    "quotes": {WRAP: "Quotes wrap cells", TEXT: "Quotes are text"},
    "rows_are": {"votes": "A vote", "items": "An item", "workers": "A worker"},
    "item": {BY_FILE: "The file", BY_ROW: "The row's place"},
    "worker": {BY_FILE: "Each file or sheet"},
    "text": {NONE: "No text"},
    "offsets": {
        "characters": "Characters",
        "utf-16": "An emoji twice",
        "characters-lf": "Characters, and CRLF once",
        "utf-16-lf": "An emoji twice, and CRLF once",
        "graphemes": "What looks like one character",
    },
    "leave_out": {NONE: "Leave nobody out"},
    "repeats": {"last": "Keep the later vote"},
    "id": {NONE: "Number the rows"},
    "prompt_id": {NONE: "Their texts"},
    "system": {BY_FILE: "Each file or sheet", NONE: "The columns' headings"},
    "samples": {"all": "All of them", "first": "The first", "last": "The last"},
    "alike_names": {"same": "One system", "apart": "Different systems"},
    "empty": {"output": "An empty output", "missing": "No output"},
}
# The parts whose values are no columns.
OF_THE_FILE = (
    *Reading.__struct_fields__,
    "rows_are",
    "offsets",
    "question",
    "repeats",
    "round",
    "samples",
    "alike_names",
    "empty",
)
FLAG = re.compile(r"(?<![^\s(])--([a-z]+(?:-[a-z]+)*)")

# What a model gives, and who gives it. A quoted label, or a part of a file's name, is none of these words.
FOR_PREDICTIONS = {"vote": "prediction", "worker": "model", "rater": "model"}
ABOUT_VOTES = re.compile(
    r"""(?<!\w)'[^']*'(?!\w)|"[^"]*"|(?<![\w./-])(vote|worker|rater)(s?)(?![\w/-]|\.\w)""", re.IGNORECASE
)


class Words:
    """How one upload is spoken of: its columns as the file spells them, and predictions never as votes."""

    def __init__(self, tables: Iterable[Table] = (), of_predictions: bool = False) -> None:
        self.of_predictions = of_predictions
        # By the name that a reading has for each column, its heading.
        self.headings = {
            name: heading.strip() if column_name(heading) == name else name
            for table in tables
            for name, heading in zip(table.header, table.headings or table.header, strict=False)
            if name
        }

    def say(self, text: str) -> str:
        """A text that was written for votes, as it holds for this upload."""
        return ABOUT_VOTES.sub(self._for_predictions, text) if self.of_predictions else text

    def column(self, name: str) -> str:
        return self.headings.get(name, name)

    def value(self, part: str, value: str, inside: bool = False) -> str:
        """A value of a part of the reading, as a button or an option says it, or as it stands `inside` a phrase."""
        if part not in OF_THE_FILE and value in self.headings:
            return self.column(value)
        if named := VALUES.get(part, {}).get(value):
            named = self.say(named)
        elif part in ("header", "skip_rows"):
            rows = value if ":" in value else f"{'row' if value.isdigit() else 'rows'} {value}"
            named = (
                f"Skip {rows}" if part == "skip_rows" else f"In {rows}" if ":" in value else rows.capitalize()
            )
        elif value in ("", NONE):
            named = "None"
        else:
            names = value.split(",")
            return ", ".join(names if part in OF_THE_FILE else map(self.column, names))
        return named[0].lower() + named[1:] if inside else named

    def _for_predictions(self, found: re.Match[str]) -> str:
        if not found[1] or found[0] in self.headings:
            return found[0]
        word = FOR_PREDICTIONS[found[1].lower()] + found[2]
        return word.capitalize() if found[0][0].isupper() else word


def without_flags(text: str) -> str:
    """A message in which each flag is called as its control is: `--min-words` is “Min words”."""
    return FLAG.sub(lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", text)


def problem_of(error: UserError) -> str:
    """What is wrong, without advice that is meant for the command line."""
    # A design's problem says nothing without the setting that it is about.
    if (problem := getattr(error, "problem", "")) and not isinstance(error, BadDesign):
        return problem if problem.endswith(".") else f"{problem}."
    return without_flags(str(error))
