"""What imports need for a question about spans: how to read its parts, and how to make one from a file."""

from collections.abc import Iterable
from functools import partial

import msgspec

from annotation.questions.options import Option
from annotation.questions.showing import Showing
from annotation.questions.span_scheme import (
    MAX_LABEL_LENGTH,
    MAX_LABELS,
    MAX_TEXT,
    PLAIN,
    names_of,
    value_among,
)
from annotation.questions.spans import Spans
from annotation.questions.task import Task
from errors import UserError
from tabular.reading import Unclear
from tabular.spans.offsets import CHARACTERS, moved, recounted
from tabular.spans.record import Span, as_answer
from tabular.spans.shapes import marks_in, stored_cell
from tabular.table import column_name
from tabular.votes import VoteFile
from tabular.votes.purpose import Asked

# By part of a span, the setting that lists its options.
PARTS = {"label": "options", "follow_up": "follow_up", "links": "relations"}
# By what a cell of spans has where it uses a setting, the setting and what that asks for.
EXTRAS = {
    '"follow_up":"': ("follow_up", "follow-ups"),
    '"links":[{': ("relations", "relations"),
    '"chain":': ("chains", "chains"),
}


def asked_for(question: Spans, asked: Asked) -> Asked:
    """What a reader needs to know of a study's question, with the options of each part that it asks for."""
    lists = {part: options for part, setting in PARTS.items() if (options := getattr(question, setting))}
    parts = {
        part: Asked("choice", partial(_is_among, options), list(names_of(options)))
        for part, options in lists.items()
    }
    parts["label"] = parts["label"]._replace(matched_to=asked.matched_to)
    return asked._replace(field=question.field, parts=parts)


def unasked_notes(question: Spans, file: VoteFile) -> list[str]:
    """Say what the file's spans have that the question does not ask for."""
    cells = file.answers[question.key]
    return [
        f"{question.key} asks for no {what}, so those were left out of {count:,} of the file's answers."
        for sign, (setting, what) in EXTRAS.items()
        if not getattr(question, setting) and (count := int(cells.str.contains(sign, regex=False).sum()))
    ]


def marked_field(task: Task, file: VoteFile) -> str:
    """The items' field that a file's column `text` stands for, where its answers are spans on that."""
    questions = [task.by_key[key] for key in file.span_fields if key in task.by_key]
    return questions[-1].marked_column() if questions else ""


def on_stored_text(question: Spans, cell: str, text: str, item: Showing) -> object:
    """The spans of a cell, which count in the file's `text`, on the item's. The two may differ only in spaces."""
    if text == (stored := question.text_of(item)):
        return cell
    spans = question.spans_in(cell, Showing({question.field: text}, item.words))
    try:
        return as_answer(moved(spans, text, stored))
    except ValueError as cause:
        raise UserError(
            f"The file's text for the item {item.key[:80]} is not the item's {question.field}: {cause}."
        ) from None


def recounted_in(question: Spans, cell: str, counting: str, item: Showing) -> str:
    """The spans of a file that has no text, with their offsets as code points of the item's."""
    if counting in ("", CHARACTERS):
        return cell
    try:
        marks = marks_in(cell)
    except ValueError:
        # Quotes alone have no offsets.
        return cell
    if (placed := recounted(marks, question.text_of(item), counting)) is None:
        raise UserError(f"A span does not fit the text of the item {item.key[:80]}, counted as {counting}.")
    return stored_cell(placed)


def field_of(file: VoteFile, key: str) -> str:
    """The name that the text of a question has among the fields of a new study's items."""
    if not (column := file.span_fields.get(key)):
        raise Unclear(
            f"{file.name} does not have the texts that its spans are on, which a new study needs", "text"
        )
    if (longest := file.others[column].str.len().max()) > MAX_TEXT:
        raise UserError(f"{file.name} has a text of {longest:,} characters, and a study takes {MAX_TEXT:,}.")
    return column_name(column)


def span_settings(file: VoteFile, key: str, truths: Iterable[str]) -> dict[str, object]:
    """The settings of a question that has the labels, follow-ups, relations and chains of a file."""
    decode = msgspec.json.Decoder(list[Span]).decode
    spans = [span for cell in {*file.answers[key].unique(), *truths} if cell for span in decode(cell)]
    follow_ups = {span.follow_up for span in spans} - {""}
    if len(follow_ups) == 1:
        # A choice needs two options. This one stands for the spans that have no follow-up.
        follow_ups.add(f"not {min(follow_ups)}")
    found = {
        "options": {span.label for span in spans},
        "follow_up": follow_ups,
        "relations": {link.label for span in spans for link in span.links},
    }
    if any(
        len(names) > MAX_LABELS or max(map(len, names), default=0) > MAX_LABEL_LENGTH
        for names in found.values()
    ):
        raise UserError(
            f"The spans of {file.name} have more than {MAX_LABELS} labels, follow-ups or relations, "
            f"or one of more than {MAX_LABEL_LENGTH} characters, which a study does not take."
        )
    lists = {setting: [Option(name, name) for name in sorted(names)] for setting, names in found.items()}
    more = {"field": field_of(file, key), "chains": any(span.chain for span in spans)}
    return {**lists, "options": lists["options"] or [PLAIN], **more}


def _is_among(options: list[Option], name: str) -> bool:
    try:
        return bool(value_among(options, name))
    except ValueError:
        return False
