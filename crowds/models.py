import hashlib
import secrets

from django.db import models

from annotation.models import Assignment, Page, Study, Worker


def new_key() -> str:
    return secrets.token_hex(8)


class Publication(models.Model):
    """A study on one paid crowd. Amounts are minor units of the study's currency."""

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        STOPPED = "stopped"

    study = models.ForeignKey(Study, models.PROTECT, related_name="publications")
    crowd = models.CharField(max_length=20)
    # The last round whose cost the researcher has confirmed. Nothing is ordered for any other.
    round = models.PositiveSmallIntegerField(default=1)
    # Stored, so that a later change of default cannot send a sync to the wrong place.
    endpoint = models.TextField()
    options = models.JSONField(default=dict)
    # What the researcher has asked for, and the crowd's own word for where the study stands, if it has one.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    remote_state = models.CharField(max_length=40, blank=True, default="")
    # Starts every request token, so that two installs on one account never share one.
    key = models.CharField(max_length=16, default=new_key, unique=True)
    remote_id = models.TextField(blank=True)
    # Where the crowd counts places for the whole study: how many it has confirmed.
    places = models.PositiveIntegerField(default=0)
    # For one submission.
    reward = models.PositiveIntegerField(default=0)
    fee = models.PositiveIntegerField(default=0)
    # The most that rewards and their fees may come to.
    budget = models.PositiveBigIntegerField(default=0)
    synced_at = models.DateTimeField(null=True)
    next_sync_at = models.DateTimeField(null=True)
    # Why the last sync fell short.
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "crowd"], name="published_once")]
        permissions = [("spend", "Can spend with this install's keys for paid crowds")]

    def __str__(self) -> str:
        return f"{self.study} on {self.crowd}"

    @property
    def price(self) -> int:
        return self.reward + self.fee


class Hit(models.Model):
    """A page on an MTurk endpoint."""

    class State(models.TextChoices):
        PLANNED = "planned"
        LIVE = "live"
        # No one can accept it and no one is working on it.
        ENDED = "ended"
        DELETED = "deleted"

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="hits", db_index=False)
    page = models.ForeignKey(Page, models.PROTECT, related_name="hits")
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    remote_id = models.TextField(blank=True)
    max_assignments = models.PositiveIntegerField(default=0)
    # It shows these instructions for good, and its votes are cast under them.
    instructions_version = models.PositiveIntegerField(default=1)
    # Whether a newer HIT has taken its page over, since this one was deleted or has too many assignments.
    replaced = models.BooleanField(default=False)
    # Published by release 0.1.0, whose form names a pair's texts A and B, and not by their places.
    takes_letters = models.BooleanField(default=False)
    # How many workers held it at the last fetch.
    pending = models.PositiveIntegerField(default=0)
    # Its remote status and counters at the last fetch. While they stay the same, there is nothing new.
    counters = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["publication", "page"],
                condition=models.Q(replaced=False),
                name="one_current_hit_per_page",
            )
        ]
        indexes = [models.Index(fields=["publication", "state"], name="hits_by_state")]

    def __str__(self) -> str:
        return self.remote_id

    @property
    def reserved(self) -> int:
        """The seats that its page keeps for it, as of when that page was read."""
        return 0 if self.replaced else self.page.reserved_seats


class Submission(models.Model):
    """What a crowd pays one reward for."""

    class Status(models.TextChoices):
        WORKING = "working"
        SUBMITTED = "submitted"
        APPROVED = "approved"
        REJECTED = "rejected"
        RETURNED = "returned"
        TIMED_OUT = "timed out"

    COSTING = (Status.WORKING, Status.SUBMITTED, Status.APPROVED)
    UNDECIDED = (Status.WORKING, Status.SUBMITTED)

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="submissions", db_index=False)
    remote_id = models.TextField()
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="submissions")
    status = models.CharField(max_length=10, choices=Status)
    hit = models.ForeignKey(Hit, models.PROTECT, related_name="submissions", null=True)
    assignment = models.OneToOneField(Assignment, models.SET_NULL, related_name="submission", null=True)
    # Why its answers are not counted, and those answers as they came.
    set_aside = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    # Something about it that the researcher should know.
    warning = models.TextField(blank=True)
    seconds = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["publication", "remote_id"], name="submission_once")]

    def __str__(self) -> str:
        return self.remote_id


class Entry(models.Model):
    """A line of the ledger: a call that changes something at a crowd, recorded before it is made."""

    class Action(models.TextChoices):
        DRAFT = "draft"
        PUBLISH = "publish"
        EXTEND = "extend"
        APPROVE = "approve"
        REJECT = "reject"
        BONUS = "bonus"
        BLOCK = "block"
        UNBLOCK = "unblock"
        # Turns a worker away from this study's work alone, and lets them back.
        EXCLUDE = "exclude"
        INCLUDE = "include"
        PAUSE = "pause"
        RESUME = "resume"
        STOP = "stop"
        DELETE = "delete"

    class State(models.TextChoices):
        INTENDED = "intended"
        # Sent, with no reply seen. It is not sent again until the crowd's own state has been read.
        UNKNOWN = "unknown"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.INTENDED, State.UNKNOWN)
    # The amounts of other actions are only set aside, and leave the account when work is approved.
    PAYMENTS = (Action.APPROVE, Action.BONUS)

    publication = models.ForeignKey(Publication, models.PROTECT, related_name="entries", db_index=False)
    key = models.TextField()
    action = models.CharField(max_length=10, choices=Action)
    state = models.CharField(max_length=10, choices=State, default=State.INTENDED)
    amount = models.PositiveBigIntegerField(default=0)
    fee = models.PositiveBigIntegerField(default=0)
    # The places that it orders. For a two-step bonus: how many like it came before, and step one's id.
    places = models.PositiveIntegerField(default=0)
    remote_id = models.TextField(blank=True)
    hit = models.ForeignKey(Hit, models.PROTECT, related_name="entries", null=True)
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="entries", null=True)
    reason = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["publication", "key"], name="entry_once")]
        indexes = [models.Index(fields=["publication", "state"], name="entries_by_state")]

    def __str__(self) -> str:
        return self.key

    @property
    def token(self) -> str:
        """From the key and not the row's id, which a restored backup would give out a second time."""
        return f"turnout-{self.publication.key}-{hashlib.sha256(self.key.encode()).hexdigest()[:24]}"
