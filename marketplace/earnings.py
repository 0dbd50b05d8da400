"""What each worker has earned and is still owed. No money moves here: staff pay, and record that they did."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from marketplace import clock
from marketplace.models import Assignment, Bonus, Worker
from marketplace.money import dollars
from tabular.writing import Sheet, as_csv

COLUMNS = ["worker_id", "name", "pay_to", "currency", "rewards", "bonuses", "paid", "owed"]


@dataclass(frozen=True)
class Account:
    worker: Worker
    rewards: int
    bonuses: int

    @property
    def earned(self) -> int:
        return self.rewards + self.bonuses

    @property
    def owed(self) -> int:
        return self.earned - self.worker.paid


def accounts(workers: QuerySet[Worker]) -> list[Account]:
    clock.catch_up()
    approved = Assignment.objects.filter(worker__in=workers, state=Assignment.State.APPROVED)
    rewards = dict(approved.values_list("worker_id").annotate(Sum("hit_type__reward")))
    granted = Bonus.objects.filter(assignment__worker__in=workers)
    bonuses = dict(granted.values_list("assignment__worker_id").annotate(Sum("amount")))
    return [Account(worker, rewards.get(worker.id, 0), bonuses.get(worker.id, 0)) for worker in workers]


def unpaid() -> list[Account]:
    return [account for account in accounts(Worker.objects.order_by("name")) if account.owed]


def record_paid(worker: Worker, earned: int) -> None:
    """Takes the total that staff saw, so a repeat changes nothing and later earnings stay owed."""
    Worker.objects.filter(id=worker.id, paid__lt=earned).update(paid=earned)


def payout_rows(owed: list[Account]) -> list[dict[str, str]]:
    rows = []
    for account in owed:
        worker = account.worker
        amounts = map(dollars, [account.rewards, account.bonuses, worker.paid, account.owed])
        rows.append(
            dict(zip(COLUMNS, [worker.code, worker.name, worker.pay_to, "USD", *amounts], strict=True))
        )
    return rows


def payout_csv(owed: list[Account]) -> bytes:
    return as_csv(Sheet(list(COLUMNS), [list(row.values()) for row in payout_rows(owed)]))
