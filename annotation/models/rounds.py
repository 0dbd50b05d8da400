"""A study's rounds, and the versions of its instructions."""

from django.db import models

from annotation.models.study import Study


class Round(models.Model):
    """A batch of a study's items. Pages, votes and rulings name theirs by its number."""

    class Draw(models.TextChoices):
        FRESH = "fresh"
        SAME = "same"
        DISPUTED = "disputed"
        # From the table of items.
        CHOSEN = "chosen"
        # Whatever has no votes that count toward the final labels.
        ALL = "all"

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    draw = models.CharField(max_length=10, choices=Draw, default=Draw.FRESH)
    # The ids of the items that it draws from, unless those are fresh ones or all.
    among = models.JSONField(null=True)
    # The ids of the dataset's items that its checks copy. Workers may know their answers, so no round asks them.
    given_away = models.JSONField(default=list)
    # How many of its items earlier rounds drew too, by those rounds' numbers: {"1": 30, "1 2": 4}.
    repeats = models.JSONField(default=dict)
    started_at = models.DateTimeField(auto_now_add=True)
    # The number of the first round that it is reported together with, which is its own unless a researcher says so.
    pool = models.PositiveSmallIntegerField()
    in_final_labels = models.BooleanField(default=True)
    # The study's ROUND_SETTINGS as they stood when the next round began. The latest round's are in the study's row.
    settings = models.JSONField(default=dict)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="round_once")]

    def __str__(self) -> str:
        return f"round {self.number}"


class InstructionsVersion(models.Model):
    """The instructions as they stood for a time. The study's row repeats the latest, which every page shows."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="instructions_versions", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True, help_text="Markdown")
    by = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="instructions_version_once")]

    def __str__(self) -> str:
        return f"version {self.number}"
