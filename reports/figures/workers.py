"""A study's workers: their figures, their pay, and what is known against them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Q, Sum

from annotation.models import Assignment, Page, Study, Worker
from annotation.plurals import counted
from crowds.decisions import COMPLETE, READY
from crowds.models import Entry, Submission

NO_VOTES: dict[str, Any] = dict.fromkeys(
    ["votes", "gold_right", "gold_seen", "attention_failed", "attention_seen"], 0
)
NO_VOTES |= dict.fromkeys(["agreement", "seconds", "first_share", "top_label", "top_share"]) | {"flags": []}
FIELDS = [
    "id",
    "pseudonym",
    "outside_id",
    "crowd",
    "simulated",
    "stage",
    "consented_at",
    "pages_done",
    "blocked",
    "excluded",
    "device",
]


def worker_rows(study: Study, quality: dict[str, dict[str, Any]] | None = None) -> list[dict[str, Any]]:
    """A row for each worker.

    Flagged workers first. A flag asks for a look: it changes nothing, and is no ground for not paying.
    """
    if quality is None:
        from reports.figures.quality import worker_quality

        quality = worker_quality(study)
    people = list(
        study.workers.filter(erased=False)
        .exclude(crowd=Worker.EXPERTS)
        .order_by("id")
        .values_list(*FIELDS, named=True)
    )
    flags: dict[int, list[str]] = defaultdict(list)
    for worker_id, words in [*_identity_flags(people), *_skipping_flags(study), *_pay_flags(study)]:
        flags[worker_id].append(words)
    work, paid, rewards = _work(study), _paid(study), _rewards(study)
    rows = [
        {
            "id": worker.id,
            "worker": worker.pseudonym,
            "outside_id": worker.outside_id,
            "crowd": worker.crowd,
            "simulated": worker.simulated,
            "stage": "consent"
            if study.consent and not worker.consented_at and worker.crowd != "import"
            else worker.stage,
            "consented_at": worker.consented_at and worker.consented_at.isoformat(timespec="seconds"),
            "pages": worker.pages_done,
            **(figures := quality.get(str(worker.id), NO_VOTES)),
            "submissions": work.get(worker.id, {}),
            "earned": rewards.get(worker.id, 0) if worker.id in work else worker.pages_done * study.reward,
            "paid": paid.get(worker.id, 0),
            "blocked": worker.blocked,
            "excluded": worker.excluded,
            "flags": figures["flags"] + flags[worker.id],
        }
        for worker in people
    ]
    return sorted(rows, key=lambda row: not row["flags"])


def _identity_flags(people: list[Any]) -> Iterator[tuple[int, str]]:
    """A flag for each worker who shares a browser and an address with another."""
    by_device = defaultdict(list)
    for worker in people:
        if worker.device and worker.pages_done:
            by_device[worker.device].append(worker)
    for group in (group for group in by_device.values() if len(group) > 1):
        for worker in group:
            twin = group[worker is group[0]].pseudonym
            others = f"{twin} and {len(group) - 2} more" if len(group) > 2 else twin
            yield (
                worker.id,
                f"Has the same network address and browser as {others}: "
                "perhaps one person, or a shared room.",
            )


def _skipping_flags(study: Study) -> Iterator[tuple[int, str]]:
    """A flag for each worker who skipped a page of gold items or attention checks, and never answered it."""
    if not study.check_page_count and study.round == 1:
        return
    checks = study.pages.filter(purpose=Page.Purpose.CHECK)
    skipped = Assignment.objects.filter(page__in=checks, was_skipped=True).exclude(
        state=Assignment.State.SUBMITTED
    )
    for worker_id, count in skipped.values_list("worker_id").annotate(Count("id")):
        yield worker_id, f"Skipped {counted(count, 'page')} of gold items or attention checks."


def _pay_flags(study: Study) -> Iterator[tuple[int, str]]:
    """A flag for each submission that needs a person's decision."""
    work = Submission.objects.filter(publication__study=study)
    for worker_id, remote_id, set_aside, warning in work.exclude(set_aside="", warning="").values_list(
        "worker_id", "remote_id", "set_aside", "warning"
    ):
        yield worker_id, f"Submission {remote_id} is set aside. {set_aside}" if set_aside else warning
    sessions = work.filter(hit=None).values_list(
        "worker_id", "status", "worker__pages_done", "worker__finished"
    )
    for worker_id, status, pages, finished in sessions:
        if status == Submission.Status.SUBMITTED and not finished:
            did = f"only {counted(pages, 'page')}" if pages else "no page"
            yield (
                worker_id,
                f"Submitted to their crowd, but did {did} here, and was not given the completion code.",
            )
        if status in (Submission.Status.RETURNED, Submission.Status.TIMED_OUT) and pages:
            yield (
                worker_id,
                f"Did {counted(pages, 'page')}, but their crowd has them as {status}, "
                "so the reward cannot be approved.",
            )


def _work(study: Study) -> dict[int, dict[str, int]]:
    """By worker, how many submissions have each status."""
    work: dict[int, dict[str, int]] = defaultdict(dict)
    submissions = Submission.objects.filter(publication__study=study)
    for worker_id, status, count in submissions.values_list("worker_id", "status").annotate(Count("id")):
        work[worker_id][status] = count
    return work


def _rewards(study: Study) -> dict[int, int]:
    """By worker, the rewards for their work that is approved, or finished and not turned down."""
    earning = Submission.objects.filter(
        Q(status=Submission.Status.APPROVED) | (READY & COMPLETE), publication__study=study
    )
    return dict(earning.values_list("worker_id").annotate(Sum("publication__reward")))


def _paid(study: Study) -> dict[int, int]:
    """By worker, what their crowd has confirmed as paid."""
    payments = Entry.objects.filter(
        action__in=Entry.PAYMENTS, publication__study=study, state=Entry.State.DONE
    )
    return dict(payments.values_list("submission__worker_id").annotate(Sum("amount")))
