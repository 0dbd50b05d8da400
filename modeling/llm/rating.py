"""Asks a language model about each of a study's items. Replies are cached, so running again resumes."""

import time
from collections import Counter
from functools import cached_property
from typing import Any

from annotation.models import Study
from annotation.questions import KINDS
from annotation.studies.frames import study_item_ids
from annotation.work import display
from jobs.progress import Progress
from modeling import cache
from modeling.catalogue import load
from modeling.llm import backends
from modeling.llm.prompts import prompt_for, read_reply
from modeling.models import Run
from modeling.storing import replace_predictions

PAUSES_WHEN_BUSY = (1, 4, 16)


class Asker:
    def __init__(self, run: Run) -> None:
        self.run, self.model, self.endpoint = run, run.settings["model"], run.settings["endpoint"]
        self.purpose = f"llm {self.endpoint} {self.model}"

    def reply(self, prompt: str) -> str | None:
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
                reply = self.ask(prompt)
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


def rate_job(run_id: int, study_id: int, progress: Progress) -> dict[str, Any]:
    run, study = Run.objects.get(id=run_id), Study.objects.get(id=study_id)
    asker, item_ids = Asker(run), study_item_ids(study)
    predictions: list[tuple[int, str, float | None]] = []
    missing = Counter({"unreadable": 0, "inconsistent": 0, "not_asked": 0})
    for number, item_id in enumerate(item_ids):
        progress(number / len(item_ids), f"Asking {asker.model}")
        [item] = display.load_items([item_id])
        asked = [prompt_for(study, item, order) for order in KINDS[study.kind].orders]
        replies = [asker.reply(prompt) for prompt, _ in asked]
        labels = {
            read_reply(reply or "", choices) for reply, (_, choices) in zip(replies, asked, strict=True)
        }
        if None in labels or len(labels) > 1:
            missing[
                "not_asked" if None in replies else "unreadable" if None in labels else "inconsistent"
            ] += 1
        else:
            predictions.append((item_id, str(labels.pop()), None))
    words = {
        "unreadable": "had a reply that named no choice",
        "inconsistent": "got different choices in their two orders",
        "not_asked": "were not asked, as the calls ran out; run it again to go on",
    }
    run.notes = [f"{count:,} items {words[why]}." for why, count in missing.items() if count]
    run.metrics = {}
    replace_predictions(run, predictions)
    return {
        "run": run.id,
        "items": len(predictions),
        "calls": run.settings["calls"],
        **missing,
        "notes": run.notes,
    }
