"""When a worker from a panel or a paid crowd has earned their completion code."""

from annotation.models import Assignment, Page, Study, Worker
from annotation.work.limits import may_work, page_limit

# Someone may leave one page in five undone, such as an upsetting one, without being sent back to it.
DONE_FOR_EACH_SKIP = 4


def has_earned_credit(study: Study, worker: Worker) -> bool:
    """For a worker who gets no page now: whether they did their share, or the work really ran out for them."""
    if not worker.pages_done or worker.blocked or worker.page_limit == 0:
        return False
    if worker.pages_done >= page_limit(study, worker):
        return True
    if study.state == Study.State.PAUSED:
        return False
    skipped = worker.assignments.filter(was_skipped=True, page__purpose=Page.Purpose.WORK).exclude(
        state__in=[Assignment.State.SUBMITTED, Assignment.State.IMPORTED]
    )
    may_go_on = study.state == Study.State.OPEN and may_work(study, worker)
    held = _held_by_others(study, worker) if may_go_on else 0
    in_round = skipped.filter(page__round=study.round)
    if held or (may_go_on and in_round.filter(page__free_seats__gt=0).exists()):
        undone = min(in_round.count() + held, page_limit(study, worker) - worker.pages_done)
        return undone * DONE_FOR_EACH_SKIP <= worker.pages_done
    return skipped.count() <= worker.pages_done


def _held_by_others(study: Study, worker: Worker) -> int:
    """How many pages that the worker has not seen may yet come free."""
    held = study.assignments.filter(
        state=Assignment.State.LEASED, seated=True, page__round=study.round, page__purpose=Page.Purpose.WORK
    )
    return held.exclude(page__in=worker.assignments.values("page")).values("page").distinct().count()
