"""An MQM file as votes about spans. An error's span stands between <v> and </v> in the translation."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from tabular.mqm import DOCUMENTS, NAME, NEEDED, TAGS, UNMARKED, are_errors, segment_columns
from tabular.spans.offsets import letters_of, moved
from tabular.spans.record import Span
from tabular.spans.shapes import Mark, cell_of
from tabular.systems.outputs import EMPTY
from tabular.table import Table
from tabular.votes.found import Found
from tabular.votes.keys import key_of
from tabular.votes.purpose import Purpose
from tabular.votes.tidying import tidy_label
from tabular.votes.tools.building import file_of

LISTED = re.compile(r"(.*) \((.*)\)")
# An error that is marked in several pieces is one span, with the words between them.
SPAN = re.compile("<v>(.*)</v>", re.DOTALL)


@dataclass
class _Vote:
    row: int
    spans: dict[tuple[int, int, str], Mark] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)

    def add(self, place: tuple[int, int] | None, category: str, severity: str) -> None:
        """A list of spans has each once, so the same error again is listed as one without a span."""
        line = f"{tidy_label(category)} ({tidy_label(severity)})"
        if place and (key := (*place, line.casefold())) not in self.spans:
            self.spans[key] = Mark(*place, category, severity)
        else:
            self.unmarked.append(line)


def fits(table: Table) -> bool:
    has_columns = {"system", "rater", "target", *NEEDED} <= set(table.header)
    has_spans = has_columns and any("<v>" in cell for cell in table.column("target"))
    return has_spans and bool(segment_columns(table, "system"))


def as_votes(table: Table) -> Table:
    """A table with a row for each rater's errors in one translation of a segment."""
    segment = segment_columns(table, "system")
    about = [
        name for name in dict.fromkeys(("system", *DOCUMENTS, *segment, "source")) if name in table.header
    ]
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    votes: dict[tuple[str, str, str, str], _Vote] = {}
    texts: dict[tuple[str, str], str] = {}
    for index, (row, is_error) in enumerate(zip(rows, are_errors(table), strict=True)):
        # A row may only carry a metric's score or a reference.
        if not any(row[name].strip() for name in ("rater", *NEEDED)):
            continue
        item, own = key_of([row[name].strip() for name in ("system", *segment)]), TAGS.sub("", row["target"])
        # The rows of one translation may differ in their spaces.
        text = texts.setdefault((item, letters_of(own)), own if own.strip() else EMPTY)
        vote = votes.setdefault((item, row["rater"].strip(), text, file_of(table, index)), _Vote(index))
        if is_error:
            vote.add(_place(row["target"], text), row["category"], row["severity"])
    header = ["item", "worker", "text", "spans", UNMARKED, "prompt_id", *about]
    made = Table(table.name, header, [], [], table.notes, header, reading=table.reading, layout=NAME)
    for key, vote in votes.items():
        row = rows[vote.row]
        answers = cell_of(list(vote.spans.values())), "\n".join(vote.unmarked)
        prompt = key_of([row[name].strip() for name in segment])
        made.rows.append([*key[:3], *answers, prompt, *(TAGS.sub("", row[name]) for name in about)])
        made.row_numbers.append(table.row_numbers[vote.row])
        made.row_files += table.row_files[vote.row : vote.row + 1]
    return made


def _place(target: str, text: str) -> tuple[int, int] | None:
    """Where the words between a row's tags start and end in the translation, if there are any."""
    if not ((found := SPAN.search(target)) and (words := TAGS.sub("", found[1]))):
        return None
    start = len(TAGS.sub("", target[: found.start()]))
    with suppress(ValueError):
        [span] = moved([Span(start, start + len(words), "")], TAGS.sub("", target), text)
        return span.start, span.end
    return None


def add_unmarked(found: Found, purpose: Purpose) -> None:
    """Make the errors without a span the answers to a question of their own, where there can be one."""
    cells = found.others.pop(UNMARKED)
    is_kept = purpose.questions is None or UNMARKED in purpose.questions
    if is_kept:
        found.answers[UNMARKED], found.kinds[UNMARKED] = cells, "text"
    if count := sum(len(cell.splitlines()) for cell in cells):
        fate = f"are listed under {UNMARKED}" if is_kept else "were left out"
        found.table.notes.append(
            f"Errors with no span in the translation, such as omissions, {fate}: {count:,}."
        )


def unmarked_in(answer: str) -> list[dict[str, str]]:
    """The errors in an answer to that question, each with the `label` and the `follow_up` that a span would have."""
    lines = (LISTED.fullmatch(line) or (line, line, "") for line in answer.splitlines() if line.strip())
    return [{"label": line[1], "follow_up": line[2]} for line in lines]
