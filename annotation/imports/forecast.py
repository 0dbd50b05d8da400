"""Says what a file's votes would become in a study, without storing them or taking the study's lock."""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import msgspec
import pandas as pd
from django.db import transaction

from annotation import sql
from annotation.imports.completing import completed
from annotation.imports.quota import pages_by_item
from annotation.imports.reading import AnswerFile
from annotation.imports.voters import with_workers
from annotation.imports.votes import check_same_people, check_takes_votes, matched_votes, new_and_stored
from annotation.models import Study
from annotation.work.answering import Answered
from annotation.work.seating import COUNTED, LATE, WORK, FileVote, allot
from errors import UserError


class Forecast(NamedTuple):
    """Each of the file's votes is counted in one of these."""

    # Those that the study lacks.
    new: int = 0
    late: int = 0
    # Those that it has: as they are, without some of the file's answers, or with others.
    same: int = 0
    completed: int = 0
    differing: int = 0


def forecast(study: Study, read: AnswerFile) -> Forecast:
    """What an import would do as the seats stand now. It raises what the import would."""
    votes = matched_votes(study, read)
    with transaction.atomic():
        votes = with_workers(study, votes)
        # New workers were stored only to be told from those who have votes.
        transaction.set_rollback(True)
    new, again = new_and_stored(study, votes)
    if read.file.local_workers:
        check_same_people(read.file, again[again["is_from_file"]])
    if len(new):
        check_takes_votes(study)
    late = _late(study, new)
    return Forecast(len(new) - late, late, **_fates(study, again))


def _late(study: Study, new: pd.DataFrame) -> int:
    """How many new votes would get no seat."""
    waiting = new[new["status"].isin([COUNTED, LATE])]
    page_of, free = pages_by_item(study), dict(sql.plain_values(study.work_pages, "id", "free_seats"))
    by_page: dict[int, dict[int, list[FileVote]]] = {p: defaultdict(list) for p in set(waiting["page_id"])}
    stored = study.votes.filter(assignment=None, status=COUNTED)
    for vote_id, item in sql.plain_values(stored, "id", "item_id"):
        if (page := page_of.get(item)) in by_page:
            by_page[page][item].append(FileVote(vote_id, COUNTED, excluded=False))
    # Files can have the free seats, and those that they hold.
    room = {page: free[page] + max(map(len, items.values()), default=0) for page, items in by_page.items()}
    # The new votes go by negative numbers, which no stored one has.
    rows = waiting[["page_id", "item_id", "status"]].to_numpy(object).tolist()
    statuses = {-number: status for number, (*_, status) in enumerate(rows, 1)}
    for number, (page, item, status) in zip(statuses, rows, strict=True):
        by_page[page][item].append(FileVote(number, status, excluded=False))
    for page, items in by_page.items():
        changes = allot(WORK, room[page], [], list(items.values()), study.imported).file_statuses
        statuses |= {number: status for status, number in changes if number in statuses}
    return list(statuses.values()).count(LATE)


def _fates(study: Study, again: pd.DataFrame) -> Counter[str]:
    """Count the votes that the study has, by their fields in Forecast."""
    fates: Counter[str] = Counter()
    decoded = cache(msgspec.json.decode)
    rows = again[["item", "is_from_file", "stored_answers", "answers"]].to_numpy(object) if len(again) else []
    for item, is_from_file, had, answers in rows:
        before = Answered(decoded(had), {})
        try:
            now = completed(study.task, before, Answered(answers, {})) if is_from_file else before
        except ValueError as problem:
            raise UserError(f"With the answers that are stored for the item {item}, {problem}.") from None
        if any(answer is not None and now.answers.get(key) != answer for key, answer in answers.items()):
            fates["differing"] += 1
        else:
            fates["same" if now is before else "completed"] += 1
    return fates
