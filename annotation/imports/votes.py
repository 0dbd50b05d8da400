"""Stores votes that were collected elsewhere, in a new study or one that exists."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from django.db import IntegrityError, transaction
from django.db.models import Max
from django.utils import timezone

from annotation.datasets.storing import check_name
from annotation.imports.answers import answered
from annotation.imports.completing import complete_votes, has_just, insert_said, stored_votes
from annotation.imports.earlier_rounds import require_no_earlier_items, require_no_earlier_votes
from annotation.imports.known_labels import add_truths, truths_in
from annotation.imports.matching import item_ids
from annotation.imports.new_study import make_study, plan_study, read_for_study
from annotation.imports.quota import pages_by_item, reseat
from annotation.imports.reading import AnswerFile, purpose_of
from annotation.imports.span_questions import marked_field
from annotation.imports.voters import close_pages_to_voters, excluded_by_file, with_workers
from annotation.models import ImportedRejection, Study, Upload, Vote, VoteVersion
from annotation.plurals import counted
from annotation.studies import audit
from annotation.studies.locking import locked
from errors import UserError
from jobs.current_user import current_user_name
from tabular.reading import BY_FILE, Unclear, VoteReading
from tabular.votes import VoteFile
from tabular.votes.reading import Paths, tables_of_votes

FLAGS = {"true": True, "false": False}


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
    # The number by which it can be removed. None where it has only votes that were cast here.
    upload: int | None


def import_votes(name: str, paths: Paths, reading: VoteReading) -> Imported:
    """Store a file's votes, all or none, in the study of this name, which is made if need be."""
    check_name(name)
    known = Study.objects.filter(name=name).first()
    tables = tables_of_votes(purpose_of(known.task if known else None, reading), paths, reading)
    files = list(dict.fromkeys(table.name for table in tables))
    if known:
        read = read_for_study(known, tables, reading)
    else:
        plan = plan_study(tables, reading)
        read = plan.read
    file = read.file
    upload, notes = _unsaved_upload(file, files), list(dict.fromkeys(file.notes))
    try:
        with transaction.atomic(), locked((known or make_study(name, plan)).id) as study:
            upload.study, upload.title = study, "" if known else study.title
            number = _add(study, upload, read, notes)
            as_upload = f", as upload {number}" if number else ""
            audit.record(study, f"Imported {counted(upload.added, 'vote')}{as_upload}")
    except IntegrityError:
        raise UserError(f"{name} was changed during the import, so nothing was stored: try again.") from None
    counts = upload.vote_count, upload.worker_count, upload.item_count
    return Imported(*counts, file.conflicts, upload.added, notes, upload.reading, file.tool, number)


def _unsaved_upload(file: VoteFile, files: list[str]) -> Upload:
    return Upload(
        by=current_user_name(),
        at=timezone.now(),
        files=files,
        reading=file.reading.parts(),
        tool=file.tool,
        vote_count=len(file.votes),
        worker_count=file.votes["worker"].nunique(),
        item_count=file.votes["item"].nunique(),
        # Hashes of the assignments' ids, so that one which comes twice is counted once.
        rejections=sorted({hashlib.sha256(name.encode()).hexdigest()[:32] for name in file.rejected}),
    )


def _add(study: Study, upload: Upload, read: AnswerFile, notes: list[str]) -> int | None:
    """Store the votes that the study lacks, and return the number of the upload that has them."""
    votes = matched_votes(study, read)
    upload.truths = truths_in(study, read.file.votes, votes["item_id"])
    last_worker = study.workers.aggregate(last=Max("id", default=0))["last"]
    with_ids = with_workers(study, votes)
    upload.excluded = excluded_by_file(study, votes.assign(worker_id=with_ids["worker_id"]), last_worker)
    new, again = new_and_stored(study, with_ids)
    require_no_earlier_votes(study, upload, read.file, new)
    from_files = again[again["is_from_file"]]
    if read.file.local_workers and len(from_files):
        check_same_people(read.file, from_files)
    if new.empty:
        alike = study.uploads.filter(files=upload.files, rejections=upload.rejections)
        earlier = next(
            (each for each in alike if each.truths == upload.truths and has_just(each, from_files)), None
        )
        if earlier or (from_files.empty and not upload.rejections):
            notes += complete_votes(study, again)
            return earlier.id if earlier else None
    upload.added = len(new)
    upload.save()
    ImportedRejection.objects.bulk_create(
        [ImportedRejection(study=study, digest=digest) for digest in upload.rejections], ignore_conflicts=True
    )
    if len(again):
        notes += complete_votes(study, again)
        insert_said(VoteVersion, from_files.rename(columns={"stored": "vote_id"}), upload, "vote_id")
    if len(new):
        notes += _insert(study, upload, new)
        if study.round > 1:
            notes.append(f"The votes went to round {study.round}, the latest.")
    notes += add_truths(study, upload)
    return upload.id


def check_same_people(file: VoteFile, again: pd.DataFrame) -> None:
    """Ask where a tool's user has voted otherwise in an earlier file, which may have been another person's."""
    for worker, stored, given in again[["worker", "stored_answers", "answers"]].to_numpy(object).tolist():
        if any(given.get(key, answer) != answer for key, answer in msgspec.json.decode(stored).items()):
            raise Unclear(
                f"The user {worker} has other votes on the same items in an earlier file, "
                f"and {file.tool} numbers the users of each install anew",
                "worker",
                {BY_FILE: "if this is someone else's file", file.reading.worker: "to keep the earlier votes"},
            )


def check_takes_votes(study: Study) -> None:
    if study.stop_early:
        # Its figures rest on knowing which votes were asked for only because of doubt.
        raise UserError(f"{study} stops early, so it cannot take votes from a file: import under a new name.")


def _insert(study: Study, upload: Upload, votes: pd.DataFrame) -> list[str]:
    """Store new votes and seat them. It returns notes."""
    check_takes_votes(study)
    close_pages_to_voters(study, votes)
    late = study.votes.filter(status=Vote.Status.LATE)
    expected_late = late.count() + int((votes["status"] == "late").sum())
    insert_said(
        Vote,
        votes.assign(study_id=study.id, round=study.round),
        upload,
        "study_id",
        "round",
        "item_id",
        "worker_id",
    )
    reseat(study, votes["page_id"].unique().tolist())
    if (beyond := late.count() - expected_late) > 0:
        return [f"Votes beyond an item's quota were kept as late, in no statistic: {beyond:,}."]
    return []


def matched_votes(study: Study, read: AnswerFile) -> pd.DataFrame:
    """Each vote with its item, its page, and the fields of Vote. What the study does not know is refused."""
    file, page_of = read.file, pd.Series(pages_by_item(study))
    ids = item_ids(
        study.dataset,
        file.votes["item"],
        file.item_columns,
        file.votes.get("text"),
        marked_field(study.task, file),
    )
    is_unknown = ~ids.isin(page_of.index)
    if len(unknown := file.votes.loc[is_unknown, "item"].unique()):
        require_no_earlier_items(study, unknown.tolist(), ids[is_unknown])
        raise Unclear(
            f"{study} does not ask about {len(unknown):,} of the file's items, such as {unknown[0][:80]!r}, "
            "so either another column names them or the file needs a study of its own",
            "item",
        )
    given = answered(study, read, ids)
    votes = file.votes[["item", "worker"]].assign(
        item_id=ids,
        page_id=ids.map(page_of),
        answers=[each.answers for each in given],
        traces=[each.traces for each in given],
        status=file.votes.get("status", "counted"),
        simulated=file.votes.get("simulated", ""),
    )
    optional: dict[str, tuple[pd.Series | None, Callable[[str], object]]] = {
        "seconds": (file.votes.get("seconds"), _seconds),
        "sampled": (file.votes.get("in_sample"), FLAGS.get),
        "cast_at": (file.column("submitted_at") if file.is_own else None, _time),
    }
    for name, (cells, parse) in optional.items():
        if cells is not None:
            codes, distinct = pd.factorize(cells)
            values = np.array(list(map(parse, distinct.tolist())), object)
            votes[name] = pd.Series(values[codes], votes.index, object)
    return votes


def _seconds(cell: str) -> float | None:
    with suppress(ValueError):
        return seconds if 0 <= (seconds := float(cell)) <= 1e9 else None
    return None


def _time(cell: str) -> str | None:
    """A time in UTC, as both databases take it."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(cell)
        return str(time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time)
    return None


def new_and_stored(study: Study, votes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The votes that the study lacks, and those that it has, with what `stored_votes` says of them."""
    pair = ["worker_id", "item_id"]
    votes, stored = votes.drop_duplicates(pair, keep="last"), stored_votes(study)
    if stored.empty:
        return votes, votes[:0].assign(is_from_file=False)
    votes = votes.merge(stored, how="left", on=pair)
    again = votes[votes["stored"].notna()].astype({"stored": int})
    return votes[votes["stored"].isna()], again.assign(is_from_file=again["stored_upload"].notna())
