"""The marketplace's tables. Amounts are US cents, and `code` is the id that the API shows."""

import base64
import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse


def new_code() -> str:
    """150 random bits: an assignment's id is all that it takes to submit it."""
    return base64.b32encode(secrets.token_bytes(20)).decode()[:30]


def new_worker_code() -> str:
    return "A" + new_code()[:13]


def new_secret() -> str:
    return secrets.token_hex(20)


class Requester(models.Model):
    name = models.CharField(max_length=100)
    # Turnout's own publisher, whose key is in the settings. A user's requester of that name is another row.
    built_in = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "built_in"], name="one_requester_per_name")]

    def __str__(self) -> str:
        return self.name


class Key(models.Model):
    requester = models.ForeignKey(Requester, models.CASCADE, related_name="keys")
    access_key_id = models.CharField(max_length=20, unique=True)
    # Checking a SigV4 signature takes the secret itself, so a hash of it would not do.
    secret = models.CharField(max_length=40, default=new_secret)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.access_key_id


class Worker(models.Model):
    """Made by an invitation. The secret in the invitation's link also logs the worker in afterwards."""

    code = models.CharField(max_length=64, unique=True, default=new_worker_code)
    name = models.CharField(max_length=200, unique=True)
    secret = models.CharField(max_length=40, unique=True, default=new_secret)
    joined_at = models.DateTimeField(null=True)
    country = models.CharField(max_length=2, blank=True)
    subdivision = models.CharField(max_length=2, blank=True)
    adult_content = models.BooleanField(default=False)
    pay_to = models.CharField(max_length=200, blank=True)
    # Set by a restore, if they had unpaid work in the backup: they may have been paid for it since.
    may_have_been_paid = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.code

    @property
    def path(self) -> str:
        return reverse("mturk:join", args=[self.secret])


class Payout(models.Model):
    """An amount that staff were told to pay a worker, or have recorded as paid."""

    class State(models.TextChoices):
        LISTED = "listed"
        PAID = "paid"
        UNDONE = "undone"

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="payouts")
    amount = models.BigIntegerField()
    # All that the worker had earned by then. No record takes what they have been paid past it.
    earned = models.BigIntegerField()
    state = models.CharField(max_length=10, choices=State)
    # Shared by the lines of one downloaded list. None for a payment that was in no list.
    listed_at = models.DateTimeField(null=True, db_index=True)
    recorded_at = models.DateTimeField(null=True)
    recorded_by = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.amount} to {self.worker}"

    def left_to_record(self, paid: int) -> int:
        """How much of it is not covered by what the worker is already recorded as paid."""
        return min(self.amount, self.earned - paid)


class HitType(models.Model):
    code = models.CharField(max_length=64, unique=True)
    requester = models.ForeignKey(Requester, models.CASCADE)
    title = models.TextField()
    description = models.TextField()
    keywords = models.TextField()
    reward = models.BigIntegerField()
    duration_seconds = models.IntegerField()
    approval_delay_seconds = models.IntegerField()
    requirements = models.JSONField()
    notification = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.title


class Hit(models.Model):
    """Its seats and counters change only inside `clock.turn`."""

    code = models.CharField(max_length=64, unique=True, default=new_code)
    requester = models.ForeignKey(Requester, models.CASCADE, db_index=False)
    hit_type = models.ForeignKey(HitType, models.CASCADE, db_index=False)
    annotation = models.TextField()
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    max_assignments = models.IntegerField()
    ticket = models.BigIntegerField()
    free_seats = models.PositiveIntegerField()
    pending = models.PositiveIntegerField(default=0)
    completed = models.PositiveIntegerField(default=0)
    expired = models.BooleanField(default=False)
    reviewing = models.BooleanField(default=False)
    disposed = models.BooleanField(default=False)

    OPEN = Q(free_seats__gt=0, expired=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hit_type", "ticket"], name="one_hit_per_ticket")]
        indexes = [
            models.Index(
                fields=["hit_type", "ticket"], condition=Q(free_seats__gt=0, expired=False), name="open_hits"
            ),
            models.Index(fields=["requester", "id"], condition=Q(disposed=False), name="listed_hits"),
            models.Index(fields=["expires_at"], condition=Q(expired=False), name="hits_to_expire"),
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def available(self) -> int:
        return 0 if self.expired else self.free_seats

    @property
    def undecided(self) -> int:
        return self.max_assignments - self.free_seats - self.pending - self.completed

    @property
    def status(self) -> str:
        if self.disposed:
            return "Disposed"
        if self.available:
            return "Assignable"
        if self.pending:
            return "Unassignable"
        return "Reviewing" if self.reviewing else "Reviewable"


class Question(models.Model):
    """Apart from its HIT, so that taking a seat does not rewrite 64 kB."""

    hit = models.OneToOneField(Hit, models.CASCADE, primary_key=True, related_name="question")
    xml = models.TextField()

    def __str__(self) -> str:
        return f"Question of HIT {self.pk}"


class Assignment(models.Model):
    class State(models.TextChoices):
        ACCEPTED = "Accepted"
        RETURNED = "Returned"
        ABANDONED = "Abandoned"
        SUBMITTED = "Submitted"
        APPROVED = "Approved"
        REJECTED = "Rejected"

    HANDED_IN = (State.SUBMITTED, State.APPROVED, State.REJECTED)

    code = models.CharField(max_length=64, unique=True, default=new_code)
    hit = models.ForeignKey(Hit, models.CASCADE, related_name="assignments")
    hit_type = models.ForeignKey(HitType, models.CASCADE, db_index=False)
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="assignments", db_index=False)
    # The HIT's ticket when it was accepted. A worker's highest is their cursor in the HIT type.
    ticket = models.BigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.ACCEPTED)
    seated = models.BooleanField(default=True)
    accepted_at = models.DateTimeField()
    # When time alone will change the state: the deadline while accepted, auto-approval while submitted.
    due_at = models.DateTimeField(null=True)
    submitted_at = models.DateTimeField(null=True)
    decided_at = models.DateTimeField(null=True)
    feedback = models.TextField(default="")
    answer = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["worker", "hit"], condition=Q(seated=True), name="one_seat_per_worker_and_hit"
            )
        ]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="assignments_due"),
            models.Index(fields=["worker", "hit_type", "ticket"], name="worker_cursors"),
            models.Index(fields=["worker", "state", "hit_type"], name="worker_states"),
        ]

    def __str__(self) -> str:
        return self.code


class Bonus(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="bonuses")
    amount = models.BigIntegerField()
    reason = models.TextField()
    granted_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.reason


class Block(models.Model):
    requester = models.ForeignKey(Requester, models.CASCADE)
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="blocks")
    reason = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["requester", "worker"], name="one_block_per_worker")]

    def __str__(self) -> str:
        return self.reason


class Message(models.Model):
    requester = models.ForeignKey(Requester, models.CASCADE)
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="messages")
    subject = models.TextField()
    text = models.TextField()
    sent_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.subject


class QualificationType(models.Model):
    code = models.CharField(max_length=64, unique=True, default=new_code)
    requester = models.ForeignKey(Requester, models.CASCADE)
    name = models.CharField(max_length=255)
    description = models.TextField()
    keywords = models.TextField()
    status = models.CharField(max_length=10)
    created_at = models.DateTimeField()
    # The row stays, since HITs that are still open may ask for its grants.
    deleted = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["requester", "name"], condition=Q(deleted=False), name="one_qualification_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Qualification(models.Model):
    kind = models.ForeignKey(QualificationType, models.CASCADE, related_name="grants")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="qualifications")
    value = models.IntegerField()
    status = models.CharField(max_length=10)
    granted_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "worker"], name="one_grant_per_worker")]

    def __str__(self) -> str:
        return f"{self.status}: {self.value}"


class RequestToken(models.Model):
    requester = models.ForeignKey(Requester, models.CASCADE, db_index=False)
    purpose = models.CharField(max_length=10)
    token = models.CharField(max_length=64)
    # The id that the first call made, which a repeat is told.
    result = models.CharField(max_length=64)
    used_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["requester", "purpose", "token"], name="one_use_per_token")
        ]

    def __str__(self) -> str:
        return self.token
