"""What was imported."""

from functools import cached_property

import msgspec
from django.db import models

from annotation.datasets.columns import Columns
from jobs.current_user import current_user_id


class CompleteDatasets(models.Manager["Dataset"]):
    def get_queryset(self) -> models.QuerySet["Dataset"]:
        return super().get_queryset().filter(storing_at=None)


class Dataset(models.Model):
    class Kind(models.TextChoices):
        TEXTS = "texts"
        PAIRS = "pairs"

    class Source(models.TextChoices):
        TABLE = "table"
        VOTES = "votes"
        # Reddit, Twitter or Bluesky, whose posts name people by their handles.
        POSTS = "posts"

    name = models.SlugField(max_length=80, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.CharField(max_length=10, choices=Source, default=Source.TABLE)
    owner = models.ForeignKey(
        "auth.User", models.SET_NULL, null=True, default=current_user_id, related_name="datasets"
    )
    # Whose labels `Item.truth` holds, as reports name them: "AMA host", "Dataset label".
    truth_name = models.CharField(max_length=80, blank=True)
    files = models.JSONField(default=list)
    columns_json = models.JSONField(default=dict)
    # The filters and the seed that it was built with.
    settings = models.JSONField(default=dict)
    # One `annotation.datasets.drafts.FunnelStep` for each filter, in the order applied.
    funnel = models.JSONField(default=list)
    # Sentences that whoever uses the dataset should read.
    notes = models.JSONField(default=list)
    # One `annotation.datasets.drafts.StatisticsTable` for each table that describes the corpus.
    tables = models.JSONField(default=list)
    item_count = models.PositiveIntegerField(default=0)
    # Where its images and audio lie: see `annotation.media.folders`. Empty if it has none.
    media_folder = models.CharField(max_length=16, blank=True, default="", db_default="", editable=False)
    # A hash of the content and settings, by which a repeated import is recognised.
    fingerprint = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    # When its import last stored some rows. None once they are all stored.
    storing_at = models.DateTimeField(null=True, editable=False)

    objects = CompleteDatasets()
    with_unfinished = models.Manager()  # noqa: DJ012

    def __str__(self) -> str:
        return self.name

    @cached_property
    def columns(self) -> Columns:
        return msgspec.convert(self.columns_json, Columns)

    @property
    def unit(self) -> str:
        """What the console calls its items."""
        return "items" if self.media_folder and self.kind == self.Kind.TEXTS else self.kind

    @property
    def has_threads(self) -> bool:
        """True of AMAs, whose pages each keep to one thread."""
        return self.kind == self.Kind.PAIRS and self.threads.exists()


class Thread(models.Model):
    """An AMA. Its title and intro head each page that holds its items."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="threads", db_index=False)
    key = models.TextField()
    title = models.TextField()
    intro = models.TextField(blank=True)
    started_at = models.FloatField(null=True, help_text="Seconds since 1970")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="thread_once")]

    def __str__(self) -> str:
        return self.title


class AmaPost(models.Model):
    """A question that passed the AMA filters, paired or not. Models train on these."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="questions", db_index=False)
    key = models.TextField()
    thread = models.TextField()
    text = models.TextField()
    answered = models.BooleanField()
    asked_at = models.FloatField(null=True, help_text="Seconds since 1970")
    # What was known of the thread when it was asked, from `pairs.reddit.history`.
    facts = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="question_once")]

    def __str__(self) -> str:
        return self.text


class Item(models.Model):
    """One thing to judge. Ids follow the order of import."""

    # None for a check: an item that a study adds, with a known answer.
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="items", db_index=False, null=True)
    key = models.TextField()
    # Items of one conversation share this, and are never split between training and scoring.
    thread = models.TextField(blank=True)
    # By column, each cell that is not empty. A worker sees only those that their study names.
    fields = models.JSONField(default=dict)
    # By column, the stored name of its image or sound. The field keeps the name that the table gave.
    media = models.JSONField(null=True)
    # Of the dataset's own pair: whether the figures count its A as B. See `annotation.questions.compare`.
    mirrored = models.BooleanField(default=False, db_default=False)
    # The label that came with the data. For a pair, "A" or "B".
    truth = models.TextField(blank=True)
    # Only for a check: by question key, the right answer.
    references = models.JSONField(null=True)
    # For a practice item, why that is the answer.
    explanation = models.TextField(blank=True, default="", db_default="")
    split = models.CharField(max_length=20, blank=True)
    gap_seconds = models.FloatField(null=True, help_text="Time between the two questions of a pair")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="item_once")]

    def __str__(self) -> str:
        return self.key
