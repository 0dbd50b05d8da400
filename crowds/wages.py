"""What paid workers really earn, and the bonuses that make it fair."""

import math
import statistics
from collections import Counter, defaultdict

from django.db.models import Sum

from annotation.models import Study, Worker
from annotation.studies.locking import locked
from crowds.decisions import enter_bonus
from crowds.models import Entry, Publication, Submission
from crowds.money import written
from errors import UserError

PAYABLE = (Submission.Status.SUBMITTED, Submission.Status.APPROVED)
ABANDONED = (Submission.Status.RETURNED, Submission.Status.TIMED_OUT)


def median_wage(publication: Publication) -> int | None:
    """For an hour: the median over submissions, with each worker's bonuses shared among theirs."""
    work = _timed(publication)
    if not work:
        return None
    counts, bonuses = Counter(worker for worker, _ in work), _bonuses(publication, "")
    return int(
        statistics.median(
            3600 * (publication.reward + bonuses[w] / counts[w]) / seconds for w, seconds in work
        )
    )


def shortfalls(publication: Publication, wage: int) -> dict[int, int]:
    """By worker id, the bonus that lifts the median to this wage. It is the same for each submission.

    Paying by each person's own time would reward leaving the tab open.
    """
    work = _timed(publication)
    if not work:
        return {}
    each = (
        math.ceil(wage * statistics.median_high(seconds for _, seconds in work) / 3600) - publication.reward
    )
    earlier = _bonuses(publication, "wage:")
    due = {worker: each * count - earlier[worker] for worker, count in Counter(w for w, _ in work).items()}
    return {worker: amount for worker, amount in due.items() if amount > 0}


def top_up(study: Study, wage: int, seen_total: int | None = None) -> int:
    """Pay the bonuses that lift the median to this wage. Asking twice pays once."""
    count = 0
    with locked(study.id):
        shortfall = {publication: shortfalls(publication, wage) for publication in study.publications.all()}
        _require_total(study, sum(sum(due.values()) for due in shortfall.values()), seen_total)
        for publication, due in shortfall.items():
            earlier = _bonuses(publication, "wage:")
            for worker in Worker.objects.filter(id__in=due):
                total = earlier[worker.id] + due[worker.id]
                # The total is in the reason, by which a repeat is told from a new bonus.
                reason = (
                    "The task took longer than we expected, so we are raising your pay "
                    f"by {written(total, study.currency)} in all."
                )
                count += enter_bonus(worker, f"wage:{worker.id}:{total}", due[worker.id], reason)
    return count


def _require_total(study: Study, total: int, seen_total: int | None) -> None:
    if total and seen_total not in (None, total):
        raise UserError(
            f"Nothing was paid: it now comes to {written(total, study.currency)}, which is not what you saw."
        )


def unpaid_parts(study: Study) -> list[tuple[Worker, int]]:
    """Those who did some pages and then returned or timed out, with their share of the reward."""
    left = Submission.objects.filter(publication__study=study, status__in=ABANDONED, worker__pages_done__gt=0)
    paid = Entry.objects.filter(key__startswith="partial:", state__in=[*Entry.OPEN, Entry.State.DONE])
    return [
        (
            s.worker,
            math.ceil(s.publication.reward * min(s.worker.pages_done / s.publication.options["pages"], 1)),
        )
        for s in left.exclude(entries__in=paid).select_related("worker", "publication")
    ]


def pay_parts(study: Study, seen_total: int | None = None) -> int:
    """Pay those who left part-way for the pages that they did, as a bonus."""
    with locked(study.id):
        parts, reason = unpaid_parts(study), "Thank you for the pages that you did before you left the study."
        _require_total(study, sum(amount for _, amount in parts), seen_total)
        return sum(enter_bonus(worker, f"partial:{worker.id}", amount, reason) for worker, amount in parts)


def _timed(publication: Publication) -> list[tuple[int, float]]:
    """Submissions with no work on our side are left out."""
    timed = publication.submissions.filter(status__in=PAYABLE, seconds__gt=0, worker__pages_done__gt=0)
    return [(worker, seconds or 0) for worker, seconds in timed.values_list("worker_id", "seconds")]


def _bonuses(publication: Publication, key_start: str) -> dict[int, int]:
    entries = publication.entries.filter(
        action=Entry.Action.BONUS, key__startswith=key_start, state__in=[*Entry.OPEN, Entry.State.DONE]
    )
    return defaultdict(int, entries.values_list("submission__worker_id").annotate(Sum("amount")))
