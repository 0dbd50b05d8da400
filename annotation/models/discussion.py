"""What a team says about an item."""

from django.db import models

from annotation.models.dataset import Item
from annotation.models.study import Study
from annotation.models.work import Worker


class Comment(models.Model):
    """A line of an item's discussion, by a worker or by the researcher whom `by` names."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="comments", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="comments")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="comments", null=True)
    by = models.TextField(blank=True)
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["study", "item"], name="comments_by_item")]

    def __str__(self) -> str:
        return self.text
