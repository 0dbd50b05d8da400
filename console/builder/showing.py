"""What the builder's templates need to show an outline."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import msgspec

from annotation.datasets.columns import Columns
from annotation.media.kinds import MEDIA_FORMATS
from annotation.models import Dataset
from annotation.questions import TYPES
from annotation.questions.base import Question
from annotation.questions.multi import NONE
from annotation.questions.task import MAX_QUESTIONS, SURVEYS
from annotation.validation import BadDesign
from console.builder import controls
from console.builder.cards import Card
from console.builder.controls import FORMATS, Control, Values
from console.builder.deriving import SHOW, types_for
from console.builder.outline import LISTS, Outline

FIELD_FORMATS = FORMATS | {"context": "Background"}
# The settings whose columns reach no worker.
NEVER_SHOWN = ("ids", "reference")


def outline_context(outline: Outline, dataset: Dataset, editable: Collection[str]) -> dict[str, Any]:
    """By part, the context of its template."""
    keys = outline.keys()
    parts = {
        part: {
            "cards": [
                _card(outline, dataset, part, number, keys[part][card.id], part in editable)
                for number, card in enumerate(outline.cards[part])
            ],
            "types": types_for(part in SURVEYS) if len(outline.cards[part]) < MAX_QUESTIONS else {},
        }
        for part in LISTS
    }
    fields = _control(SHOW, outline.shown, "", outline, dataset.columns)
    parts["show"] = {"control": fields | {"has_threads": dataset.has_threads, "is_part": True}}
    return {
        part: context | {"name": part, "editable": part in editable, "problem": outline.problems.get(part)}
        for part, context in parts.items()
    }


def _card(
    outline: Outline, dataset: Dataset, part: str, number: int, key: str, editable: bool
) -> dict[str, Any]:
    card, place = outline.cards[part][number], f"{part}-{number}"
    is_open = card.is_open and editable
    context = {
        "id": place,
        "type": card.type,
        "title": TYPES[card.type].TITLE,
        "prompt": card.text("prompt"),
        "key": key,
        "is_open": is_open,
        "is_conditional": bool(card.values.get("when")),
        "is_optional": not card.text("required"),
        "hidden": msgspec.json.encode(msgspec.structs.replace(card, values={}) if is_open else card).decode(),
        "problem": outline.problems.get(place),
    }
    if not is_open:
        return context
    columns, question, shown = dataset.columns, card.question(), []
    for control in card.controls.values():
        each = _control(control, card.values, f"{place}-", outline, columns)
        if control.name == "key":
            each["placeholder"] = key
        elif control.name == "alt" and not columns.media:
            continue
        elif control.name == "reference" and columns.label:
            each["choices"] |= {columns.label: columns.label}
        elif isinstance(control, controls.When):
            each["groups"] = _conditions(card, outline.cards[part][:number], outline.cards[part])
        elif isinstance(control, controls.Answer):
            if question and not (question.is_categorical() or each["value"]):
                continue
            each["choices"] |= question.labels() if question else {}
        shown.append(each)
    further = [each for each in shown if not each["control"].is_basic]
    return context | {
        "basic": [each for each in shown if each["control"].is_basic],
        "further": further,
        "unfolded": any(each["problem"] or outline.focus.startswith(each["id"]) for each in further),
    }


def _control(
    control: Control, values: Values, prefix: str, outline: Outline, columns: Columns
) -> dict[str, Any]:
    context = control.context(values)
    choices, names = _fitting(dict(control.choices), columns), columns.showable
    if control.name in NEVER_SHOWN:
        names = columns.names
    if not choices or control.default is None:
        choices = {"": "None"} | choices
    if isinstance(control, controls.Column):
        choices |= {name: name for name in names}
    if isinstance(control, controls.Menu) and context["value"]:
        choices.setdefault(context["value"], context["value"])
    if isinstance(control, controls.Fields):
        names = [name for name in names if name not in {row[0] for row in context["rows"]}]
        # A column of files can be shown in only one way.
        context["rows"] = [[*row[:2], columns.media.get(row[0], row[2]), *row[3:]] for row in context["rows"]]
    return context | {
        "control": control,
        "template": f"console/builder/{control.TEMPLATE}.html",
        "id": prefix + control.name,
        "choices": choices,
        "columns": names,
        "formats": {name: words for name, words in FIELD_FORMATS.items() if name not in MEDIA_FORMATS},
        "texts": [name for name in columns.showable if name not in columns.media],
        "problem": outline.problems.get(prefix + control.name),
    }


def _fitting(choices: dict[str, str], columns: Columns) -> dict[str, str]:
    """A menu without the kinds of media that the dataset lacks."""
    lacking = set(MEDIA_FORMATS) - set(columns.media.values())
    return {value: name for value, name in choices.items() if value not in lacking}


def _conditions(
    card: Card, earlier: list[Card], every: list[Card]
) -> list[tuple[str, list[tuple[str, str, bool]]]]:
    """For each question that this one can depend on: its prompt, and each tick's value, name and state."""
    ticked, groups = set(card.values.get("when", [])), []
    for other in earlier:
        if (question := other.question()) and (answers := _answers_to_depend_on(question)):
            ticks = {f"{other.id} {value}": name for value, name in answers.items()}
            groups.append(
                (other.text("prompt"), [(tick, name, tick in ticked) for tick, name in ticks.items()])
            )
            ticked -= set(ticks)
    # A condition that has lost its answer stays in sight, or the question would quietly be put to everyone.
    prompts = {other.id: other.text("prompt") for other in every}
    lost = [
        (
            tick,
            f"{tick.partition(' ')[2]} ({prompts.get(tick.partition(' ')[0], 'a removed question')})",
            True,
        )
        for tick in sorted(ticked)
    ]
    return [*groups, ("No longer an answer above it", lost)] if lost else groups


def _answers_to_depend_on(question: Question) -> dict[str, str]:
    labels = question.labels()
    answers = {}
    # Some answers can only be named together, as the two sides of a comparison.
    with suppress(BadDesign):
        question.condition(list(labels))
        answers = dict(labels)
    for value in [*labels, NONE]:
        if value not in answers:
            with suppress(BadDesign):
                answers[value] = next(iter(question.condition([value])))
    return answers
