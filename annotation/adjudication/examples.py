"""Writes a ruling as an example in the instructions."""

import re

from annotation.adjudication.one_question import answer_in_words, asking_only, blind_showing
from annotation.adjudication.rulings import Case
from annotation.models import Study
from annotation.questions.shown import Shown
from annotation.work.display import thread_of
from annotation.work.wording import fields_in_words
from errors import UserError

MAX_LENGTH = 4000
OPENING = "> **Example**"
# What Markdown would take for its own: within a line, at its start, and after a number at its start.
MARKUP = re.compile(r"[\\`*_\[\]<>&|~]|^[-+=#]|(?<=\d)[.)](?=\s|$)", re.MULTILINE)


def example_of(study: Study, case: Case) -> str:
    """One block quote, with only the fields that this study shows, and their handles masked as it masks them."""
    assert case.ruling
    view = asking_only(study, study.task.by_key[case.question.key], case.item, layout="wide")
    [question], item = view.task.questions, case.item
    if view.task.media:
        raise UserError("Instructions cannot hold an image or a sound: make it a practice item.")
    shown = blind_showing(view, question, item)
    fields = [*view.task.shown_above(shown), *question.show]
    if column := question.marked_column():
        fields.append(Shown(column, ""))
    if panes := question.panes():
        columns = enumerate(shown.order(question.shuffled(shown)), 1)
        fields += [Shown(column, f"{shown.words[panes.noun]} {n}", panes.format) for n, column in columns]
    lines = [(field.heading, text) for field, text in fields_in_words(fields, shown)]
    if thread := thread_of(view, item):
        lines.insert(0, (shown.words["thread"], shown.mask(thread.title)))
    lines.append((question.worded(question.prompt, shown), answer_in_words(view, case.ruling.answer, shown)))
    lines.append(("", shown.mask(case.ruling.reason)))
    if (length := sum(len(text) for _, text in lines)) > MAX_LENGTH:
        raise UserError(
            f"An example may have {MAX_LENGTH:,} characters, and this one has {length:,}: make it a practice item."
        )
    return "\n>\n> ".join([OPENING, *(_paragraph(title, text) for title, text in lines if text.strip())])


def _paragraph(title: str, text: str) -> str:
    title = " ".join(title.split())
    lead = f"**{_escaped(title)}{':' if title[-1].isalnum() else ''}** " if title else ""
    return lead + "\\\n> ".join(_escaped(line.strip()) for line in text.splitlines() if line.strip())


def _escaped(line: str) -> str:
    return MARKUP.sub(r"\\\g<0>", line)
