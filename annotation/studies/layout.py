"""Draws a study's items from its dataset, and lays them out on pages. The same design gives the same pages."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence

import msgspec

from annotation.models import Dataset, Item, Page, Study
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.sql import insert_rows
from annotation.studies.counting import showings
from annotation.studies.design import Design
from annotation.work import seats
from annotation.work.checks import make_checks
from errors import UserError


def lay_out(study: Study, design: Design, among: Collection[int] | None = None) -> None:
    """Make the pages of a round that has none: of fresh items, or of those with these ids."""
    dataset = study.dataset
    study.item_count = study.page_count = study.check_page_count = 0
    if not add_pages(study, design, design.items, among):
        raise UserError("Every item is a check, or is empty in the columns that are asked about.")
    for purpose, group in make_checks(dataset, design)[0].items():
        stored = [(item.id, item.thread) for item in Item.objects.bulk_create(group)]
        _store(
            study,
            purpose,
            draw_pages(stored, msgspec.structs.replace(design, items=None), dataset.has_threads),
        )
    for count in design.more_items:
        add_pages(study, design, count)


def add_pages(study: Study, design: Design, count: int | None, among: Collection[int] | None = None) -> bool:
    """Draws so many of the items that the study does not have yet. False if there are none."""
    used = study.pages.all() if among is None else study.work_pages
    taken = make_checks(study.dataset, design)[1].union(*used.values_list("item_ids", flat=True))
    taken |= empty_items(study)
    items = [
        item
        for item in study.dataset.items.order_by("id").values_list("id", "thread")
        if item[0] not in taken and (among is None or item[0] in among)
    ]
    pages = draw_pages(items, msgspec.structs.replace(design, items=count), study.dataset.has_threads)
    _store(study, Page.Purpose.WORK.value, pages)
    return bool(pages)


def empty_items(study: Study) -> set[int]:
    """The ids of a table's rows that have nothing to ask about, such as a footer. Nobody is paid for those."""
    dataset, task = study.dataset, study.task
    roles = {dataset.columns.text, dataset.columns.other}
    # Every item has the columns with these roles.
    is_certain = roles & set(task.columns) and any(set(q.columns()) <= roles for q in task.questions)
    if dataset.source != Dataset.Source.TABLE or (is_certain and not task.media):
        return set()

    def can_be_asked(question: Question, item: Showing) -> bool:
        needed = panes.columns if (panes := question.panes()) else task.columns
        return question.is_about(item) and any(item.fields.get(column) for column in needed)

    return {
        item_id
        for item_id, item in showings(study, dataset.items.all())
        if task.lacks_media(item) or not any(can_be_asked(question, item) for question in task.questions)
    }


def _store(study: Study, purpose: str, pages: list[list[int]]) -> None:
    """Store pages at the tail of the queue, and count them in the study."""
    free = withheld = 0
    if purpose == Page.Purpose.WORK:
        free = seats.first_seats(study)
        withheld = study.votes_per_item - free
        study.item_count += sum(map(len, pages))
        study.page_count += len(pages)
    elif purpose == Page.Purpose.CHECK:
        # These seats are only for crowds that take whole pages, as HITs do.
        free = study.votes_per_item
        study.check_page_count += len(pages)
    tickets = enumerate(pages, seats.PAGES.last_ticket(study.id) + 1)
    shared = {
        "study_id": study.id,
        "round": study.round,
        "purpose": purpose,
        "votes_wanted": study.votes_per_item,
        "free_seats": free,
        "withheld_seats": withheld,
    }
    rows = [(*shared.values(), str(page), ticket) for ticket, page in tickets]
    insert_rows(Page, [*shared, "item_ids", "ticket"], rows)
    study.save(update_fields=["item_count", "page_count", "check_page_count"])


def draw_pages(items: Sequence[tuple[int, str]], design: Design, by_thread: bool) -> list[list[int]]:
    """A seeded draw from (id, thread) pairs. With `by_thread`, each page keeps to one thread."""
    draw = random.Random(design.seed)
    groups: dict[str, list[int]] = defaultdict(list)
    for item_id, thread in items:
        groups[thread if by_thread else ""].append(item_id)
    size = design.items_per_page
    candidates = []
    for group in groups.values():
        draw.shuffle(group)
        candidates += [group[start : start + size] for start in range(0, len(group), size)]
    draw.shuffle(candidates)
    # A short page costs as much as a full one, so short ones only make up the number.
    candidates.sort(key=len, reverse=True)

    pages, left = [], design.items or len(items)
    for page in candidates:
        if left > 0:
            pages.append(page[:left])
            left -= len(page)
    draw.shuffle(pages)
    return pages
