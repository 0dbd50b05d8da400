from django.db import models

from annotation.models import Study


class Summary(models.Model):
    """A study's figures as last worked out, so that pages need not read every vote. It can always be remade."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="summary")
    # The state of the study that they are for: see reports.summaries.
    stamp = models.TextField()
    made_at = models.DateTimeField(auto_now=True)
    last_vote = models.BigIntegerField()
    votes = models.PositiveIntegerField()
    simulated = models.BooleanField()
    # The coefficient that stands for the study, and what it is.
    kappa = models.FloatField(null=True)
    kappa_name = models.CharField(max_length=40, default="Agreement")
    # As text, since PostgreSQL's JSON would reorder the labels.
    report = models.TextField()
    workers = models.TextField()

    def __str__(self) -> str:
        return self.stamp
