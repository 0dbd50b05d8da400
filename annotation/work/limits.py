"""Whether a worker may have another page, and how far they have come."""

from annotation.models import Study, Worker
from annotation.studies.states import ENDED


def has_ended_for(study: Study, worker: Worker) -> bool:
    """Whether the round takes no more of their pages. Experts may go on in the latest, until it is archived."""
    is_exempt = worker.is_expert and study.state == Study.State.CLOSED and not study.scope
    return study.state in ENDED and not is_exempt


def is_open_to(study: Study, worker: Worker) -> bool:
    return study.state in (Study.State.OPEN, Study.State.CLOSED) and not has_ended_for(study, worker)


def page_limit(study: Study, worker: Worker) -> int:
    """The most pages that the worker can have done by the end of this round."""
    most = worker.pages_before + _with_checks(study, worker, study.page_count)
    return most if worker.page_limit is None else min(most, worker.page_limit)


def may_work(study: Study, worker: Worker) -> bool:
    """Whether the worker may have another page."""
    is_out = worker.blocked or worker.excluded or worker.finished or worker.has_left
    return not is_out and worker.pages_done < page_limit(study, worker)


def has_history(worker: Worker) -> bool:
    """Whether they have a page of their earlier answers. A crowd's workers come for one sitting, and do not."""
    return (worker.is_invited or worker.is_expert) and not (worker.blocked or worker.excluded)


def progress(study: Study, worker: Worker) -> tuple[int, int]:
    """The pages that they have done, and the most that they are to do: in this round, or for their crowd's pay."""
    before = 0 if worker.page_limit else worker.pages_before
    done, total = worker.pages_done - before, page_limit(study, worker) - before
    if worker.share_size is not None:
        total = _with_checks(study, worker, worker.share_size)
    return done, max(done, total)


def _with_checks(study: Study, worker: Worker, pages: int) -> int:
    """So many pages of work and the checks that may come among them, up to the study's `max_pages`."""
    if worker.is_expert or not pages:
        return pages
    pages += min(study.check_page_count, pages // max(study.check_every - 1, 1) + 1)
    return pages if study.max_pages is None else min(pages, study.max_pages)
