"""Draws a study's items from its dataset, and lays them out on pages. The same design gives the same pages."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from annotation import sql
from annotation.models import Assignment, Item, Page, Round, Share, Study
from annotation.studies.design import Design
from annotation.studies.draws import first_draw, further_draw, latest_round, repeats_of
from annotation.studies.quotas import quota_at
from annotation.work import seats
from annotation.work.checks import make_checks
from annotation.work.shares import share_out
from errors import UserError

# Why a later round may find no item, by its draw.
NOTHING_LEFT: dict[str, str] = {
    Round.Draw.FRESH: "No fresh item is left in the dataset: take the same items again, or the disputed ones.",
    Round.Draw.ALL: "Every item has votes that count toward the final labels: leave a round out of those first.",
}


class PagesHeld(UserError):
    """A change would take pages away from workers who are answering them."""


def lay_out(study: Study, design: Design) -> None:
    """Make the pages of the latest round, which has none."""
    dataset = study.dataset
    study.item_count = study.page_count = study.check_page_count = 0
    checks, copied = make_checks(dataset, design)
    study.rounds.filter(number=study.round).update(given_away=sorted(copied))
    if not _add(study, design, design.items, first_draw(study, design.items)):
        why = NOTHING_LEFT.get(latest_round(study).draw) if study.round > 1 else None
        raise UserError(why or "Every item is a check, or is empty in the columns that are asked about.")
    for purpose, group in checks.items():
        stored = [(item.id, item.thread) for item in Item.objects.bulk_create(group)]
        _store(
            study,
            purpose,
            draw_pages(stored, msgspec.structs.replace(design, items=None), dataset.has_threads),
        )
    for count in design.more_items:
        _add(study, design, count, further_draw(study, count))
    share_out(study)


def add_pages(study: Study, design: Design, count: int | None) -> bool:
    """Grow the latest round by so many items, or by all that it can take. False if there are none."""
    note_given_away(study, design)
    has_grown = _add(study, design, count, further_draw(study, count))
    share_out(study)
    return has_grown


def note_given_away(study: Study, design: Design) -> None:
    """Bring the latest round's list of the items that its checks copy up to date, as checks can be added."""
    round_ = latest_round(study)
    if copied := make_checks(study.dataset, design)[1].difference(round_.given_away):
        round_.given_away += sorted(copied)
        round_.save(update_fields=["given_away"])


def held_pages(study: Study) -> int:
    """How many of the latest round's pages are being answered now."""
    leases = study.assignments.filter(state=Assignment.State.LEASED, expires_at__gt=timezone.now())
    return leases.filter(page__round=study.round).count()


def require_none_held(study: Study) -> None:
    if count := held_pages(study):
        raise PagesHeld(
            f"This changes the pages, and {count:,} of them {'is' if count == 1 else 'are'} being answered now."
        )


def clear_pages(pages: QuerySet[Page]) -> None:
    """Delete pages, and the checks that were written for them."""
    own_items = [
        i for ids in pages.exclude(purpose=Page.Purpose.WORK).values_list("item_ids", flat=True) for i in ids
    ]
    for kind in (Assignment, Share):
        kind._default_manager.filter(page__in=pages).delete()
    # Django would load every page to delete it, which holds the lock several times as long.
    sql.execute_many("DELETE FROM annotation_page WHERE id = %s", sql.plain_values(pages, "id"))
    Item.objects.filter(id__in=own_items).delete()


def _add(study: Study, design: Design, count: int | None, among: set[int]) -> bool:
    """Draw pages of work from the items with these ids. False if there are none."""
    items = [
        item for item in study.dataset.items.order_by("id").values_list("id", "thread") if item[0] in among
    ]
    sized = msgspec.structs.replace(design, items=count)
    if study.dataset.columns.made_for:
        pages = pages_in_order(items, sized, by_prompt=len(study.dataset.columns.systems) == 1)
    else:
        pages = draw_pages(items, sized, study.dataset.has_threads)
    _store(study, Page.Purpose.WORK.value, pages)
    if study.round > 1:
        study.rounds.filter(number=study.round).update(repeats=repeats_of(study))
    return bool(pages)


def _store(study: Study, purpose: str, pages: list[list[int]]) -> None:
    """Store pages at the tail of the queue, and count them in the study."""
    wanted, most_free = [study.votes_per_item] * len(pages), 0
    if purpose == Page.Purpose.WORK:
        wanted = [quota_at(study, study.page_count + place) for place in range(len(pages))]
        most_free = seats.first_seats(study)
        study.item_count += sum(map(len, pages))
        study.page_count += len(pages)
    elif purpose == Page.Purpose.CHECK:
        # These seats are only for crowds that take whole pages, as HITs do.
        most_free = study.votes_per_item
        study.check_page_count += len(pages)
    withheld = study.votes_per_item - most_free if purpose == Page.Purpose.WORK else 0
    shared = {"study_id": study.id, "round": study.round, "purpose": purpose, "withheld_seats": withheld}
    rows = [
        (*shared.values(), str(page), ticket, votes, min(votes, most_free))
        for ticket, (page, votes) in enumerate(
            zip(pages, wanted, strict=True), seats.PAGES.last_ticket(study.id) + 1
        )
    ]
    sql.insert_rows(Page, [*shared, "item_ids", "ticket", "votes_wanted", "free_seats"], rows)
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


def pages_in_order(items: Sequence[tuple[int, str]], design: Design, by_prompt: bool) -> list[list[int]]:
    """The first of these (id, prompt) pairs, on pages. Outputs are stored in an order that is balanced as it stands.

    With `by_prompt`, a prompt's items that fill a page get one of their own.
    """
    size, pages, spare = design.items_per_page, [], []
    for _, run in groupby(items[: design.items], key=lambda item: by_prompt and item[1]):
        ids = [item_id for item_id, _ in run]
        whole = len(ids) - len(ids) % size
        pages += [ids[start : start + size] for start in range(0, whole, size)]
        spare += ids[whole:]
        if len(spare) >= size:
            pages.append(spare[:size])
            del spare[:size]
    # One shuffle for all pages, so that each system still takes each place equally often.
    places = random.Random(design.seed).sample(range(size), size)
    return [[page[place] for place in places if place < len(page)] for page in [*pages, spare] if page]
