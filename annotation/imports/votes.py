"""Stores votes that were collected elsewhere, in a new study or one that exists."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
import pandas as pd
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation import sql
from annotation.datasets.storing import check_name
from annotation.imports.answers import answered
from annotation.imports.completing import complete_votes
from annotation.imports.matching import item_ids
from annotation.imports.new_study import make_study, usual_count
from annotation.imports.reading import AnswerFile, read_answers
from annotation.models import Assignment, ImportedRejection, Study, Vote, Worker
from annotation.studies import audit
from annotation.studies.frames import frame_of
from annotation.studies.locking import locked
from annotation.studies.sharing import is_collaborator
from annotation.studies.states import ENDED
from annotation.work import leasing, seats
from annotation.work.workers import pseudonym_for
from errors import UserError
from tabular.reading import VoteReading
from tabular.votes.columns import ABOUT_ITEM, ABOUT_VOTE
from tabular.votes.reading import Paths

CROWD = "import"
# One of our own, from an export. Any other name may lead to a person.
PSEUDONYM = re.compile(r"w-[0-9a-f]{12}|simulated-[0-9a-f]{6}")


@dataclass(frozen=True)
class Imported:
    # What the file holds.
    votes: int
    workers: int
    items: int
    conflicts: int
    # The votes that the study did not have yet.
    added: int
    notes: list[str]
    # How the file was read, and the tool whose export it is.
    reading: dict[str, Any]
    tool: str


def import_votes(name: str, paths: Paths, reading: VoteReading) -> Imported:
    """Store a file's votes, all or none, in the study of this name, which is made if need be."""
    check_name(name)
    known = Study.objects.filter(name=name).first()
    read = read_answers(known.task if known else None, paths, reading)
    file, file_name = read.file, read.file.name
    absent = dict.fromkeys(ABOUT_ITEM | ABOUT_VOTE, "") | {"status": "counted"}
    votes = file.votes.assign(**{column: cell for column, cell in absent.items() if column not in file.votes})
    notes = list(file.notes)
    try:
        with transaction.atomic():
            found = known or make_study(name, votes, file_name)
            with locked(found.id) as study:
                added = _add(study, read, votes, notes)
                _note_rejections(study, file.rejected)
                audit.record(study, f"Imported {added:,} votes from {file_name}")
    except IntegrityError:
        raise UserError(f"{name} was changed during the import, so nothing was stored: try again.") from None
    workers, items = votes["worker"].nunique(), votes["item"].nunique()
    return Imported(len(votes), workers, items, file.conflicts, added, notes, file.reading.parts(), file.tool)


def _add(study: Study, read: AnswerFile, votes: pd.DataFrame, notes: list[str]) -> int:
    """Store the votes that the study lacks, and return how many."""
    pages = frame_of(study.work_pages, page_id="id", item_id="item_ids")
    page_of = pd.Series(
        {item: page for page, ids in pages.itertuples(index=False) for item in json.loads(ids)}
    )
    votes = _matched(study, read, votes, page_of)
    votes = _not_yet_stored(study, _with_workers(study, votes), notes)
    if votes.empty:
        return 0
    if study.stop_early:
        # Its figures rest on knowing which votes were asked for only because of doubt.
        raise UserError(f"{study} stops early, so it cannot take votes from a file: import under a new name.")
    _close_pages_to_voters(study, votes)
    late = study.votes.filter(status=Vote.Status.LATE)
    expected_late = late.count() + int((votes["status"] == "late").sum())

    seconds = pd.to_numeric(votes["seconds"], errors="coerce")
    columns = {
        "study_id": [study.id] * len(votes),
        **{name: votes[name].tolist() for name in ("item_id", "worker_id", "status")},
        **{name: _as_json(votes[name].tolist()) for name in ("answers", "traces")},
        "seconds": seconds.astype(object).where(seconds.between(0, 1e9), None).tolist(),
        "sampled": [{"true": True, "false": False}.get(flag) for flag in votes["in_sample"].tolist()],
    }
    sql.insert_rows(Vote, list(columns), zip(*columns.values(), strict=True))
    _take_seats(study, votes)
    if (beyond := late.count() - expected_late) > 0:
        notes.append(f"Votes beyond an item's quota were kept as late, in no statistic: {beyond:,}.")
    return len(votes)


def _as_json(values: list[object]) -> list[str]:
    """Votes that are alike share one object, and so one text."""
    distinct = {id(value): value for value in values}
    texts = {key: msgspec.json.encode(value).decode() for key, value in distinct.items()}
    return [texts[id(value)] for value in values]


def _matched(study: Study, read: AnswerFile, votes: pd.DataFrame, page_of: pd.Series) -> pd.DataFrame:
    """Add each vote's item, page, answers and traces. What the study does not know is refused."""
    ids = item_ids(study.dataset, votes["item"], read.file.item_columns)
    if len(unknown := votes.loc[~ids.isin(page_of.index), "item"].unique()):
        raise UserError(
            f"{study} does not ask about {len(unknown):,} of the file's items, such as {unknown[0]!r}: "
            "check the column with --item, or import under a new name."
        )
    given = answered(study, read, ids)
    answers, traces = [each.answers for each in given], [each.traces for each in given]
    return votes.assign(item_id=ids, page_id=ids.map(page_of), answers=answers, traces=traces)


def _with_workers(study: Study, votes: pd.DataFrame) -> pd.DataFrame:
    """Add each vote's worker, storing the new ones.

    A name that the study knows, as a pseudonym or as an id in a crowd, is that same worker.
    """

    def known() -> dict[str, int]:
        rows = list(
            study.workers.filter(erased=False).order_by("-id").values_list("outside_id", "pseudonym", "id")
        )
        return {outside: id_ for outside, _, id_ in rows} | {name: id_ for _, name, id_ in rows}

    def having(column: str, cell: str) -> set[str]:
        return set(votes.loc[votes[column] == cell, "worker"].unique())

    names, simulated = known(), having("simulated", "true")
    experts, excluded = having("status", "expert"), having("status", "excluded") - having("status", "counted")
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


def _not_yet_stored(study: Study, votes: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Leave out the votes that the study already has, and say so."""
    pair = ["worker_id", "item_id"]
    stored = frame_of(study.votes.all(), worker_id="worker_id", item_id="item_id", stored="id")
    votes = votes.drop_duplicates(pair, keep="last")
    if stored.empty:
        return votes
    votes = votes.merge(stored, how="left", on=pair)
    if len(again := votes[votes["stored"].notna()]):
        notes += complete_votes(study, again.astype({"stored": int}))
    return votes[votes["stored"].isna()]


def _close_pages_to_voters(study: Study, votes: pd.DataFrame) -> None:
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


def _take_seats(study: Study, votes: pd.DataFrame) -> None:
    """Seat the votes that were just stored. While a study only holds files, its quota follows them."""
    quota = study.votes_per_item
    has_own_work = study.assignments.filter(seated=True).exists() or study.publications.exists()
    if study.imported and study.state in ENDED and not has_own_work:
        counted = frame_of(study.votes.filter(status=Vote.Status.COUNTED), item="item_id")
        quota = usual_count(counted["item"].value_counts())
    if quota == study.votes_per_item:
        seats.recount(study, votes["page_id"].unique().tolist())
    else:
        seats.set_quota(study, quota)


def _note_rejections(study: Study, assignment_ids: Iterable[str]) -> None:
    """Keep count of what the file has as rejected, for the methods paragraph."""
    digests = (hashlib.sha256(name.encode()).hexdigest()[:32] for name in assignment_ids)
    ImportedRejection.objects.bulk_create(
        [ImportedRejection(study=study, digest=digest) for digest in digests], ignore_conflicts=True
    )
