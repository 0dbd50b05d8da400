"""Votes put straight into a study, for tests of what is made of them."""

from annotation.models import Item, Worker
from annotation.studies.references import asked_items
from annotation.work.workers import admit

NAMES = ("Ana", "Ben", "Cyd", "Dee", "Eli")


def cast(study, *items):
    """Give each of the latest round's items, in order, these votes by Ana, Ben and so on. Returns the study."""
    workers = [admit(study, Worker.INVITED, name) for name in NAMES[: max(map(len, items))]]
    for item_id, votes in zip(sorted(asked_items(study)), items, strict=True):
        for worker, answers in zip(workers, votes, strict=False):
            fields = {"round": study.round, "instructions_version": study.instructions_version}
            study.all_votes.create(
                item_id=item_id, worker=worker, answers=answers, status="counted", **fields
            )
    return study


def keys_of(item_ids):
    items = Item.objects.in_bulk(item_ids)
    return [items[item_id].key for item_id in item_ids]
