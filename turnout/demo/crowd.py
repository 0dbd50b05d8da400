"""Simulated workers. They lease and submit as people do, and are marked as simulated wherever they show."""

import random
from collections.abc import Mapping

from django.db import transaction

from annotation.models import Assignment, Item, Study, Worker
from annotation.work import display, leasing, voting
from annotation.work.workers import admit

PAGES_LEFT_OPEN = 3


def simulate(study: Study, intended: Mapping[str, str], doubt: float) -> None:
    """Fill all but a few seats. `intended` maps an item's key to the label that a careful reader leans to."""
    draw = random.Random(study.name)
    usual = [value for value in study.label_values if value != study.discard_label]
    # Some items mislead everyone alike, as real ones do.
    leaning = {key: draw.choice(usual) if draw.random() < doubt else label for key, label in intended.items()}

    def work(worker: Worker, pages: int, care: float) -> None:
        def choose(item: Item) -> str:
            return leaning[item.key] if draw.random() < care else draw.choice(usual)

        for _ in range(pages):
            with leasing.turn(study.id, worker.id) as (now, worker):
                if lease := leasing.lease_page(now, worker):
                    items = display.load_items(lease.item_ids)
                    form = {
                        voting.field_name(place): voting.form_value(choose(item), lease.shown[place])
                        for place, item in enumerate(items)
                    }
                    voting.submit(now, worker, Assignment.objects.get(id=lease.assignment_id), lease, form)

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
