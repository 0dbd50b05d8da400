"""How many votes a study wants on each item, which differs where only some are done more than once."""

from collections import Counter

import msgspec
from django.db.models import Sum

from annotation import sql
from annotation.models import Study


def is_uniform(study: Study) -> bool:
    """Whether every item wants `votes_per_item`, so that no page need be read."""
    return study.overlap == 100 and len(study.round_numbers) == 1


def quotas(study: Study) -> dict[int, int]:
    """By item id, the votes wanted. An item that was drawn again has those of its later round."""
    pages = sql.plain_values(study.work_pages.order_by("id"), "item_ids", "votes_wanted")
    return {item: wanted for items, wanted in pages for item in msgspec.json.decode(items)}


def items_by_quota(study: Study) -> dict[int, int]:
    """For each number of votes wanted, highest first, how many items want it."""
    if is_uniform(study):
        return {study.votes_per_item: study.item_count}
    return dict(sorted(Counter(quotas(study).values()).items(), reverse=True))


def votes_wanted(study: Study, votes: int = 0) -> int:
    """All the votes that its items want. Files may give an item more than most have, and those are wanted too."""
    wanted = sum(quota * items for quota, items in items_by_quota(study).items())
    if not study.imported:
        return wanted
    return max(wanted, votes + (study.work_pages.aggregate(free=Sum("free_seats"))["free"] or 0))


def usual_quota(study: Study) -> int:
    """The commonest number of votes wanted, among items that want several."""
    items = {quota: count for quota, count in items_by_quota(study).items() if quota > 1}
    return max(items, key=items.__getitem__, default=study.votes_per_item)
