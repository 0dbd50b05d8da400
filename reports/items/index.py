"""Keeps the index of a study's items stored. A small study's is remade on the spot, and a large one's in a job.

It holds what follows from items, votes and models, and names workers only by their ids. Rulings, flags,
comments and skips are read as they stand, so none of them has it remade.
"""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Max
from django.utils import timezone

from annotation import sql
from annotation.adjudication.sources import Source, with_conditions
from annotation.models import Study, Upload
from annotation.studies.locking import locked_for_voting
from annotation.studies.references import reference_columns
from annotation.studies.scopes import stored, within
from jobs.models import Job
from jobs.progress import Progress, silent
from jobs.queueing import enqueue
from modeling.runs import runs_in
from reports.items.fields import field_parts
from reports.items.parts import digest_of, packed
from reports.models import ItemIndex

# The most items, and the most answers, that are indexed while a page waits.
ON_THE_SPOT = 20_000
# Raise this when the parts change shape.
INDEX_VERSION = 3
# A large study's index is remade no more often than this, however steadily its votes come.
REST = timedelta(seconds=30)
INDEXES_KEPT = 8
JOB = "index items"
# Sources as plain values, for a job: each one's rounds, and its question's key.
Plan = list[tuple[list[int], str]]


class Found(NamedTuple):
    # None until a large study's job has run once.
    stored: ItemIndex | None
    is_fresh: bool = True
    job: Job | None = None


def index_of(sources: list[Source], exact: bool = False) -> Found:
    """The index of these questions. With `exact` it is up to date, however long that takes."""
    study = stored(sources[0].study)
    key = _key_of(sources)
    index = study.item_indexes.filter(key=key).first()
    if index and index.stamp == _stamp_of(study):
        return Found(index)
    if exact or _is_small(study, sources):
        return Found(remake(study.id, _plan_of(sources)))
    if index and index.made_at > timezone.now() - REST:
        return Found(index, False)
    jobs = Job.objects.filter(kind=JOB, key=f"{JOB}:{study.id}:{key}")
    job = jobs.order_by("id").last()
    has_just_failed = job and job.state == Job.State.FAILED and job.created_at > timezone.now() - REST
    if not job or (job.is_finished and not has_just_failed):
        Job.objects.filter(kind=JOB).exclude(state__in=Job.UNFINISHED).delete()
        job = enqueue(
            JOB, "Index the items", f"{JOB}:{study.id}:{key}", study_id=study.id, plan=_plan_of(sources)
        )
    return Found(index, False, job)


def index_job(study_id: int, plan: Plan, progress: Progress) -> None:
    if Study.objects.filter(id=study_id).exists():
        remake(study_id, plan, progress)


def remake(study_id: int, plan: Plan, progress: Progress = silent) -> ItemIndex:
    """Read the study and store its index. If a worker is erased meanwhile, it begins again."""
    from reports.items.building import asked_in, vote_parts

    while True:
        study = Study.objects.get(id=study_id)
        # Taken before anything is read, so that a change in between makes the index stale.
        stamp, erased = _stamp_of(study), _erased(study)
        study.refresh_from_db()
        sources = _planned(study, plan)
        key, asked = _key_of(sources), asked_in(study, sources)
        progress(0.1, "Reading the votes")
        parts = {name: packed(frame) for name, frame in vote_parts(with_conditions(sources), asked)}
        progress(0.7, "Reading the items")
        # A file of votes may bring its items a known label.
        uploads = Upload.objects.filter(study__dataset=study.dataset).aggregate(Count("id"), Max("id"))
        fields_stamp = digest_of(repr((list(asked), uploads)).encode())
        if earlier := study.item_indexes.filter(key=key, fields_stamp=fields_stamp).first():
            digests = earlier.digests
        else:
            frames = field_parts(study.dataset, list(asked), reference_columns(study.dataset))
            digests, parts = {}, parts | {name: packed(frame) for name, frame in frames}
        digests |= {name: part.digest for name, part in parts.items()}
        with locked_for_voting(study_id):
            if _erased(study) == erased:
                fields = {"stamp": stamp, "digests": digests, "fields_stamp": fields_stamp}
                return _store(study, key, dict(parts.values()), **fields)


def _store(study: Study, key: str, contents: dict[str, bytes], **fields: object) -> ItemIndex:
    indexes = study.item_indexes
    # A page that is being made may still need the parts of the index that this one replaces.
    before = indexes.filter(key=key).values_list("digests", flat=True).first() or {}
    index, _ = indexes.update_or_create(key=key, defaults=fields)
    there = set(index.parts.values_list("digest", flat=True))
    index.parts.filter(digest__in=there - {*before.values(), *index.digests.values()}).delete()
    for digest in contents.keys() - there:
        index.parts.create(digest=digest, content=contents[digest])
    indexes.filter(
        id__in=list(indexes.order_by("-made_at").values_list("id", flat=True)[INDEXES_KEPT:])
    ).delete()
    return index


def _plan_of(sources: list[Source]) -> Plan:
    return [(list(source.study.round_numbers), source.question.key) for source in sources]


def _planned(study: Study, plan: Plan) -> list[Source]:
    views = {numbers: within(study, numbers) for numbers in {tuple(numbers) for numbers, _ in plan}}
    return [Source(view := views[tuple(numbers)], view.task.question(key)) for numbers, key in plan]


def _key_of(sources: list[Source]) -> str:
    """An index under another key is of no use for these sources, not even for the time being."""
    dataset = stored(sources[0].study).dataset
    tasks = sorted({source.study.task_json for source in sources})
    columns = dataset.columns.names, sorted(reference_columns(dataset))
    return digest_of(repr((INDEX_VERSION, [source.name for source in sources], tasks, columns)).encode())


def _stamp_of(study: Study) -> str:
    [changes] = sql.rows(
        """SELECT revision - ruling_changes,
            (SELECT id FROM annotation_vote WHERE study_id = %s ORDER BY study_id DESC, id DESC LIMIT 1)
        FROM annotation_study WHERE id = %s""",
        study.id,
        study.id,
    )
    runs = runs_in(study).aggregate(Count("finished_at"), Max("finished_at"))
    return " ".join(map(str, [*changes, *runs.values()]))


def _erased(study: Study) -> int:
    return study.workers.filter(erased=True).count()


def _is_small(study: Study, sources: list[Source]) -> bool:
    most = ON_THE_SPOT // len(sources)
    has_few_items = all(source.study.item_count <= most for source in sources)
    return has_few_items and not study.all_votes.values("id")[most : most + 1]
