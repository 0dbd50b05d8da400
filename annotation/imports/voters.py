"""The workers whom a file of votes names, and their pages."""

import re

import pandas as pd
from django.utils import timezone

from annotation.models import Assignment, Study, Worker
from annotation.studies.sharing import is_collaborator
from annotation.work import leasing, seats
from annotation.work.workers import pseudonym_for

CROWD = Worker.FROM_FILES
# One of our own, from an export. Any other name may lead to a person.
PSEUDONYM = re.compile(r"w-[0-9a-f]{12}|simulated-[0-9a-f]{6}")


def with_workers(study: Study, votes: pd.DataFrame) -> pd.DataFrame:
    """Add each vote's worker, storing the new ones.

    A name that the study knows, as a pseudonym or as an id in a crowd, is that same worker.
    """

    def known() -> dict[str, int]:
        rows = list(
            study.workers.filter(erased=False).order_by("-id").values_list("outside_id", "pseudonym", "id")
        )
        return {outside: id_ for outside, _, id_ in rows} | {name: id_ for _, name, id_ in rows}

    names, simulated = known(), _having(votes, "simulated", "true")
    experts, excluded = _having(votes, "status", "expert"), _said_excluded(votes)
    Worker.objects.bulk_create(
        Worker(
            study=study,
            crowd=Worker.EXPERTS if name in experts else CROWD,
            outside_id=name,
            pseudonym=name if PSEUDONYM.fullmatch(name) else pseudonym_for(CROWD, name),
            simulated=name in simulated,
            excluded=name in excluded,
        )
        for name in votes["worker"].unique()
        if name not in names
    )
    votes = votes.assign(worker_id=votes["worker"].map(known()))
    standing = {
        "expert": study.workers.filter(crowd=Worker.EXPERTS),
        "excluded": study.workers.filter(excluded=True),
    }
    for status, workers in standing.items():
        theirs = votes["worker_id"].isin(list(workers.values_list("id", flat=True)))
        votes.loc[theirs & (votes["status"] == "counted"), "status"] = status
    return votes


def excluded_by_file(study: Study, votes: pd.DataFrame, last_worker: int) -> list[int]:
    """The ids of the workers whom these votes exclude, without those whom a researcher has judged.

    `votes` have the file's own statuses, and `last_worker` is the highest id that the study had before them.
    """
    if not (names := _said_excluded(votes)):
        return []
    by_files = set().union(*study.uploads.values_list("excluded", flat=True))
    ids = votes.loc[votes["worker"].isin(names), "worker_id"].unique().tolist()
    return sorted(id_ for id_ in ids if id_ > last_worker or id_ in by_files)


def _having(votes: pd.DataFrame, column: str, cell: str) -> set[str]:
    return set(votes.loc[votes[column] == cell, "worker"].unique())


def _said_excluded(votes: pd.DataFrame) -> set[str]:
    return _having(votes, "status", "excluded") - _having(votes, "status", "counted")


def close_pages_to_voters(study: Study, votes: pd.DataFrame) -> None:
    """Someone who also works here must not be handed a page on which the file has their vote."""
    now = timezone.now()
    for worker in study.workers.exclude(crowd=CROWD):
        # An expert who is known only from a file never gets a page.
        if worker.is_expert and not is_collaborator(study, worker.outside_id):
            continue
        pages = set(votes.loc[votes["worker_id"] == worker.id, "page_id"].tolist())
        if pages.intersection(
            worker.assignments.filter(state=Assignment.State.LEASED).values_list("page_id", flat=True)
        ):
            leasing.give_up(study, worker)
        done = {"state": Assignment.State.IMPORTED}
        new = {"seated": False, "draws": [], "leased_at": now, "expires_at": now, **done}
        for page in pages:
            study.assignments.update_or_create(
                worker=worker, page_id=page, defaults=done, create_defaults=new
            )


def reopen_pages(study: Study, page_of: dict[int, int]) -> None:
    """Let those who also work here have the pages again on which no file has their vote any more."""
    closed = study.assignments.filter(state=Assignment.State.IMPORTED, page__round=study.round)
    for worker in study.workers.filter(id__in=closed.values("worker_id")):
        voted = {
            page_of.get(item) for item in study.votes.filter(worker=worker).values_list("item_id", flat=True)
        }
        for assignment in closed.filter(worker=worker):
            if assignment.page_id in voted:
                continue
            # Only a page that they once held has draws, which a tab of theirs may still rest on.
            if assignment.draws:
                assignment.state = (
                    Assignment.State.SKIPPED if assignment.was_skipped else Assignment.State.EXPIRED
                )
                assignment.save(update_fields=["state"])
            else:
                assignment.delete()
            seats.PAGES.requeue(study.id, assignment.page_id)
