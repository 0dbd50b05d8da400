from django.contrib.auth.models import User
from django.db.models import F

from annotation.models import Dataset, Event, Study
from jobs.current_user import current_user_id


def record(subject: Study | Dataset, what: str) -> None:
    """Add a line to the audit log. Call it in the transaction that does the thing."""
    by = User.objects.filter(id=current_user_id() or 0).values_list("username", flat=True).first()
    study = subject if isinstance(subject, Study) else None
    Event.objects.create(study=study, about=subject.name, by=by or "the command line", what=what)
    if study:
        revise(study.id)


def revise(study_id: int) -> None:
    """Marks stored figures as out of date, after any change other than a new vote."""
    Study.objects.filter(id=study_id).update(revision=F("revision") + 1)
