"""What adjudicators decided."""

from django.db import models
from django.utils import timezone

from annotation.models.dataset import Item
from annotation.models.study import Study


class Ruling(models.Model):
    """An adjudicator's final answer to one question about an item. The votes stay as they are."""

    study = models.ForeignKey(
        Study, models.CASCADE, related_name="all_rulings", related_query_name="rulings", db_index=False
    )
    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings")
    question = models.TextField(default="label")
    # That of the votes which it settles.
    round = models.PositiveSmallIntegerField(default=1)
    # As a vote stores it.
    answer = models.JSONField(null=True)
    reason = models.TextField(blank=True)
    by = models.TextField()
    # None for one from release 0.1.0.
    at = models.DateTimeField(null=True, default=timezone.now)
    # The `answer`, `reason`, `by` and `at` of each ruling that it replaced, the latest last. An undo restores that.
    replaced = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "item", "question", "round"], name="one_ruling_per_answer"
            )
        ]

    def __str__(self) -> str:
        return str(self.answer)


class Lesson(models.Model):
    """A ruling that is passed on to workers. They then know its item's answer, so no later round asks about it."""

    class Kind(models.TextChoices):
        PRACTICE = "practice", "practice item"
        EXAMPLE = "example", "example in the instructions"

    study = models.ForeignKey(Study, models.CASCADE, related_name="lessons", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="lessons")
    question = models.TextField()
    kind = models.CharField(max_length=10, choices=Kind)
    # The round in which workers got it. None while it is held for the next.
    round = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "item", "question", "kind"], name="lesson_once")
        ]

    def __str__(self) -> str:
        return self.get_kind_display()
