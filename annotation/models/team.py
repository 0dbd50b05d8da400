"""How a study's work is shared among its invited people."""

from django.db import models

from annotation.models.study import Page, Study
from annotation.models.work import Worker


class Team(models.Model):
    """How a study hands its work to invited people, where that has been chosen."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+", primary_key=True)
    shares_equally = models.BooleanField()

    def __str__(self) -> str:
        return f"team {self.pk}"


class Share(models.Model):
    """A page that is kept for one member of a team."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="shares")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="shares", db_index=False)
    # By a researcher, from someone who left.
    moved = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "page"], name="share_once")]

    def __str__(self) -> str:
        return f"share {self.pk}"
