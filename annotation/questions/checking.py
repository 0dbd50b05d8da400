"""Turns a study file's fields and questions into their full form, and checks that they go together."""

from typing import Any

from annotation.questions import TYPES
from annotation.questions.base import Question
from annotation.questions.compare import SIDES, TIE
from annotation.questions.options import as_text, spell_options
from annotation.questions.shown import spell_show
from annotation.questions.systems import spell_systems
from annotation.questions.task import KINDS, LABEL, SURVEYS, Task
from annotation.validation import BadDesign
from annotation.words import ENGLISH
from tabular.table import column_name

SHORT_FORM = {
    "kind": "type",
    "question": "prompt",
    "labels": "options",
    "tie": "tie",
    "discard_label": "discard",
    "match": "match",
}
# The exports' own columns, which a question's would collide with.
RESERVED_KEYS = {"item", "worker", "status", "simulated", "thread", "seconds", "submitted_at", "truth"}


def spelled_out(settings: dict[str, Any]) -> dict[str, Any]:
    """A study file's settings, with all that it may abbreviate written in full."""
    settings = dict(settings)
    if short := {name: settings.pop(name) for name in SHORT_FORM if name in settings}:
        if "questions" in settings:
            raise BadDesign(next(iter(short)), "with [[questions]], each question has its own settings")
        settings["questions"] = [_from_short_form(short)]
    for part in ("questions", *SURVEYS):
        if isinstance(settings.get(part), list):
            settings[part] = [_question(each, f"{part}[{n}]") for n, each in enumerate(settings[part])]
    if isinstance(settings.get("stop_early"), str):
        settings |= {"stop_early": True, "stop_on": settings["stop_early"]}
    return spell_systems(spell_show(settings))


def as_short_form(bad: BadDesign) -> BadDesign:
    """The fault, under the name that the short form has for its setting."""
    setting, bracket, rest = bad.field.removeprefix("questions[0].").partition("[")
    names = {long: short for short, long in SHORT_FORM.items()}
    return BadDesign(names[setting] + bracket + rest, bad.problem) if setting in names else bad


def _from_short_form(short: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(kind := short.get("kind"), str) or kind not in KINDS:
        raise BadDesign("kind", f"choose {', '.join(KINDS)}")
    question = {SHORT_FORM[name]: value for name, value in short.items() if value or name == "question"}
    question |= {"key": LABEL, "type": KINDS[kind]}
    if kind != "pair":
        return {name: value for name, value in question.items() if name != "tie"}
    if "options" not in question:
        return question | {"names": [f"Text {side}" for side in SIDES]}
    labels = spell_options(question)["options"]
    values = [label["value"] for label in labels] if isinstance(labels, list) else []
    if values not in ([*SIDES], [*SIDES, TIE]):
        raise BadDesign("labels", f"those of a pair are A and B, and perhaps {TIE}")
    del question["options"]
    tie = labels[2] if labels[2:] else {"name": False}
    names = [label["name"] for label in labels[:2]]
    return question | {"names": names, "tie": tie["name"], "tie_help": tie.get("help", "")}


def _question(settings: Any, path: str) -> Any:
    if not isinstance(settings, dict):
        return settings
    if not isinstance(kind := settings.get("type"), str) or kind not in TYPES:
        raise BadDesign(f"{path}.type", f"choose {', '.join(TYPES)}")
    settings = spell_show(dict(settings))
    if isinstance(when := settings.get("when"), dict):
        settings["when"] = {
            key: list(map(as_text, values if isinstance(values, list) else [values]))
            for key, values in when.items()
        }
    if isinstance(match := settings.get("match"), dict):
        settings["match"] = {label: as_text(option) for label, option in match.items()}
    if isinstance(reference := settings.get("reference"), str):
        settings["reference"] = column_name(reference)
    try:
        return TYPES[kind].spelled_out(settings)
    except BadDesign as bad:
        raise bad.within(path) from None


def check_task(task: Task, stop_early: bool) -> None:
    """Raise BadDesign for the first setting that cannot work, whatever the dataset."""
    if not task.questions:
        raise BadDesign("questions", "a study needs at least one")
    for part in ("questions", *SURVEYS):
        earlier: dict[str, Question] = {}
        for number, question in enumerate(getattr(task, part)):
            try:
                _check_question(question, earlier, in_survey=part != "questions")
            except BadDesign as bad:
                raise bad.within(f"{part}[{number}]") from None
            earlier[question.key] = question
    if twice := {q.key for q in task.survey_before} & {q.key for q in task.survey_after}:
        raise BadDesign("survey_after", f"the key {min(twice)} is in both surveys")
    if unknown := sorted(set(task.words) - set(ENGLISH)):
        raise BadDesign(f"words.{unknown[0]}", "the pages have no such words: `turnout words` lists them")
    if task.stop_on and task.stop_on not in task.by_key:
        raise BadDesign("stop_on", f"name one of {', '.join(task.by_key)}")
    if stop_early and not (task.stop_on or task.only):
        raise BadDesign("stop_on", f"name the question to stop early on, one of {', '.join(task.by_key)}")
    stopping = task.stopping
    if stop_early and not (stopping.is_categorical() and stopping.required and not stopping.when):
        raise BadDesign(
            "stop_on" if task.stop_on else "stop_early",
            "a study stops early on a choice, a scale or a comparison that is always asked, and required",
        )


def _check_question(question: Question, earlier: dict[str, Question], in_survey: bool) -> None:
    if question.key.casefold() in {key.casefold() for key in earlier}:
        raise BadDesign("key", f"an earlier question has the key {question.key} too")
    if question.key in RESERVED_KEYS:
        raise BadDesign("key", f"exports have a column {question.key} of their own, so choose another")
    question.check()
    if question.discard and not (question.is_categorical() and question.discard in question.labels()):
        wanted = f"it must be one of {', '.join(question.labels())}"
        raise BadDesign(
            "discard", wanted if question.is_categorical() else "it needs a question with one answer"
        )
    if in_survey and (
        not question.IN_SURVEYS or question.columns() or question.hidden_columns() or question.match
    ):
        raise BadDesign("", "a survey has no item, so its questions cannot use columns")
    for key, values in question.when.items():
        if key not in earlier:
            raise BadDesign("when", f"there is no earlier question with the key {key}")
        if not values:
            raise BadDesign("when", f"list at least one answer to {key}")
        earlier[key].condition(values)
