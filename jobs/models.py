"""The row is the record of a job. Celery's message carries only its id, and may be lost or repeated."""

from django.conf import settings
from django.db import models
from django.db.models import Q


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.WAITING, State.RUNNING)

    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="jobs")
    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=20)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    # No two unfinished jobs share a key.
    key = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    # How often its worker died under it.
    deaths = models.PositiveSmallIntegerField(default=0)
    heartbeat_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    step = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=Q(state__in=["waiting", "running"]) & ~Q(key=""),
                name="one_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED


class Queue(models.Model):
    """When a Celery worker was last seen serving this queue."""

    name = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
