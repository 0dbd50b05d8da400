"""The console's words for the parts of a reading, and for what commands say with flags."""

import re

from annotation.validation import BadDesign
from errors import UserError
from tabular.reading import ALL, BY_FILE, BY_ROW, NONE, TEXT, WRAP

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
    "question": "Question",
    "leave_out": "Leave out",
    "repeats": "Repeated votes",
    "match": "What the labels stand for",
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
    "question": "Which question do the labels answer?",
    "leave_out": "Whose labels are no votes?",
    "repeats": "Which of the repeated votes counts?",
    "match": "What do these labels stand for?",
}
VALUES = {
    "sheet": {ALL: "All sheets"},
    "header": {NONE: "No header row"},
    "skip_rows": {NONE: "Skip no rows"},
    "separator": {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "bar": "Bar", NONE: "One column"},
    "quotes": {WRAP: "Quotes wrap cells", TEXT: "Quotes are text"},
    "rows_are": {"votes": "A vote", "items": "An item", "workers": "A worker"},
    "item": {BY_ROW: "The row's place"},
    "worker": {BY_FILE: "Each file or sheet"},
    "leave_out": {NONE: "Leave nobody out"},
    "repeats": {"last": "Keep the later vote"},
    "id": {NONE: "Number the rows"},
}
FLAG = re.compile(r"(?<![^\s(])--([a-z]+(?:-[a-z]+)*)")


def value_in_words(part: str, value: str) -> str:
    """A value of a part of the reading, as a button or an option says it."""
    if named := VALUES.get(part, {}).get(value):
        return named
    if part in ("header", "skip_rows"):
        rows = f"{'row' if value.isdigit() else 'rows'} {value}"
        return rows.capitalize() if part == "header" else f"Skip {rows}"
    return "None" if value in ("", NONE) else value.replace(",", ", ")


def without_flags(text: str) -> str:
    """A message in which each flag is called as its control is: `--min-words` is “Min words”."""
    return FLAG.sub(lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", text)


def problem_of(error: UserError) -> str:
    """What is wrong, without advice that is meant for the command line."""
    # A design's problem says nothing without the setting that it is about.
    if (problem := getattr(error, "problem", "")) and not isinstance(error, BadDesign):
        return problem if problem.endswith(".") else f"{problem}."
    return without_flags(str(error))
