"""What each worker has earned and is still owed."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from marketplace import clock
from marketplace.models import Assignment, Bonus, Payout, Worker


@dataclass(frozen=True)
class Account:
    worker: Worker
    rewards: int
    bonuses: int
    paid: int

    @property
    def earned(self) -> int:
        return self.rewards + self.bonuses

    @property
    def owed(self) -> int:
        return self.earned - self.paid


def accounts(workers: QuerySet[Worker]) -> list[Account]:
    clock.catch_up()
    approved = Assignment.objects.filter(worker__in=workers, state=Assignment.State.APPROVED)
    rewards = dict(approved.values_list("worker_id").annotate(Sum("hit_type__reward")))
    granted = Bonus.objects.filter(assignment__worker__in=workers)
    bonuses = dict(granted.values_list("assignment__worker_id").annotate(Sum("amount")))
    recorded = Payout.objects.filter(worker__in=workers, state=Payout.State.PAID)
    paid = dict(recorded.values_list("worker_id").annotate(Sum("amount")))
    return [
        Account(worker, *(sums.get(worker.id, 0) for sums in (rewards, bonuses, paid))) for worker in workers
    ]


def account_of(worker_id: int) -> Account:
    return accounts(Worker.objects.filter(id=worker_id))[0]


def unpaid() -> list[Account]:
    return [account for account in accounts(Worker.objects.order_by("name")) if account.owed]
