"""Takes an upload's votes out of a study, and leaves them as the other uploads alone would have."""

from itertools import groupby
from typing import Any, NamedTuple

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import sql
from annotation.imports.completing import SAID, as_json, completed
from annotation.imports.known_labels import remove_truths
from annotation.imports.naming import TITLE
from annotation.imports.quota import pages_by_item, reseat
from annotation.imports.voters import CROWD, reopen_pages
from annotation.models import Assignment, Remark, Study, Upload, Vote, VoteVersion, Worker
from annotation.studies.scopes import of_round, stored
from annotation.work.answering import Answered
from annotation.work.exclusion import exclude
from errors import UserError

IDS_AT_ONCE = 900
Status = Vote.Status


class Version(NamedTuple):
    """A `VoteVersion`, with its JSON as text."""

    vote_id: int
    upload_id: int
    answers: str
    traces: str
    status: str
    seconds: float | None
    sampled: bool | None
    cast_at: Any


class Kept(NamedTuple):
    """A vote that an upload shares with others, as it will be without that one."""

    item_id: int
    # The earliest version that is left, with the later ones' answers added.
    version: Version
    is_changed: bool


class Loss(NamedTuple):
    """What goes with an upload."""

    votes: int
    # How many votes stay, since another upload has them too, and those of them that rest on this one.
    shared: int
    kept: list[Kept]
    # The ids of the workers who have nothing else.
    workers: list[int]
    rejections: set[str]


def loss_of(study: Study, upload: Upload) -> Loss:
    """What removing an upload would do. It refuses one without which the others contradict each other."""
    study = _as_it_stood_for(study, upload)
    others = study.uploads.exclude(id=upload.id).values_list("rejections", flat=True)
    going = _going(study, upload).count()
    return Loss(
        going,
        _touched(study, upload).count() - going,
        _kept(study, upload),
        _leaving(study, upload),
        set(upload.rejections).difference(*others),
    )


def remove_votes(study: Study, upload: Upload, loss: Loss) -> None:
    """Remove an upload. Call it under the study's lock, under which `loss` was worked out."""
    study = _as_it_stood_for(study, upload)
    kept, page_of, going = loss.kept, pages_by_item(study), _going(study, upload)
    items = {item for (item,) in sql.plain_values(going.distinct(), "item_id")}
    columns = ", ".join(f"{name} = %s" for name in ("upload_id", *SAID))
    sql.execute_many(
        f"UPDATE annotation_vote SET {columns} WHERE id = %s",
        [(*each.version[1:], each.version.vote_id) for each in kept],
    )
    study.votes.filter(upload=upload).delete()
    remove_truths(study, upload)
    if study.title == upload.title:
        Study.objects.filter(id=study.id).update(title=TITLE)
    upload.delete()
    for start in range(0, len(loss.workers), IDS_AT_ONCE):
        study.workers.filter(id__in=loss.workers[start : start + IDS_AT_ONCE]).delete()
    for digest in loss.rejections:
        study.imported_rejections.filter(digest=digest).delete()
    reopen_pages(study, page_of)
    if cleared := set(upload.excluded).difference(*study.uploads.values_list("excluded", flat=True)):
        exclude(
            stored(study), [w for w in study.workers.filter(excluded=True) if w.id in cleared], excluded=False
        )
    reseat(study, {page_of[item] for item in items.union(each.item_id for each in kept)})


def _as_it_stood_for(study: Study, upload: Upload) -> Study:
    """The study as it stands for the round that the upload's votes went to."""
    if study.round == 1:
        return study
    numbers = study.all_votes.filter(upload=upload).values_list("round", flat=True)
    number = numbers.first() or upload.versions.values_list("vote__round", flat=True).first()
    return of_round(study, number or study.round)


def _in_others(upload: Upload) -> Exists:
    return Exists(VoteVersion.objects.filter(vote=OuterRef("id")).exclude(upload=upload))


def _touched(study: Study, upload: Upload) -> QuerySet[Vote]:
    """The votes that the upload has, whether or not it was the first to bring them."""
    return study.votes.filter(Q(upload=upload) | Q(id__in=upload.versions.values("vote_id")))


def _going(study: Study, upload: Upload) -> QuerySet[Vote]:
    """The votes that no other upload has."""
    return study.votes.filter(~_in_others(upload), upload=upload)


def _leaving(study: Study, upload: Upload) -> list[int]:
    """The ids of the workers who came from a file, and have nothing but votes that go.

    One whom a researcher has excluded stays, so that their votes do not count if they come again.
    """
    theirs = Vote.objects.filter(worker=OuterRef("id"))
    leaving = study.workers.filter(
        Exists(theirs),
        ~Exists(theirs.filter(~Q(upload=upload) | _in_others(upload))),
        ~Exists(Assignment.objects.filter(worker=OuterRef("id")).exclude(draws=[])),
        ~Exists(Remark.objects.filter(worker=OuterRef("id"))),
        crowd__in=[CROWD, Worker.EXPERTS],
        consented_at=None,
        surveys={},
    )
    by_file = set(upload.excluded)
    return [id_ for id_, excluded in leaving.values_list("id", "excluded") if not excluded or id_ in by_file]


def _kept(study: Study, upload: Upload) -> list[Kept]:
    """The shared votes that rest on the upload: it brought them first, or may have added answers to them."""
    fields = ("id", "item_id", "upload_id", "answers", "status", "worker__excluded")
    votes = {
        row[0]: row[1:]
        for row in sql.plain_values(_touched(study, upload).filter(_in_others(upload)), *fields)
    }
    others = VoteVersion.objects.filter(upload__study=study).exclude(upload=upload).order_by("vote", "upload")
    rows = (Version(*row) for row in sql.plain_values(others, *Version._fields) if row[0] in votes)
    kept = []
    for vote_id, group in groupby(rows, lambda version: version.vote_id):
        (item_id, owner, answers, status, is_excluded), (first, *later) = votes[vote_id], group
        if owner not in (upload.id, first.upload_id):
            # Its first upload has no version, so no other has added to it.
            continue
        if owner == upload.id:
            status = _status(study, first.status, status, is_excluded)
        now = _replayed(study, first, later)
        version = first._replace(answers=as_json(now.answers), traces=as_json(now.traces), status=str(status))
        kept.append(Kept(item_id, version, now.answers != msgspec.json.decode(answers)))
    return kept


def _replayed(study: Study, first: Version, later: list[Version]) -> Answered:
    """The vote as it would be had only these versions been imported, in this order."""
    now, *rest = (
        Answered(*map(msgspec.json.decode, (each.answers, each.traces))) for each in (first, *later)
    )
    for version, given in zip(later, rest, strict=True):
        try:
            now = completed(study.task, now, given)
        except ValueError as problem:
            raise UserError(
                f"Without it the other uploads contradict each other, as {problem}: "
                f"remove upload {version.upload_id} first."
            ) from None
    return now


def _status(study: Study, said: str, now: str, is_excluded: bool) -> str:
    """The status of a vote that passes to the next upload, whose file `said` one."""
    if said in (Status.COUNTED, Status.EXCLUDED):
        said = Status.EXCLUDED if is_excluded else Status.COUNTED
    if said in (Status.COUNTED, Status.LATE) and not study.imported:
        # It keeps its seat, or waits for one.
        return now if now == Status.COUNTED else Status.LATE
    return said
