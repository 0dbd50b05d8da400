"""Items with known answers: gold, attention checks, practice and the quiz.

They belong to no dataset, so they are in no agreement figure and no model's training.
"""

import json
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

from annotation.datasets.columns import Columns
from annotation.models import Dataset, Item, Page
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.studies.design import Check, Design
from annotation.work.answering import is_asked
from annotation.work.check_files import CheckFiles
from annotation.work.gold import Gold, drawn_gold
from errors import UserError
from tabular import read_table
from tabular.reading import UNSAID, Reading
from tabular.table import column_name

ATTENTION = "attention-"
# Starts the thread of a written pair that has its title and intro among its fields.
OWN_THREAD = "check:"
SETTINGS = ("role", "label", "explanation", "id", "prior", "text", "title", "intro", "a", "b")


def read_checks(path: Path, reading: Reading = UNSAID) -> list[dict[str, Any]]:
    """Read a table of checks. A column that is none of SETTINGS is an item's field, or a question's answer."""
    table = read_table(path, SETTINGS, reading)
    header = ["text" if name == "question" and "text" not in table.header else name for name in table.header]
    checks = []
    for row in table.rows:
        cells = {name: cell for name, cell in zip(header, row, strict=True) if name and cell.strip()}
        check: dict[str, Any] = {name: cells.pop(name).strip() for name in SETTINGS if name in cells}
        if "role" in check:
            check["role"] = check["role"].lower()
        checks.append(check | ({"fields": cells} if cells else {}))
    return checks


def make_checks(dataset: Dataset, design: Design) -> tuple[dict[str, list[Item]], set[int]]:
    """Unsaved items by the purpose of their pages, and the ids of the dataset's items that they use up."""
    draw = random.Random(design.seed)
    drawn = dict(enumerate(drawn_gold(dataset, design, draw), len(design.checks) + 1))
    checks = design.checks + [Check(id=gold.key) for gold in drawn.values()]
    items: dict[str, list[Item]] = defaultdict(list)
    if not (checks or design.attention):
        return items, set()
    originals = {item.key: item for item in dataset.items.filter(key__in=[check.id for check in checks])}
    files = CheckFiles(dataset)
    for number, check in enumerate(checks, 1):
        if check.id and check.id not in originals:
            raise UserError(f"Check {number} names the item {check.id}, which {dataset} does not have.")
        item = _copy(originals[check.id]) if check.id else _written(check, number, design, dataset.columns)
        if not check.id:
            files.attach(item, number, may_be_words=check.role == "attention")
        shown = Showing(item.fields, design.said, key=check.id)
        if design.lacks_media(shown) and number not in drawn:
            raise UserError(f"Check {number} needs a file in {' and '.join(design.media)}.")
        if number in drawn:
            item.references = _gold_references(design, shown, drawn[number], number)
        else:
            item.references = _gradable(design, shown, _answers(design, shown, check, number), number)
        item.key, item.explanation = f"{check.role}-{number}", check.explanation
        items[check.role if check.role in Page.Purpose.values else Page.Purpose.CHECK.value].append(item)
    bases, count = dataset.items.order_by("id"), dataset.item_count
    whole = bases.filter(media__has_keys=list(design.media))
    if design.media and (with_files := whole.count()):
        bases, count = whole, with_files
    for number in range(design.attention):
        base = bases[draw.randrange(count)]
        items[Page.Purpose.CHECK.value].append(_attention_check(design, base, number, draw))
    return items, {item.id for item in originals.values()}


def _gold_references(design: Design, item: Showing, gold: Gold, number: int) -> dict[str, Any]:
    """The answers of a gold item that was drawn. One that was kept through a change of match may have none."""
    try:
        for key, known in gold.known.items():
            if known.unmatched:
                raise UserError(
                    f"Check {number} has the {key} {known.unmatched[0][:60]!r}, which is none of its answers. "
                    "Give the question a `match`, or make the study without gold, match the labels on its "
                    "report page, and then add gold."
                )
        answers = {key: known.answer for key, known in gold.known.items() if known.answer is not None}
        return _gradable(design, item, answers, number)
    except UserError:
        if design.keeps_gold:
            return {}
        raise


def _copy(item: Item) -> Item:
    """An unsaved item that shows the same."""
    return Item(thread=item.thread, fields=dict(item.fields), media=item.media)


def _written(check: Check, number: int, design: Design, columns: Columns) -> Item:
    """An item from a check's own texts, in the dataset's columns, so that it does not stand out."""
    fields = {column_name(name): text for name, text in check.fields.items()}
    short = {
        name: text for name in ("prior", "text", "title", "intro", "a", "b") if (text := getattr(check, name))
    }
    panes = next((panes.columns for question in design.questions if (panes := question.panes())), ())
    text_column = "question" if "question" in design.columns and not columns.text else columns.text
    roles = {"text": text_column, **dict(zip("ab", panes, strict=False))}
    if columns.context:
        roles["prior"] = columns.context[0][0]
    elif "prior" in short and "prior" not in design.columns:
        if "text" not in short:
            raise UserError(f"Check {number} has a prior, but the study shows nothing before its items.")
        short["text"] = f"{short.pop('prior')}\n\n{short['text']}"
    for name, text in short.items():
        fields[name if name in design.columns else roles.get(name) or name] = text
    if not set(panes[:2]) <= set(fields):
        raise UserError(f"Check {number} needs an id, or the two texts a and b.")
    if not set(fields) & (set(design.columns) - set(dict(columns.context))):
        wanted = "a text" if columns.text in design.columns else f"the columns {', '.join(design.columns)}"
        raise UserError(f"Check {number} needs an id or {wanted}.")
    has_own_thread = check.title and panes and "title" not in design.columns
    return Item(thread=OWN_THREAD + check.title if has_own_thread else "", fields=fields)


def _answers(design: Design, item: Showing, check: Check, number: int) -> dict[str, Any]:
    """A check's answers as the study spells them."""
    cells = {column_name(name): text for name, text in check.fields.items()}
    given = {
        key: cells[column_name(key)]
        for key in design.by_key
        if column_name(key) in cells and (check.id or column_name(key) not in design.columns)
    }
    if check.label:
        if not design.main:
            raise UserError(
                f"Check {number} has a label: name the question, one of {', '.join(design.by_key)}."
            )
        given[design.main.key] = check.label
    given |= check.answers
    if unknown := set(given) - set(design.by_key):
        raise UserError(
            f"Check {number} answers {min(unknown)}, but the questions are {', '.join(design.by_key)}."
        )
    answers = {}
    for question in (question for question in design.questions if question.key in given):
        if not question.is_about(item):
            raise UserError(f"Check {number} lacks the columns {', '.join(question.columns())}.")
        try:
            answers[question.key] = question.parse(given[question.key], item)
        except ValueError as wanted:
            raise UserError(
                f"Check {number} has the {question.key} {given[question.key]!r}, which is not {wanted}."
            ) from None
    return answers


def _gradable(design: Design, item: Showing, answers: dict[str, Any], number: int) -> dict[str, Any]:
    """Those of a check's answers whose questions would be asked. Each must be one that a worker can give."""
    references: dict[str, Any] = {}
    for question in (question for question in design.questions if question.key in answers):
        reference = answers[question.key]
        if not question.can_be_met(reference, item):
            raise UserError(
                f"Check {number} has the {question.key} {reference!r}, which no worker could give."
            )
        if is_asked(question, design.by_key, item, references):
            references[question.key] = question.as_check(reference, item)
        elif not set(question.when) <= set(answers):
            raise UserError(
                f"Check {number} answers {question.key}, so it must answer {', '.join(question.when)} too."
            )
    if not references:
        raise UserError(
            f"Check {number} needs its right answer, in a column named {' or '.join(design.by_key)}."
        )
    return references


def _attention_check(design: Design, base: Item, number: int, draw: random.Random) -> Item:
    """An item that says which answer to give, a kind of check that Prolific allows."""
    item = _copy(base)
    shown = Showing(item.fields, design.said)
    for question in design.questions:
        if not question.when and question.is_about(shown) and (told := question.attention(shown, draw)):
            answer, fields = told
            if fields := fields or _telling(design, question, answer, shown):
                item.fields |= fields
                for other in design.questions:
                    item.fields |= other.outdated_by(fields)
                item.media = item.media and {c: file for c, file in item.media.items() if c not in fields}
                item.key, item.references = f"{ATTENTION}auto-{number + 1}", {question.key: answer}
                return item
    raise UserError("Turnout cannot write an attention check for these fields and questions: write your own.")


def _telling(design: Design, question: Question, answer: Any, item: Showing) -> dict[str, str]:
    """The field that is judged, replaced by the words that ask for this answer."""
    shown = [field for field in question.show or design.show or [] if field.format != "thread"]
    if not shown:
        return {}
    field = next((field for field in reversed(shown) if field.format != "context"), shown[-1])
    words = "attention" if design.only and question.is_categorical() else "attention_to"
    text = item.words.say(
        words, answer=question.in_words(answer, item), prompt=question.worded(question.prompt, item)
    )
    return {field.column: json.dumps([{"role": "user", "content": text}]) if field.format == "chat" else text}
