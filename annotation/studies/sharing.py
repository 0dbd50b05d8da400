"""Who may see and change what. A superuser may do anything, and alone sees what has no members."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max, Q, QuerySet

from annotation.models import Dataset, Member, Study
from annotation.studies import audit
from annotation.studies.locking import locked
from errors import UserError
from jobs.current_user import current_user

Role = Member.Role


def studies_of(user: Any, least: int = Role.VIEWER) -> QuerySet[Study]:
    """The studies in which a researcher has at least this role. None stands for the command line."""
    if user is None or user.is_superuser:
        return Study.objects.all()
    return Study.objects.filter(members__user=user, members__role__gte=least)


def datasets_of(user: Any, least: int = Role.VIEWER) -> QuerySet[Dataset]:
    """The datasets that a researcher owns, or reaches through a study in which they have at least this role."""
    if user.is_superuser:
        return Dataset.objects.all()
    return Dataset.objects.filter(Q(owner=user) | Q(id__in=studies_of(user, least).values("dataset_id")))


def is_collaborator(study: Study, username: str) -> bool:
    """Whether a researcher of this name can still log in, and run the study."""
    user = User.objects.filter(username=username, is_staff=True, is_active=True).first()
    return user is not None and role_in(study, user) >= Role.COLLABORATOR


def role_in(subject: Study | Dataset, user: Any) -> int:
    """A researcher's role, or 0 for none. A study's members reach its dataset too, but not as its owner."""
    if user.is_superuser or (isinstance(subject, Dataset) and subject.owner_id == user.id):
        return Role.OWNER
    if isinstance(subject, Study):
        return next(iter(subject.members.filter(user=user).values_list("role", flat=True)), 0)
    best = Member.objects.filter(user=user, study__dataset=subject).aggregate(role=Max("role"))["role"]
    return min(best or 0, Role.COLLABORATOR)


def claim(study: Study) -> None:
    """Give a new study its first members. Whoever makes one from a dataset of their own owns it.

    Someone who has the dataset only through another study gets their role in that study, and its owners
    own the new one, so that the dataset cannot be kept after that role has been taken away.
    """
    if not (user := current_user()):
        return
    roles = {user.id: int(Role.OWNER)}
    through = user.memberships.filter(study__dataset=study.dataset).order_by("-role", "id").first()
    if through and role_in(study.dataset, user) < Role.OWNER:
        study.parent_id = through.study_id
        study.save(update_fields=["parent"])
        owners = through.study.members.filter(role=Role.OWNER).values_list("user_id", flat=True)
        roles = {user.id: through.role} | dict.fromkeys(
            filter(None, [*owners, study.dataset.owner_id]), Role.OWNER
        )
    Member.objects.bulk_create(
        Member(study=study, user_id=user_id, role=role) for user_id, role in roles.items()
    )


def share(study: Study, username: str, role_name: str) -> None:
    """Give a researcher a role in a study. The role "none" takes the study away from them."""
    user = User.objects.filter(username=username, is_staff=True).first()
    if not user:
        raise UserError(f"There is no researcher named {username!r}: a superuser can add one under People.")
    if role_name.upper() not in [*Role.names, "NONE"]:
        raise UserError("The role must be owner, collaborator, viewer or none.")
    role = getattr(Role, role_name.upper(), 0)
    with locked(study.id):
        owners = study.members.filter(role=Role.OWNER)
        if role != Role.OWNER and list(owners.values_list("user_id", flat=True)) == [user.id]:
            raise UserError(f"{username} is the only owner of {study}: make someone else an owner first.")
        _set_role(study, user, role)


def _set_role(study: Study, user: User, role: int) -> None:
    """Set a role, and lower it to match in the studies that were made through this one."""
    before = study.members.filter(user=user).values_list("role", flat=True).first() or 0
    if role == before:
        return
    study.members.filter(user=user).delete()
    if role:
        study.members.create(user=user, role=role)
    audit.record(study, f"Gave {user} the role {Role(role).label.lower() if role else 'none'}")
    if role < before and user.id != study.dataset.owner_id:
        for child in _descendants(study).filter(members__user=user, members__role__gt=role):
            _set_role(child, user, role)


def _descendants(study: Study) -> QuerySet[Study]:
    parents = dict(study.dataset.studies.order_by("id").values_list("id", "parent_id"))
    family = {study.id}
    # A study is younger than its parent, so one pass finds them all.
    family.update(child for child, parent in parents.items() if parent in family)
    return Study.objects.filter(id__in=family - {study.id})
