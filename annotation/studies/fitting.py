"""Fits a design to its dataset: fills in what it leaves to the data, and checks the columns that it names."""

from collections.abc import Iterator
from itertools import islice

import msgspec

from annotation.datasets.columns import Columns
from annotation.fields.rendering import problem_with
from annotation.media.kinds import IMAGE
from annotation.models import Dataset
from annotation.questions.base import Question
from annotation.questions.known import impossible_matches
from annotation.questions.panes import Panes
from annotation.questions.showing import Showing
from annotation.questions.shown import RICH_FORMATS, Shown
from annotation.questions.spelling import unlisted
from annotation.studies import media_fitting, system_fitting
from annotation.studies.design import Design
from annotation.validation import BadDesign
from tabular.labels import label_key

# The layout is wide if one item in ten has more characters. Several questions push a text out of view sooner.
WIDE_FROM, WIDE_FOR_SEVERAL_FROM = 900, 300
ITEMS_MEASURED, ITEMS_AT_ONCE = 300, 500


def fitted(design: Design, dataset: Dataset, first: int | None = None) -> Design:
    """The design with nothing left to the dataset, or BadDesign. Fitting it again changes nothing.

    With `first`, only so many items are looked at, which will do for a preview of those.
    """
    columns, questions = dataset.columns, []
    for number, question in enumerate(design.questions):
        try:
            _require(columns, [*question.columns(), *question.hidden_columns()], dataset)
            media_fitting.refuse_names_as_text(question, columns.media)
            questions.append(question.fitted(columns, _items(dataset, design, first)))
        except BadDesign as bad:
            raise bad.within(f"questions[{number}]") from None
    design = msgspec.structs.replace(design, systems=system_fitting.filled(design.systems, columns))
    naming = system_fitting.naming_columns(design.systems, columns)
    show = design.show
    if show is None:
        show = [field for field in _usual_show(dataset, questions) if field.column not in naming]
    show, questions = _keep_blind(show, questions)
    _require(
        columns,
        [column for field in show if field.format != "thread" for column in field.columns()],
        dataset,
        "show",
    )
    show = media_fitting.fields_fitted(show, columns.media)
    for number, question in enumerate(questions):
        try:
            # A question may have taken a column from the dataset's roles.
            media_fitting.refuse_names_as_text(question, columns.media)
            questions[number] = media_fitting.question_fitted(question, columns.media)
        except BadDesign as bad:
            raise bad.within(f"questions[{number}]") from None
    design = msgspec.structs.replace(design, show=show, questions=questions)
    _check_show(design, dataset, first)
    design = msgspec.structs.replace(
        design, questions=[_with_reference(q, design, dataset) for q in questions]
    )
    _check_leaks(design)
    if design.systems:
        system_fitting.require_columns(design.systems, [design], columns)
        system_fitting.require_blind(design, columns)
    for number, question in enumerate(design.questions):
        for problem in impossible_matches(question).values():
            raise BadDesign(f"questions[{number}].match", problem)
    if design.mask_handles is None:
        design.mask_handles = dataset.source == Dataset.Source.POSTS
    return msgspec.structs.replace(design, layout=design.layout or _layout(design, dataset))


def _items(dataset: Dataset, design: Design, first: int | None = None) -> Iterator[Showing]:
    """The items, or the first so many, read in batches as they are asked for. Most callers stop early."""
    last, left = 0, dataset.item_count if first is None else first
    while rows := list(
        dataset.items.filter(id__gt=last)
        .order_by("id")
        .values_list("id", "key", "fields")[: min(left, ITEMS_AT_ONCE)]
    ):
        yield from (Showing(fields, design.said, key=key) for _, key, fields in rows)
        last, left = rows[-1][0], left - len(rows)


def _require(columns: Columns, names: list[str], dataset: Dataset, setting: str = "") -> None:
    if unknown := [name for name in names if name not in [*columns.names, columns.label]]:
        raise BadDesign(
            setting, f"{dataset} has no column {unknown[0]}, only {', '.join(columns.names[:30])}"
        )


def _usual_show(dataset: Dataset, questions: list[Question]) -> list[Shown]:
    """The text and the context that were named at import, unless a question shows them itself."""
    columns, taken = (
        dataset.columns,
        {name for q in questions for name in q.columns() if name != q.marked_column()},
    )
    if columns.pair and not any(question.columns() for question in questions):
        raise BadDesign(
            "show", f"the dataset {dataset} holds pairs, so compare them, or list the columns to show"
        )
    show = [Shown("thread", format="thread")] if dataset.has_threads else []
    show += [Shown(column, title, "context") for column, title in columns.context]
    hidden = {name for question in questions for name in question.hidden_columns()}
    show += media_fitting.usual_media(
        columns, {*taken, *hidden, *dict(columns.context), columns.text, columns.other}
    )
    show += [Shown(columns.text, "")] if columns.text and not columns.pair else []
    return [field for field in show if field.column not in taken]


def _keep_blind(show: list[Shown], questions: list[Question]) -> tuple[list[Shown], list[Question]]:
    """Take the texts of panes out of `show`, where they would stand under their names. Their format stays.

    Above a question of their own they stay, without their names.
    """
    listed = {field.column: field for field in show}
    every = [panes for question in questions if (panes := question.panes())]
    blind, changed = {column for panes in every for column in panes.columns}, []
    for number, question in enumerate(questions):
        if panes := question.panes():
            alike = [other for other in every if set(other.columns) == set(panes.columns)]
            if alike[0].columns != panes.columns:
                raise BadDesign(
                    f"questions[{number}].fields", "list them in the same order as the earlier question"
                )
            given: list[Panes | Shown] = [*alike, *(listed[c] for c in panes.columns if c in listed)]
            if rich := next((each for each in given if each.format in RICH_FORMATS), None):
                question = msgspec.structs.replace(question, format=rich.format, language=rich.language)
            if alt := _descriptions(alike, listed):
                question = msgspec.structs.replace(question, alt=alt)
        own = [
            msgspec.structs.replace(f, title=f.title or "") if f.column in blind else f for f in question.show
        ]
        changed.append(msgspec.structs.replace(question, show=own))
    return [field for field in show if field.column not in blind], changed


def _descriptions(alike: list[Panes], listed: dict[str, Shown]) -> list[str]:
    """The `alt` of panes that several questions share, from whichever gives it, or else from `show`."""
    in_show = [listed[column].alt for column in alike[0].columns if column in listed and listed[column].alt]
    return next((list(panes.alt) for panes in alike if panes.alt), in_show)


def _check_show(design: Design, dataset: Dataset, first: int | None) -> None:
    """Check that there is something to see, and that each field can be shown as what it is said to be."""
    names = ", ".join(dataset.columns.names[:30])
    if not design.columns and dataset.columns.names:
        raise BadDesign("show", f"list the columns that workers see, from {names}")
    formats: list[tuple[str, str, str, str]] = [
        ("show", f.column, f.format, f.language) for f in design.show or []
    ]
    for number, question in enumerate(design.questions):
        formats += [(f"questions[{number}].show", f.column, f.format, f.language) for f in question.show]
        if panes := question.panes():
            formats += [
                (f"questions[{number}].as", column, panes.format, panes.language) for column in panes.columns
            ]
    for setting, column, format_, language in formats:
        if format_ == "thread":
            if setting != "show" or not dataset.has_threads:
                raise BadDesign(setting, "only a page of AMA questions has a thread to show")
            continue
        if format_ == "code" and (problem := problem_with("", format_, language)):
            raise BadDesign(setting, problem)
        for item in _items(dataset, design, first) if format_ == "chat" else []:
            if (text := item.fields.get(column)) and (problem := problem_with(text, format_)):
                raise BadDesign(setting, f"the {column} of item {item.key} is no chat, as {problem}")


def _with_reference(question: Question, design: Design, dataset: Dataset) -> Question:
    """The dataset's label is the main question's reference, unless it is there for workers to read."""
    label = dataset.columns.label
    if question.reference or not label or question is not design.main:
        return question
    if label in design.columns:
        known = dataset.items.exclude(truth="").values_list("truth", flat=True)[:ITEMS_MEASURED]
        names = [*question.labels(), *question.labels().values(), *question.match]
        if set(map(label_key, names)).isdisjoint(label_key(unlisted(truth)) for truth in known):
            return question
    return msgspec.structs.replace(question, reference=label)


def _check_leaks(design: Design) -> None:
    for question in design.questions:
        for column in set(question.hidden_columns()) & set(design.columns):
            holds = "the answer to" if column == question.reference else "the names of the texts in"
            raise BadDesign(
                "show", f"the column {column} holds {holds} {question.key}, so workers must not see it"
            )


def _layout(design: Design, dataset: Dataset) -> str:
    # An image above a question of its own would get only the narrow side of a wide page.
    own = {field.column for question in design.questions for field in question.show}
    images = sum(kind == IMAGE and column not in own for column, kind in design.media.items())
    if images > (1 if design.only else 0):
        return "wide"
    lengths = sorted(
        sum(len(item.fields.get(column, "")) for column in design.columns if column not in design.media)
        for item in islice(_items(dataset, design), ITEMS_MEASURED)
    )
    limit = WIDE_FROM if design.only else WIDE_FOR_SEVERAL_FROM
    return "wide" if lengths and lengths[len(lengths) * 9 // 10] > limit else "narrow"
