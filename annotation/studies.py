"""Creates a study: draws its items from a dataset and lays them out on pages."""

import random
from collections import defaultdict
from collections.abc import Sequence

import msgspec
from django.db import IntegrityError, transaction

from annotation.checks import make_checks
from annotation.datasets import check_name, costliest_filter
from annotation.design import DRAWING, Design
from annotation.kinds import KINDS
from annotation.models import Dataset, Item, Page, Study
from annotation.sql import insert_rows
from mistakes import UserError


def find_study(name: str) -> Study:
    try:
        return Study.objects.select_related("dataset").get(name=name)
    except Study.DoesNotExist:
        known = ", ".join(Study.objects.order_by("-id").values_list("name", flat=True)[:10])
        hint = f"the latest are {known}" if known else "create_study makes one"
        raise UserError(f"There is no study named {name!r}: {hint}.") from None


def create_study(name: str, dataset: Dataset, design: Design) -> Study:
    check_name(name)
    wanted_kind = KINDS[design.kind].dataset_kind
    if dataset.kind != wanted_kind:
        raise UserError(
            f"This task asks about {wanted_kind}, but the dataset {dataset} holds {dataset.kind}."
        )
    items = list(dataset.items.order_by("id").values_list("id", "thread"))
    if not items:
        raise UserError(f"The dataset {dataset} has no items. {costliest_filter(dataset)}".strip())
    by_thread = dataset.kind == Dataset.Kind.PAIRS
    checks, taken = make_checks(dataset, design)
    pages = draw_pages([item for item in items if item[0] not in taken], design, by_thread)
    if not pages:
        raise UserError("Every item would be a check, which leaves none to ask about.")

    fields = {key: value for key, value in msgspec.to_builtins(design).items() if key not in DRAWING}
    try:
        with transaction.atomic():
            layout = [(str(Page.Purpose.WORK), page) for page in pages]
            for purpose, group in checks.items():
                stored = [(item.id, item.thread) for item in Item.objects.bulk_create(group)]
                whole = msgspec.structs.replace(design, items=None)
                layout += [(purpose, page) for page in draw_pages(stored, whole, by_thread)]
            study = Study.objects.create(
                name=name,
                dataset=dataset,
                item_count=sum(map(len, pages)),
                page_count=len(pages),
                check_page_count=sum(purpose == Page.Purpose.CHECK for purpose, _ in layout),
                **fields,
            )
            # A check page has seats only for crowds that take whole pages, as HITs do.
            first = first_seats(study)
            seats = {"work": (first, study.votes_per_item - first), "check": (study.votes_per_item, 0)}
            rows = [
                (study.id, purpose, str(page), ticket, *seats.get(purpose, (0, 0)))
                for ticket, (purpose, page) in enumerate(layout, 1)
            ]
            columns = ["study_id", "purpose", "item_ids", "ticket", "free_seats", "withheld_seats"]
            insert_rows(Page, columns, rows)
    except IntegrityError:
        raise UserError(f"A study named {name!r} already exists: choose another name.") from None
    return study


def first_seats(study: Study) -> int:
    """The seats that a page of work starts with."""
    if not study.stop_early:
        return study.votes_per_item
    from agreement.stopping import FIRST_VOTES  # Loads pandas, which takes longer than making a study.

    return min(study.votes_per_item, FIRST_VOTES)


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


def shortfall(study: Study, design: Design) -> list[str]:
    """Sentences on where the data gave less than the design asked for."""
    notes = []
    if design.items and study.item_count < design.items:
        unit = "pairs" if study.dataset.kind == Dataset.Kind.PAIRS else "items"
        gave = f"The data gives {study.item_count:,} {unit}, not the {design.items:,} asked for."
        notes.append(f"{gave} {costliest_filter(study.dataset)}".strip())
    if study.page_count > -(-study.item_count // study.items_per_page):
        notes.append(f"Some pages hold fewer than {study.items_per_page}, as a page keeps to one thread.")
    return notes
