"""What a worker is shown of a page. Only the fields that the study names get past this module."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.template.loader import get_template
from django.utils.safestring import SafeString, mark_safe

from annotation import sql
from annotation.fields.rendering import as_html
from annotation.media.addresses import for_researchers
from annotation.models import Item, Study, Thread, Worker
from annotation.questions.base import Question
from annotation.questions.panes import Panes
from annotation.questions.showing import Showing
from annotation.questions.shown import RICH_FORMATS, Shown
from annotation.questions.task import Task
from annotation.work import surveys
from annotation.work.answering import Form, named, sent_in
from annotation.work.checks import OWN_THREAD
from annotation.work.items import as_drawn, load_items
from annotation.work.leasing import new_draws

# An intro with more characters or lines than these is cut off, with a button that shows the rest.
INTRO_CHARACTERS, INTRO_LINES = 700, 9
FEW_OPTIONS = 5


class Entered(NamedTuple):
    """What a page holds beyond its blank self. Problems and verdicts go by a question's field."""

    form: Form = {}
    problems: Mapping[str, str] = {}
    # Only after a practice page: whether the answer was right, and the words that say so.
    verdicts: Mapping[str, tuple[bool, str]] | None = None


BLANK = Entered()


def page_context(
    study: Study, items: Sequence[Item], shown: Mapping[str, Showing], entered: Entered = BLANK
) -> dict[str, Any]:
    """The context of templates/task/items.html."""
    task, form = study.task, entered.form
    cards = [
        {
            "field": start,
            "fields": _fields(task.shown_above(item), item),
            "panes": _panes(task, item),
            "questions": questions_html(
                task, task.questions, start, item, entered, position if len(items) > 1 and task.only else 0
            ),
            "remark": _remark(task, start, form),
            **{"others": None, "is_marked": False},
        }
        for position, (start, item) in enumerate(shown.items(), 1)
    ]
    return {
        "words": task.said,
        "cards": cards,
        "wide": task.layout == "wide",
        "placing": _placing(task),
        "thread": _thread(study, items[0], next(iter(shown.values()))),
    }


def _remark(task: Task, start: str, form: Form) -> str:
    """An item's flag and comment. Nearly all are blank, and those are rendered once."""
    flag, note = (form.get(f"{start}_{part}", "") for part in ("flag", "note"))
    context = {"words": task.said, "field": start, "flag": flag, "note": note}
    if flag or note:
        return get_template("task/remark.html").render(context)
    if ("remark", start) not in task.rendered:
        task.rendered["remark", start] = get_template("task/remark.html").render(context)
    return task.rendered["remark", start]


def _placing(task: Task) -> str:
    """Where questions stay in view of long texts: one small one below them, and any more beside them."""
    if task.layout != "wide" or any(question.marked_column() for question in task.questions):
        return ""
    if not ((only := task.only) and only.is_categorical() and len(only.labels()) <= FEW_OPTIONS):
        return "beside"
    # A comparison of files reads its fields only to know that they are there.
    is_small = not only.reads_fields() or (task.media and only.panes() and not only.show)
    return "below" if is_small else "beside"


def sample_page(study: Study, number: int = 0) -> dict[str, Any]:
    """One of the study's pages as a worker would get it, for previews."""
    item_ids = study.work_pages.order_by("id").values_list("item_ids", flat=True)[number]
    return preview_of(study, load_items(item_ids))


def preview_of(study: Study, items: Sequence[Item]) -> dict[str, Any]:
    """A page of these items. The study need not be stored."""
    draws = new_draws(study, [item.id for item in items])
    return page_context(study, items, as_drawn(study, items, draws, addresses=for_researchers(study.dataset)))


def survey_context(
    study: Study, part: str, worker: Worker | None = None, entered: Entered = BLANK
) -> dict[str, Any]:
    """The context of a survey's page. Without a worker, it is for a preview."""
    questions, shown = surveys.questions_of(study, part), surveys.as_shown(study, worker)
    return {
        "part": part,
        "heading": study.task.said[part],
        "questions": questions_html(study.task, questions, surveys.FIELDS[part], shown, entered),
    }


def questions_html(
    task: Task,
    questions: Sequence[Question],
    start: str,
    item: Showing,
    entered: Entered = BLANK,
    number: int = 0,
) -> SafeString:
    """An item's questions, or a survey's. `number` is written before the prompt."""
    fields = {question.key: (name, question) for name, question in named(questions, start)}
    asked = [(name, question) for name, question in fields.values() if question.is_about(item)]
    grids = [None, *(None if q.when or q.show else q.grid() for _, q in asked), None]
    parts = []
    for place, (name, question) in enumerate(asked, 1):
        follows = grids[place] is not None and grids[place] == grids[place - 1] and not question.heading
        leads = grids[place] is not None and grids[place] == grids[place + 1] and not asked[place][1].heading
        grid = "in-grid" if follows else "in-grid grid-head" if leads else ""
        key = name, number, grid, question.required
        is_alike = entered is BLANK and not question.shuffles() and not question.columns()
        if not (is_alike and (html := task.rendered.get(key))):
            context = _question(task, question, name, item, entered) | _condition(question, fields, item)
            html = get_template("task/question.html").render(
                context | {"grid": grid, "number": number, "start": start}
            )
            if is_alike:
                task.rendered[key] = html
        parts.append(html)
    return mark_safe("".join(parts))


def _question(task: Task, question: Question, name: str, item: Showing, entered: Entered) -> dict[str, Any]:
    panes = question.panes()
    return {
        "question": question,
        "template": f"questions/{question.type}.html",
        "name": name,
        "words": item.words,
        "prompt": question.worded(question.prompt, item),
        "help": question.worded(question.help, item),
        "fields": _fields(question.show, item),
        # Without a script, the browser must not insist on a question that may not apply.
        "required": question.required and not question.when,
        "problem": entered.problems.get(name),
        "is_marked": entered.verdicts is not None,
        "verdict": (entered.verdicts or {}).get(name),
        "has_panes": panes in task.panes,
        "texts_before": task.panes_before(panes),
        "noun": item.words[panes.noun] if panes else "",
        "group": _group(task, panes) if panes else name,
        "is_shuffled": bool(question.shuffled(item)),
        **question.context(item, sent_in(entered.form, name)),
    }


def _condition(
    question: Question, fields: Mapping[str, tuple[str, Question]], item: Showing
) -> dict[str, str]:
    """When a question is asked: for the script by field and value, and without one in words."""
    sent, sentences = {}, []
    for key, values in question.when.items():
        name, earlier = fields[key]
        answers = earlier.condition(values)
        sent[name] = [value for each in answers.values() for value in each]
        names = f" {item.words['or']} ".join(f"“{answer}”" for answer in answers)
        sentences.append(
            item.words.say("only_if", prompt=earlier.worded(earlier.prompt, item), answers=names)
        )
    return {"when": json.dumps(sent) if sent else "", "only_if": " ".join(sentences)}


def _fields(show: Sequence[Shown], item: Showing) -> list[dict[str, Any]]:
    return [
        {"title": field.heading, "address": "", "html": "", **_content(field, item)}
        for field in show
        if field.format != "thread" and item.fields.get(field.column)
    ]


def _content(field: Shown, item: Showing) -> dict[str, Any]:
    """A field that the item has. An attention check has words where a file would stand."""
    text, format_ = item.fields[field.column], field.format
    if address := item.files.get(field.column):
        return {
            "format": format_,
            "address": address,
            "alt": item.mask(item.fields.get(field.alt, "")).strip(),
        }
    if format_ in RICH_FORMATS:
        return {"format": format_, "html": as_html(text, format_, field.language, item.mask)}
    return {"format": format_, "text": item.mask(text)}


def _panes(task: Task, item: Showing) -> list[dict[str, Any]]:
    """Each set of texts that stands apart from its questions, in this worker's order."""
    sets = []
    for panes in task.panes:
        asking = [q.shuffled(item) for q in task.questions if q.panes() == panes and q.is_about(item)]
        if texts := max(asking, key=len, default={}):
            places = item.places(texts)
            shown = [
                {"slot": places[name], **_content(panes.field(name), item)}
                if texts[name]
                else {"slot": places[name], "text": item.words["empty_text"]}
                for name in item.order(texts)
            ]
            sets.append(
                {
                    "group": _group(task, panes),
                    "texts_before": task.panes_before(panes),
                    "noun": item.words[panes.noun],
                    "texts": shown,
                }
            )
    return sets


def _group(task: Task, panes: Panes) -> str:
    """A name for what is shuffled together on an item, which says nothing of its columns."""
    return str([question.panes() for question in task.questions].index(panes))


def thread_of(study: Study, item: Item) -> Thread | None:
    """The AMA thread that heads the item's page, if there is one."""
    if item.thread.startswith(OWN_THREAD) and not item.dataset_id:
        return Thread(title=item.fields.get("title", ""), intro=item.fields.get("intro", ""))
    statement = 'SELECT * FROM annotation_thread WHERE dataset_id = %s AND "key" = %s'
    return (
        next(iter(sql.instances(Thread, statement, study.dataset_id, item.thread)), None)
        if study.task.has_thread
        else None
    )


def _thread(study: Study, item: Item, shown: Showing) -> dict[str, Any] | None:
    if not (thread := thread_of(study, item)):
        return None
    intro = shown.mask(thread.intro).strip()
    is_long = len(intro) > INTRO_CHARACTERS or intro.count("\n") >= INTRO_LINES
    return {"title": shown.mask(thread.title), "intro": intro, "is_long": is_long}
