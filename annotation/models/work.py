"""Who worked, on what, and what they chose."""

import secrets

from django.db import models
from django.db.models import Q

from annotation.models.dataset import Item
from annotation.models.study import Page, Study
from annotation.models.uploads import Upload


def new_link_version() -> int:
    """Random, so that after a restore an old address cannot lead to a new worker with the same id."""
    return secrets.randbelow(10**9)


class Worker(models.Model):
    """A person in one study."""

    class Stage(models.TextChoices):
        INSTRUCTIONS = "instructions"
        PRACTICE = "practice"
        QUIZ = "quiz"
        WORK = "work"
        FAILED_QUIZ = "failed quiz"

    EXPERTS, FROM_FILES, INVITED = "staff", "import", "invited"

    study = models.ForeignKey(Study, models.CASCADE, related_name="workers", db_index=False)
    # Where they came from, and who they are there.
    crowd = models.CharField(max_length=20)
    outside_id = models.TextField()
    pseudonym = models.TextField()
    simulated = models.BooleanField(default=False)
    arrived_at = models.DateTimeField(auto_now_add=True)
    # The last ticket that they took or passed.
    cursor = models.PositiveBigIntegerField(default=0)
    # Only in a study with media: the page that loads ahead, and `pages_done` when it was chosen.
    next_page_id = models.BigIntegerField(null=True)
    next_page_after = models.PositiveIntegerField(null=True)
    # Pages that are paid: practice and the quiz are not among them.
    pages_done = models.PositiveIntegerField(default=0)
    # Those of them that they did before the latest round.
    pages_before = models.PositiveIntegerField(default=0, db_default=0)
    # Where a team shares the work: their pages of the latest round, done or not.
    share_size = models.PositiveIntegerField(null=True)
    # The version of the instructions that they have been shown, and that their next vote is cast under.
    instructions_version = models.PositiveIntegerField(null=True)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.WORK)
    consented_at = models.DateTimeField(null=True)
    quiz_failures = models.PositiveSmallIntegerField(default=0)
    # By the name of each survey that they have sent, its `answers` and `traces`, as a vote has them.
    surveys = models.JSONField(default=dict)
    # The pages that their crowd pays them for, and where they go after the last.
    page_limit = models.PositiveIntegerField(null=True)
    exit_url = models.TextField(blank=True)
    exit_code = models.TextField(blank=True)
    finished = models.BooleanField(default=False)
    # Part of their private address. Raising it revokes the address.
    link_version = models.PositiveIntegerField(default=new_link_version)
    # Whether their link was revoked, and no new one has been made.
    revoked = models.BooleanField(default=False, db_default=False)
    # Their work has been moved to others. They get no more, and their link still shows their answers.
    has_left = models.BooleanField(default=False, db_default=False)
    # A keyed hash of network address and browser, to notice one person who comes as several.
    device = models.CharField(max_length=16, blank=True)
    blocked = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    # All that is left of them is a row for the ledger to point at.
    erased = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "crowd", "outside_id"], name="worker_once")]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def is_expert(self) -> bool:
        """An expert votes apart from the crowd, and takes none of its seats."""
        return self.crowd == self.EXPERTS

    @property
    def is_invited(self) -> bool:
        return self.crowd == self.INVITED


class Assignment(models.Model):
    """One worker's lease on one page."""

    class State(models.TextChoices):
        LEASED = "leased"
        SUBMITTED = "submitted"
        EXPIRED = "expired"
        SKIPPED = "skipped"
        # A file has the worker's votes on this page, so they are not asked again.
        IMPORTED = "imported"

    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments")
    page = models.ForeignKey(Page, models.CASCADE, related_name="assignments")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="assignments", db_index=False)
    state = models.CharField(max_length=10, choices=State)
    # Whether it occupies one of the page's seats.
    seated = models.BooleanField()
    # For each item, the draw that decides the order of its options: see `annotation.questions.showing`.
    draws = models.JSONField()
    leased_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    submitted_at = models.DateTimeField(null=True)
    # How often its answers have been changed since. An edit names the count that it saw.
    edits = models.PositiveIntegerField(default=0, db_default=0)
    # Stays set when the worker asks for the page again.
    was_skipped = models.BooleanField(default=False, db_default=False)
    # Its worker has been shown what others answered, and so can never change theirs.
    saw_others = models.BooleanField(default=False, db_default=False)
    # A vote status that keeps it out of any seat: rejected or returned at its crowd, or late for good.
    withdrawn = models.CharField(max_length=10, blank=True, default="", db_default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["worker", "page"], name="page_once_per_worker"),
            models.UniqueConstraint(
                fields=["worker"], condition=Q(state="leased"), name="one_lease_at_a_time"
            ),
        ]
        indexes = [
            models.Index(fields=["study", "expires_at"], condition=Q(state="leased"), name="leases"),
            models.Index(fields=["study"], condition=Q(was_skipped=True), name="skips"),
        ]

    def __str__(self) -> str:
        return f"assignment {self.pk}"


class Vote(models.Model):
    """One worker's answers on one item."""

    class Status(models.TextChoices):
        COUNTED = "counted"
        # Came after the lease ran out and the page filled. Kept and paid, and counted if a seat frees.
        LATE = "late"
        EXPERT = "expert"
        REJECTED = "rejected"
        RETURNED = "returned"
        EXCLUDED = "excluded"
        # On a page with one of these purposes.
        CHECK = "check"
        PRACTICE = "practice"
        QUIZ = "quiz"

    study = models.ForeignKey(
        Study, models.CASCADE, related_name="all_votes", related_query_name="votes", db_index=False
    )
    round = models.PositiveSmallIntegerField(default=1, db_default=1)
    # None for a vote from a file.
    instructions_version = models.PositiveIntegerField(null=True)
    item = models.ForeignKey(Item, models.PROTECT, related_name="votes")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="votes", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="votes", null=True)
    # By question key. A question that was left blank has null, and one that was not asked has no key.
    answers = models.JSONField(default=dict)
    # By question key, how the answer came about: the order in which its options stood, or whether it was typed.
    traces = models.JSONField(default=dict)
    seconds = models.FloatField(null=True, help_text="The time on the page, shared among its items")
    status = models.CharField(max_length=10, choices=Status)
    # Only for a vote imported from a study that stopped early: whether agreement figures may use it.
    sampled = models.BooleanField(null=True)
    # Only for a vote from a file: the first upload that has it, and when the file says that it was cast.
    # An index or a constraint would slow every vote. `doctor` checks it instead.
    upload = models.ForeignKey(
        Upload, models.DO_NOTHING, related_name="+", null=True, db_index=False, db_constraint=False
    )
    cast_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "item", "round"], name="one_vote_per_item")]
        indexes = [models.Index(fields=["study", "id"], name="votes_in_order")]

    def __str__(self) -> str:
        return f"vote {self.pk}"


class Edit(models.Model):
    """The answers that a vote had, until its worker changed them."""

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="edits")
    item = models.ForeignKey(Item, models.CASCADE, related_name="edits")
    round = models.PositiveSmallIntegerField(default=1)
    instructions_version = models.PositiveIntegerField(null=True)
    answers = models.JSONField()
    traces = models.JSONField()
    replaced_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"edit {self.pk}"


class Remark(models.Model):
    """A worker's flag or comment on an item."""

    class Flag(models.TextChoices):
        BROKEN = "broken"
        UPSETTING = "upsetting"

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="remarks", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="remarks")
    flag = models.CharField(max_length=10, choices=Flag, blank=True)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "item"], name="one_remark_per_item")]

    def __str__(self) -> str:
        return self.text or self.flag


class ImportedRejection(models.Model):
    """An assignment that a file of votes has as rejected. Its answers were not imported."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="imported_rejections", db_index=False)
    # A hash of its id, so that a file that comes twice is counted once.
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "digest"], name="rejection_once")]

    def __str__(self) -> str:
        return self.digest
