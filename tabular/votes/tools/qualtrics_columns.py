"""Finds the columns of a Qualtrics export that hold answers, and reads their cells."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from tabular.table import Table
from tabular.votes.tools.answers import Answer, is_prose, labels_in

ABOUT_THE_RESPONSE = re.compile(
    r"startdate|enddate|status|ipaddress|progress|duration.*|finished|recordeddate|response(id|set)"
    r"|recipient\w+|external(data)?reference|location(latitude|longitude|accuracy)|distributionchannel"
    r"|userlanguage|v\d|v10|sc\d+(_\d)?|q_[a-z]\w+|prolific_p?id|study_id|session_id"
)
# Timers, the order of display, the browser, and what Qualtrics makes of a text.
NO_ANSWER = re.compile(
    r"(first|last)[ _]click|page[ _]submit|click[ _]count|_DO(_|$)|^DO-|^timing ?-|^browser meta info"
    r"|_(browser|version|operating system|resolution)$| - (parent )?topics$| - sentiment( \w+)?$",
    re.IGNORECASE,
)
LOOP = re.compile(r"(?P<before>\d+)_(?P<name>.+)|(?P<stem>.+?) ?\((?P<after>\d+)\)")
PART = re.compile(r"(.+)_\d+")
# Ticks have a comma between them and no space.
BETWEEN_TICKS = re.compile(r",(?!\s|\d{3}\b)")
SEEN_BUT_UNANSWERED = "-99"


@dataclass(frozen=True)
class Column:
    heading: str
    place: int
    # Its question's text, and its entry in the row of import ids. Either may be empty.
    text: str
    import_id: str
    answers: list[Answer]
    is_text: bool = False

    @cached_property
    def loop(self) -> str:
        """The round of a loop-and-merge block that the column is from, if any."""
        found = LOOP.fullmatch(self.heading)
        if not found or (self.import_id and not re.search(r"\d_QID|\(\d+\)", self.import_id)):
            return ""
        return found["before"] or found["after"]

    @cached_property
    def question(self) -> str:
        """The heading, without the round of the loop."""
        found = LOOP.fullmatch(self.heading)
        return (found["name"] or found["stem"]) if found and self.loop else self.heading

    @cached_property
    def options(self) -> set[str]:
        return {label for answer in self.answers for label in labels_in(answer)}


def answer_columns(table: Table, texts: list[str], import_ids: list[str], rows: list[int]) -> list[Column]:
    """The columns that someone answered in these rows. The boxes of a question that is ticked become one."""
    columns = []
    for place, (heading, text, import_id) in enumerate(zip(table.headings, texts, import_ids, strict=True)):
        if import_id:
            is_question = "QID" in import_id
        else:
            # Embedded data has its name for a text.
            is_question = not ABOUT_THE_RESPONSE.fullmatch(table.header[place]) and text != heading
        if not is_question or not heading or "_TEXT" in heading or NO_ANSWER.search(heading):
            continue
        if not import_id and re.match(r"Timing ?-|Browser Meta Info", text):
            continue
        cells = [table.rows[row][place].strip() for row in rows]
        answers: list[Answer] = ["" if cell == SEEN_BUT_UNANSWERED else cell for cell in cells]
        columns.append(Column(heading.strip(), place, text, import_id, answers))
    answered = [column for column in _boxes_joined(columns) if any(column.answers)]
    return [_with_ticks(column) for column in _marking_texts(answered)]


def _marking_texts(columns: list[Column]) -> list[Column]:
    """Without import ids, a text box is known by its sentences, which no other column has."""
    counts = Counter(option for column in columns for option in column.options if len(option.split()) > 3)

    def is_text(column: Column) -> bool:
        if column.import_id:
            return "_TEXT" in column.import_id
        cells = [" ".join(labels_in(answer)) for answer in column.answers]
        return is_prose(cells) and all(counts[option] < 2 for option in column.options)

    return [replace(column, is_text=is_text(column)) for column in columns]


def _with_ticks(column: Column) -> Column:
    cells = [answer for answer in column.answers if isinstance(answer, str)]
    if column.is_text or len(cells) < len(column.answers) or not any(map(BETWEEN_TICKS.search, cells)):
        return column
    return replace(column, answers=[BETWEEN_TICKS.split(cell) if cell else "" for cell in cells])


def _boxes_joined(columns: list[Column]) -> list[Column]:
    """Qualtrics can give each box of a question a column, as Q1_1 and Q1_2."""
    parts = defaultdict(list)
    for column in columns:
        if found := PART.fullmatch(column.question):
            parts[found[1]].append(column)
    joined = {column.place: column for column in columns}
    for question, boxes in parts.items():
        rounds = defaultdict(list)
        for box in boxes:
            rounds[box.loop].append(box)
        if not _are_boxes(boxes, list(rounds.values())):
            continue
        for own in rounds.values():
            ticks = zip(*([_option(box, answer) for answer in box.answers] for box in own), strict=True)
            answers: list[Answer] = [[option for option in row if option] or "" for row in ticks]
            for box in own:
                del joined[box.place]
            first = own[0]
            heading, text = first.heading.replace(first.question, question), first.text.rpartition(" - ")[0]
            joined[first.place] = replace(first, heading=heading, text=text or first.text, answers=answers)
    return [joined[place] for place in sorted(joined)]


def _are_boxes(boxes: list[Column], rounds: list[list[Column]]) -> bool:
    """Without import ids, a box is known by having one value of its own, and by being left empty beside another."""
    if boxes[0].import_id:
        return all("choiceId" in box.import_id for box in boxes) and all(
            len(box.options - {"0"}) <= 1 for box in boxes
        )
    values: dict[str, set[str]] = defaultdict(set)
    for box in boxes:
        values[box.question] |= box.options
    rows = (row for own in rounds for row in zip(*(box.answers for box in own), strict=True))
    seen = [value for own in values.values() for value in own]
    is_own = all(len(own) <= 1 for own in values.values()) and (
        len(set(seen)) == len(seen) or set(seen) == {"1"}
    )
    return is_own and any(any(row) and not all(row) for row in rows)


def _option(box: Column, answer: Answer) -> str:
    """The option that a box stands for, if it is ticked. Its cell has the option's text, or just 1."""
    if answer in ("", "0"):
        return ""
    return box.question.rpartition("_")[2] if answer == "1" else "".join(answer)
