"""What is asked of a crowd."""

import secrets
from typing import TYPE_CHECKING, Any, TypeVar

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from annotation.models.dataset import Dataset
from annotation.questions.task import Task, read_task

if TYPE_CHECKING:
    from annotation.models import Ruling, Vote

Row = TypeVar("Row", bound=models.Model)


def new_link() -> str:
    return secrets.token_urlsafe(12)


class Study(models.Model):
    """Its row holds the settings of its latest round, so that a lease reads no other.

    An instance stands for that round alone, unless `annotation.studies.scopes` made it to stand for others.
    `votes`, `rulings` and `work_pages` follow that. `all_votes`, `all_rulings` and `pages` have every round's.
    """

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"
        ARCHIVED = "archived"

    name = models.SlugField(max_length=80, unique=True)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="studies")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    link = models.CharField(max_length=32, unique=True, default=new_link)
    # Made to hold a file of votes. Its quota follows its files, so none of their votes is ever late.
    imported = models.BooleanField(default=False)
    # The study through which its maker had the dataset. Whoever loses their role there loses it here too.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="children")
    # The id of the last assignment from release 0.1.0, whose tabs name a pair's texts A and B, not by place.
    last_lettered_assignment = models.BigIntegerField(default=0)
    # Raised by each change that is not a new vote: see `annotation.studies.locking`.
    revision = models.PositiveIntegerField(default=0)
    # How many of those changes were rulings, which leave the votes as they were.
    ruling_changes = models.PositiveIntegerField(default=0)
    round = models.PositiveSmallIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)

    title = models.CharField(max_length=128)
    description = models.TextField(blank=True)
    instructions = models.TextField(blank=True, help_text="Markdown")
    instructions_version = models.PositiveIntegerField(default=1)
    # Its fields and questions. As text, which keeps their order and is a key to the compiled `task`.
    task_json = models.TextField()
    mask_handles = models.BooleanField(default=True)

    votes_per_item = models.PositiveSmallIntegerField()
    # The percentage of pages that get so many votes. The others get one.
    overlap = models.PositiveSmallIntegerField(default=100)
    # Stop asking about an item once its label is settled. `votes_per_item` is then the most that it gets.
    stop_early = models.BooleanField(default=False)
    # How votes become the crowd's label: a name in agreement.METHODS.
    method = models.CharField(max_length=20, default="majority")
    items_per_page = models.PositiveSmallIntegerField()
    lease_seconds = models.PositiveIntegerField(help_text="How long a worker may hold a page")
    # The parts of its design that say which items are on its pages.
    drawing = models.JSONField(default=dict)
    seed = models.BigIntegerField(default=0)
    item_count = models.PositiveIntegerField(default=0)
    page_count = models.PositiveIntegerField(default=0)

    consent = models.TextField(blank=True, help_text="Markdown. If there is any, workers must agree to it")
    quiz_pass = models.PositiveSmallIntegerField(default=80, help_text="Percent")
    check_page_count = models.PositiveIntegerField(default=0)
    check_every = models.PositiveSmallIntegerField(default=5, help_text="One page in so many is a check")
    max_pages = models.PositiveIntegerField(null=True, blank=True, help_text="For each worker")

    public_link = models.BooleanField(default=True)
    id_parameter = models.CharField(
        max_length=50, blank=True, help_text="In which a panel passes a person's id"
    )
    completion_url = models.TextField(blank=True, help_text="Where a panel's workers go at the end")

    seconds_per_item = models.PositiveIntegerField(default=15, help_text="An estimate, for working out pay")
    reward = models.PositiveIntegerField(default=0, help_text="For one page, in cents or pence")
    currency = models.CharField(max_length=3, default="USD")
    country = models.CharField(max_length=2, blank=True, help_text="Where paid workers must live")
    min_approval = models.PositiveSmallIntegerField(default=0, help_text="Percent, for paid workers")

    # Set only on a copy that stands for other rounds than the latest, and must not be saved.
    scope: tuple[int, ...] = ()

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        """The public link, without its host."""
        return reverse("arrive", args=[self.link])

    @property
    def round_numbers(self) -> tuple[int, ...]:
        """The rounds that this instance stands for, in order."""
        return self.scope or (self.round,)

    @property
    def round_pages(self) -> "models.QuerySet[Page]":
        """Its pages of every purpose."""
        return self.pages.filter(round__in=self.round_numbers)

    @property
    def work_pages(self) -> "models.QuerySet[Page]":
        return self.round_pages.filter(purpose=Page.Purpose.WORK)

    @property
    def votes(self) -> "models.QuerySet[Vote]":
        """Its votes. Where several of its rounds asked about an item, the latest with a counted vote stands."""
        replaces = Q(status="counted") | Q(worker=OuterRef("worker"), status=OuterRef("status"))
        return self._standing(self.all_votes.all(), self._votes_by_item.filter(replaces))

    @property
    def rulings(self) -> "models.QuerySet[Ruling]":
        """The rulings on those votes."""
        again = self.all_rulings.filter(question=OuterRef("question"))
        return self._standing(self.all_rulings.all(), self._votes_by_item.filter(status="counted"), again)

    @property
    def _votes_by_item(self) -> "models.QuerySet[Vote]":
        """For a subquery on one item. The sum keeps SQLite off the study's index, by which it reads every vote."""
        study_id = models.ExpressionWrapper(models.F("study_id") + 0, models.BigIntegerField())
        return self.all_votes.model.objects.alias(of_study=study_id).filter(of_study=self.id)

    def _standing(self, rows: models.QuerySet[Row], *replacing: models.QuerySet[Any]) -> models.QuerySet[Row]:
        """Those of the rows that are in its rounds, and have nothing that replaces them in a later one."""
        *earlier, last = numbers = self.round_numbers
        rows = rows.filter(round__in=numbers)
        for others in replacing if earlier else []:
            later = others.filter(item=OuterRef("item"), round__gt=OuterRef("round"), round__in=numbers)
            rows = rows.filter(Q(round=last) | ~Exists(later))
        return rows

    @property
    def task(self) -> Task:
        return read_task(self.task_json)


class Page(models.Model):
    """The items that a worker gets at once. It has one seat for each vote that they still need."""

    class Purpose(models.TextChoices):
        WORK = "work"
        # Gold items and attention checks, served among the work and paid like it.
        CHECK = "check"
        PRACTICE = "practice"
        QUIZ = "quiz"

    PAID = (Purpose.WORK, Purpose.CHECK)

    study = models.ForeignKey(Study, models.CASCADE, related_name="pages", db_index=False)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.WORK, db_default="work")
    round = models.PositiveSmallIntegerField(default=1, db_default=1)
    item_ids = models.JSONField()
    # The votes that each of its items is to get, and so its seats.
    votes_wanted = models.PositiveSmallIntegerField()
    # Its place in the queue. A page that regains a seat goes to the tail, past every worker's cursor.
    ticket = models.PositiveBigIntegerField()
    # The database refuses a negative count, and so a vote over the quota.
    free_seats = models.PositiveIntegerField()
    # Seats that are on offer at a crowd which hands out whole pages, so that the link cannot fill them too.
    reserved_seats = models.PositiveIntegerField(default=0, db_default=0)
    # Where the study stops early: seats that open only on doubt, and whether the votes so far leave none.
    withheld_seats = models.PositiveSmallIntegerField(default=0, db_default=0)
    settled = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "ticket"], name="ticket_once")]
        indexes = [
            models.Index(
                fields=["study", "round", "ticket"], condition=Q(free_seats__gt=0), name="open_pages"
            ),
            models.Index(
                fields=["study"],
                condition=Q(withheld_seats__gt=0, settled=False, free_seats=0),
                name="pages_to_judge",
            ),
            models.Index(
                fields=["study", "purpose"],
                condition=Q(purpose__in=["check", "practice", "quiz"]),
                name="checks",
            ),
        ]

    def __str__(self) -> str:
        return f"page {self.pk}"
