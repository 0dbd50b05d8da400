"""Simulated workers. They lease and submit as people do, and are marked as simulated wherever they show."""

import random
from collections.abc import Callable, Mapping
from typing import Any

from django.db import transaction

from annotation.models import Assignment, Item, Study, Worker
from annotation.work import leasing, onboarding, voting
from annotation.work.answering import as_form
from annotation.work.items import as_drawn, load_items
from annotation.work.workers import admit

PAGES_LEFT_OPEN = 3


def simulate(study: Study, intended: Mapping[str, str], doubt: float) -> None:
    """Fill all but a few seats. `intended` maps an item's key to the label that a careful reader leans to."""
    draw = random.Random(study.name)
    question = study.task.questions[0]
    usual = [value for value in question.labels() if value != question.discard]
    # Some items mislead everyone alike, as real ones do.
    leaning = {key: draw.choice(usual) if draw.random() < doubt else label for key, label in intended.items()}

    def work(worker: Worker, pages: int, care: float) -> None:
        def choose(item: Item) -> str:
            return leaning[item.key] if draw.random() < care else draw.choice(usual)

        answer_pages(worker, pages, lambda item: {question.key: choose(item)})

    with transaction.atomic():
        for number in range(study.votes_per_item):
            pages = study.page_count - (PAGES_LEFT_OPEN if number == study.votes_per_item - 1 else 0)
            work(
                admit(study, "link", f"simulated-{number}", simulated=True),
                pages,
                1 - doubt * draw.uniform(0.6, 1),
            )
        work(
            admit(study, Worker.EXPERTS, "simulated expert", simulated=True), study.page_count, 1 - doubt / 2
        )


def answer_pages(worker: Worker, pages: int, answers_to: Callable[[Item], Mapping[str, Any]]) -> None:
    """Have a worker lease and submit up to so many pages."""
    for _ in range(pages):
        with leasing.turn(worker.study_id, worker.id) as (study, worker):
            onboarding.acknowledge(study, worker, {})
            if lease := leasing.lease_page(study, worker):
                items = load_items(lease.item_ids)
                form: dict[str, str] = {}
                for item, (start, shown) in zip(
                    items, as_drawn(study, items, lease.draws).items(), strict=True
                ):
                    form |= as_form(study.task.questions, shown, start, answers_to(item))
                voting.submit(study, worker, Assignment.objects.get(id=lease.assignment_id), lease, form)
