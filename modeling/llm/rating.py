"""Asks a language model about each of a study's items. Replies are cached, so running again resumes."""

import time
from collections import Counter
from functools import cached_property
from typing import Any

from annotation.models import Item, Study
from annotation.questions.base import Question
from annotation.studies.frames import study_item_ids
from annotation.studies.scopes import of_round
from annotation.work.answering import is_asked
from annotation.work.items import load_items, showing
from jobs.progress import Progress
from modeling import cache
from modeling.catalogue import load
from modeling.llm import backends
from modeling.llm.prompts import leads_up_to, orders_of, prompt_for, read_reply
from modeling.models import VERSION, Run
from modeling.predictions import Predicted, as_label, replace_predictions

PAUSES_WHEN_BUSY = (1, 4, 16)
# Why an answer is missing.
MISSING = {
    "unreadable": "had a reply that named no choice",
    "inconsistent": "got different choices in their two orders",
    "not_asked": "were not asked, as the calls ran out; run it again to go on",
}


class Asker:
    def __init__(self, run: Run) -> None:
        self.run, self.model, self.endpoint = run, run.settings["model"], run.settings["endpoint"]
        self.purpose = f"llm {self.endpoint} {self.model}"

    def reply(self, prompt: str, is_long: bool) -> str | None:
        """None once the calls have run out."""
        if known := cache.recall(self.purpose, [prompt]):
            return known[prompt]
        for pause in (*PAUSES_WHEN_BUSY, None):
            if self.run.settings["calls"] >= self.run.settings["max_calls"]:
                break
            # Counted before it is made, so that the cap holds across a crash too.
            self.run.settings["calls"] += 1
            self.run.save(update_fields=["settings"])
            try:
                reply = self.ask(prompt, is_long)
            except backends.Busy:
                if pause is None:
                    raise
                time.sleep(pause)
            else:
                cache.keep(self.purpose, {prompt: reply})
                return reply
        return None

    @cached_property
    def ask(self) -> backends.Ask:
        if self.endpoint:
            return backends.over_http(self.endpoint, self.model)
        load("modeling.encoding.Tokens")  # Says so, if PyTorch is not installed.
        return backends.on_this_machine(self.model)


def rate_job(run_id: int, study_id: int, progress: Progress, question: str = "") -> dict[str, Any]:
    """Ask every question, or the one with this key and those that lead up to it, whose answers are not kept."""
    run = Run.objects.get(id=run_id)
    study = of_round(Study.objects.get(id=study_id), run.round)
    run.answer_for(study)
    run.settings[VERSION] = study.instructions_version
    asker, item_ids, task = Asker(run), study_item_ids(study), study.task
    questions = _needed_for(study, task.question(question)) if question else task.questions
    predictions, missing = [], Counter(dict.fromkeys(MISSING, 0))
    for number, item_id in enumerate(item_ids):
        progress(number / len(item_ids), f"Asking {asker.model}")
        [item] = load_items([item_id])
        answers: dict[str, Any] = {}
        ran_out = False
        for asked in questions:
            if not is_asked(asked, task.by_key, showing(study, item), answers):
                continue
            answer, why = (None, "not_asked") if ran_out else _answer(asker, study, item, asked, answers)
            ran_out = why == "not_asked"
            if why:
                missing[why] += 1
                continue
            answers[asked.key] = answer
            if question in ("", asked.key):
                predictions.append(Predicted(item_id, asked.key, as_label(asked, answer)))
    unit = "items" if len(questions) == 1 else "questions"
    run.notes = [f"{count:,} {unit} {MISSING[why]}." for why, count in missing.items() if count]
    run.metrics = {}
    replace_predictions(run, predictions)
    return {
        "run": run.id,
        "items": len({each.item_id for each in predictions}),
        "answers": len(predictions),
        "round": run.round,
        VERSION: study.instructions_version,
        "calls": run.settings["calls"],
        **missing,
        "notes": run.notes,
    }


def _needed_for(study: Study, question: Question) -> list[Question]:
    keys = {question.key}
    for each in reversed(study.task.questions):
        if each.key in keys:
            keys.update(earlier.key for earlier in leads_up_to(study, each))
    return [each for each in study.task.questions if each.key in keys]


def _answer(
    asker: Asker, study: Study, item: Item, question: Question, given: dict[str, Any]
) -> tuple[Any, str]:
    """The model's answer, or None and the key in MISSING that says why there is none."""
    answers = []
    for shown in orders_of(study, item, question):
        reply = asker.reply(prompt_for(study, item, shown, question, given), not question.is_categorical())
        if reply is None:
            return None, "not_asked"
        answers.append(read_reply(reply, question, shown))
    if None in answers:
        return None, "unreadable"
    if not question.is_right(answers[0], answers[-1]):
        return None, "inconsistent"
    # The same text at two grades is preferred by the weaker of them.
    return min(answers, key=str), ""
