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
    # The system that is ahead of all the others, where the study ranks systems and one is.
    leader = models.TextField(blank=True, default="", db_default="")
    # As text, since PostgreSQL's JSON would reorder the labels.
    report = models.TextField()
    workers = models.TextField()

    def __str__(self) -> str:
        return self.stamp


class ItemIndex(models.Model):
    """What the table of items and the list of disputes are read from. It can always be remade."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="item_indexes", db_index=False)
    # A hash of the rounds and questions that it is about, and the state that it is of: see reports.items.index.
    key = models.CharField(max_length=32)
    stamp = models.TextField()
    made_at = models.DateTimeField(auto_now=True)
    # By name, the digest of each of its parts.
    digests = models.JSONField()
    # A hash of what its parts about the items' fields were made from. They outlast new votes.
    fields_stamp = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="item_index_once")]

    def __str__(self) -> str:
        return self.stamp


class IndexPart(models.Model):
    """One frame of an index, as Parquet."""

    index = models.ForeignKey(ItemIndex, models.CASCADE, related_name="parts", db_index=False)
    digest = models.CharField(max_length=32)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["index", "digest"], name="index_part_once")]

    def __str__(self) -> str:
        return self.digest
