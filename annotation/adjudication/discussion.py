"""An item's discussion. It alters no figure, so it is written without the study's lock marking them stale."""

from django.db.models import QuerySet

from annotation.models import Comment, Item, Study, Worker
from annotation.studies.locking import locked_for_voting
from errors import UserError

MAX_LENGTH = 2000


def add_comment(study: Study, item: Item, text: str, worker: Worker | None = None, by: str = "") -> Comment:
    """Add a line by a worker, or by the researcher whom `by` names. A repeat of their last line is stored once."""
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    if not text:
        raise UserError("Write something first.")
    if len(text) > MAX_LENGTH:
        raise UserError(f"A comment may have {MAX_LENGTH:,} characters, and this one has {len(text):,}.")
    with locked_for_voting(study.id):
        if worker and not study.workers.filter(id=worker.id, erased=False).exists():
            raise UserError("This link no longer works.")
        last = comments_on(study, item).filter(worker=worker, by=by).last()
        if last and last.text == text:
            return last
        return Comment.objects.create(study_id=study.id, item=item, worker=worker, by=by, text=text)


def comments_on(study: Study, item: Item) -> QuerySet[Comment]:
    """The discussion, oldest first."""
    return study.comments.filter(item=item).select_related("worker").order_by("id")


def delete_comment(study: Study, number: int, worker: Worker | None = None, by: str = "") -> bool:
    """Delete a line, if it is this author's own. Returns whether there was one."""
    return bool(study.comments.filter(id=number, worker=worker, by=by).delete()[0])
