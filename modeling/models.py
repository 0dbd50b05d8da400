from pathlib import Path

from django.conf import settings
from django.db import models

from annotation.models import Dataset, Item, Study
from annotation.studies.scopes import stored
from jobs.models import Job

# In the settings of a study's run: see `modeling.wrong_labels`.
WRONG = "counted_as_wrong"
# In the settings of a language model's run: the version of the instructions that it was given.
VERSION = "instructions_version"


class Run(models.Model):
    """One training of one model. It has metrics once it has finished."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    # The study that it was sent to, rated or learnt from, whose members alone see it. None for the dataset's own.
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="runs")
    # The round of that study in which it was made, and its task then. Runs from release 0.1.0 have no task.
    round = models.PositiveSmallIntegerField(default=1, db_default=1)
    task_json = models.TextField(blank=True, default="", db_default="")
    model = models.CharField(max_length=80)
    seed = models.BigIntegerField(default=0)
    # As given at first, and all of them once it has finished.
    settings = models.JSONField(default=dict)
    # None for imported predictions, which have no stored model and empty metrics.
    job = models.OneToOneField(Job, models.PROTECT, related_name="run", null=True)
    # The labels that it chooses from, in the order of its scores.
    labels = models.JSONField(default=list)
    # Where its training labels came from, in words.
    taught_by = models.TextField(blank=True)
    metrics = models.JSONField(null=True)
    finished_at = models.DateTimeField(null=True)
    curve = models.JSONField(default=list)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.model} (run {self.pk})"

    def answer_for(self, study: Study) -> None:
        """Make it a run of the study, on the questions that this instance of it has."""
        self.study, self.round, self.task_json = stored(study), study.round, study.task_json

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, "runs", str(self.pk))

    @property
    def is_uploaded(self) -> bool:
        return self.job_id is None and not self.metrics

    @property
    def has_model(self) -> bool:
        """False for labels that were imported, came from an LLM, or came from another dataset's run."""
        return bool(self.metrics) and self.folder.is_dir()


class Prediction(models.Model):
    """A label from a model that did not train on the item."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    # The key of the question that it answers. Empty for a study's main question, whichever that is.
    question = models.TextField(blank=True, default="", db_default="")
    # An answer that is not one label, such as a list or a number, is JSON.
    label = models.TextField()
    confidence = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "item", "question"], name="one_prediction_per_answer")
        ]

    def __str__(self) -> str:
        return self.label


class Cached(models.Model):
    key = models.CharField(max_length=64, primary_key=True)
    value = models.JSONField()

    def __str__(self) -> str:
        return self.key
