"""Gives seats to the votes of files, and takes them back."""

import json
from collections.abc import Iterable

import pandas as pd

from annotation import sql
from annotation.models import Study, Vote
from annotation.studies.frames import frame_of
from annotation.studies.quotas import set_quota
from annotation.studies.scopes import stored
from annotation.studies.states import ENDED
from annotation.work import seats
from annotation.work.shares import share_out

MAX_VOTES_PER_ITEM = 32_767


def pages_by_item(study: Study) -> dict[int, int]:
    """By the id of each item that a study asks about, that of its page."""
    pages = sql.plain_values(study.work_pages, "id", "item_ids")
    return {item: page for page, items in pages for item in json.loads(items)}


def holds_only_files(study: Study) -> bool:
    """Whether a study was made from a file, and has not been put to a crowd or given another round since."""
    has_own_work = study.assignments.filter(seated=True).exists() or study.publications.exists()
    return study.imported and stored(study).round == 1 and study.state in ENDED and not has_own_work


def reseat(study: Study, page_ids: Iterable[int]) -> None:
    """Share out seats where votes from files came or went. While a study only holds files, its quota follows them."""
    quota = study.votes_per_item
    if holds_only_files(study):
        counted = frame_of(study.votes.filter(status=Vote.Status.COUNTED), item="item_id")
        quota = usual_count(counted["item"].value_counts())
    if quota == study.votes_per_item:
        seats.recount(study, page_ids)
        share_out(stored(study))
    else:
        set_quota(study, quota)


def usual_count(counts: pd.Series) -> int:
    """The commonest number of votes for an item."""
    return min(int(counts.mode().max()), MAX_VOTES_PER_ITEM) if len(counts) else 1
