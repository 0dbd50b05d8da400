"""The audit log: who did what to a study, a dataset or a researcher."""

from django.contrib.auth.models import User

from annotation.models import Dataset, Event, Study
from jobs.current_user import current_user_name


def record(subject: Study | Dataset | User, what: str) -> None:
    """Add a line to the audit log. Call it in the transaction that does the thing."""
    study = subject if isinstance(subject, Study) else None
    Event.objects.create(study=study, about=str(subject), by=current_user_name(), what=what)
