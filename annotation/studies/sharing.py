"""Who may see and change what. A superuser may do anything, and alone sees what has no members."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max, Q, QuerySet

from annotation.models import Dataset, Member, Study
from annotation.studies import audit
from annotation.work import seats
from errors import UserError

Role = Member.Role


def studies_of(user: Any) -> QuerySet[Study]:
    """The studies that a researcher may see."""
    return Study.objects.all() if user.is_superuser else Study.objects.filter(members__user=user)


def datasets_of(user: Any) -> QuerySet[Dataset]:
    """The datasets that a researcher may see."""
    if user.is_superuser:
        return Dataset.objects.all()
    return Dataset.objects.filter(Q(owner=user) | Q(id__in=studies_of(user).values("dataset_id")))


def role_in(subject: Study | Dataset, user: Any) -> int:
    """A researcher's role, or 0 for none. A study's members reach its dataset too, but not as its owner."""
    if user.is_superuser or (isinstance(subject, Dataset) and subject.owner_id == user.id):
        return Role.OWNER
    if isinstance(subject, Study):
        return next(iter(subject.members.filter(user=user).values_list("role", flat=True)), 0)
    best = Member.objects.filter(user=user, study__dataset=subject).aggregate(role=Max("role"))["role"]
    return min(best or 0, Role.COLLABORATOR)


def share(study: Study, username: str, role_name: str) -> None:
    """Give a researcher a role in a study. The role "none" takes the study away from them."""
    user = User.objects.filter(username=username, is_staff=True).first()
    if not user:
        raise UserError(f"There is no researcher named {username!r}: a superuser can add one under People.")
    if role_name.upper() not in [*Role.names, "NONE"]:
        raise UserError("The role must be owner, collaborator, viewer or none.")
    with seats.locked(study.id):
        owners = study.members.filter(role=Role.OWNER)
        if role_name != "owner" and list(owners.values_list("user_id", flat=True)) == [user.id]:
            raise UserError(f"{username} is the only owner of {study}: make someone else an owner first.")
        study.members.filter(user=user).delete()
        if role_name != "none":
            study.members.create(user=user, role=getattr(Role, role_name.upper()))
        audit.record(study, f"Gave {username} the role {role_name}")
