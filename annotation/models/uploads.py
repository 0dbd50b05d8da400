"""The files that votes came from."""

from django.db import models

from annotation.models.study import Study


class Upload(models.Model):
    """One import of votes. All that release 0.1.0 imported into a study is one, without a time."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    by = models.TextField(blank=True)
    at = models.DateTimeField(null=True)
    # These and the reading may name workers, so they are copied nowhere, and are emptied when one is erased.
    files = models.JSONField(default=list)
    # The parts of its `VoteReading`, and the tool whose export it is.
    reading = models.JSONField(default=dict)
    tool = models.TextField(blank=True)
    # What the files held, and how many of those votes were new to the study.
    vote_count = models.PositiveIntegerField(default=0)
    worker_count = models.PositiveIntegerField(default=0)
    item_count = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    # The digest of each `ImportedRejection` that it has.
    rejections = models.JSONField(default=list)
    # What else it brought, which goes with it: the study's title, each item's known label by its id, and the ids
    # of the workers whom it excludes. A worker whom a researcher has judged since is not among those.
    title = models.TextField(blank=True)
    truths = models.JSONField(default=dict)
    excluded = models.JSONField(default=list)

    def __str__(self) -> str:
        more = f" and {len(self.files) - 3:,} more" if self.files[3:] else ""
        return ", ".join(self.files[:3]) + more or (
            "files whose names were erased" if self.at else "earlier imports"
        )


class VoteVersion(models.Model):
    """What one upload said of a vote that several brought, so that any of them can be removed.

    The vote's first upload has one only once a later file has added answers to the vote.
    """

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="versions")
    # A cascade would have Django load every vote that it deletes. The database still refuses an orphan.
    vote = models.ForeignKey("Vote", models.DO_NOTHING, related_name="versions", db_index=False)
    # As a vote has them.
    answers = models.JSONField()
    traces = models.JSONField()
    status = models.CharField(max_length=10)
    seconds = models.FloatField(null=True)
    sampled = models.BooleanField(null=True)
    cast_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vote", "upload"], name="version_once")]

    def __str__(self) -> str:
        return f"version {self.pk}"
