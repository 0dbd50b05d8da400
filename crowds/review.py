"""The researcher's actions by name, for the review page and the command alike."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q

from annotation.models import Study
from annotation.studies import audit
from annotation.studies.locking import locked
from annotation.work.workers import find_workers
from crowds import decisions, wages
from crowds.models import Submission
from crowds.money import from_decimal
from errors import UserError

# Those that take names, and what they count.
ON_NAMES = {
    "approve": "approve their work; a submission's own id also overturns a rejection",
    "reject": "reject their undecided work, with --reason",
    "bonus": "pay each --amount, with --reason",
    "block": "give them no more work, with --reason",
    "unblock": "undo a block",
    "exclude": "take their votes out of the count, and give them no more of this study; they are still paid",
    "include": "undo an exclusion",
}


class Seen(NamedTuple):
    """What the researcher had before them, which an action may not go beyond. None where nothing was shown."""

    submission_ids: frozenset[int] | None = None
    total: int | None = None


def act(
    study: Study,
    action: str,
    names: Sequence[str] = (),
    amount: str = "",
    reason: str = "",
    seen: Seen | None = None,
) -> int:
    """Take an action, and return how much changed. A name is a worker's pseudonym or id, or a submission's id."""
    with locked(study.id):
        if changed := _act(study, action, names, amount, reason, seen or Seen()):
            named = Q(pseudonym__in=names) | Q(outside_id__in=names) | Q(submissions__remote_id__in=names)
            whom = ", ".join(study.workers.filter(named).values_list("pseudonym", flat=True).distinct())
            what = (
                f"{action.replace('_', ' ').capitalize()} {amount if action in ('bonus', 'top_up') else ''}"
            )
            audit.record(study, f"{what.strip()}: {whom or f'{changed:,} in all'}")
    return changed


def _act(study: Study, action: str, names: Sequence[str], amount: str, reason: str, seen: Seen) -> int:
    work = every = Submission.objects.filter(publication__study=study)
    if seen.submission_ids is not None:
        arrived_since = set(decisions.undecided(study).values_list("id", flat=True)) - seen.submission_ids
        work = work.exclude(id__in=arrived_since)
    match action:
        case "approve_all":
            return decisions.approve(work.filter(decisions.COMPLETE))
        case "top_up":
            return wages.top_up(study, from_decimal(amount), seen.total)
        case "pay_partial":
            return wages.pay_parts(study, seen.total)
    if not names:
        raise UserError("Choose at least one worker.")
    by_id = every.filter(remote_id__in=names if action in ("approve", "reject") else [])
    workers = find_workers(study, sorted(set(names) - set(by_id.values_list("remote_id", flat=True))))
    match action:
        case "approve":
            return decisions.approve(by_id, regardless=True) + decisions.approve(
                work.filter(worker__in=workers)
            )
        case "reject":
            return decisions.reject(by_id | work.filter(worker__in=workers), reason)
        case "bonus":
            return decisions.bonus(workers, from_decimal(amount), reason)
        case "block" | "unblock":
            return decisions.block(study, workers, reason, action == "block")
        case "exclude" | "include":
            return decisions.exclude(study, workers, action == "exclude")
    raise UserError(f"There is no action named {action!r}.")
