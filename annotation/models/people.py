"""The researchers on a study, and what they did."""

from django.conf import settings
from django.db import models

from annotation.models.study import Study


class Member(models.Model):
    class Role(models.IntegerChoices):
        """Each can do all that the ones below it can."""

        VIEWER = 1
        COLLABORATOR = 2
        OWNER = 3

    study = models.ForeignKey(Study, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.study}"


class Event(models.Model):
    """A line of the audit log. It holds names as text, so that it outlasts what it is about."""

    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="events")
    about = models.TextField()
    by = models.TextField()
    what = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.what
