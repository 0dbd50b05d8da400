"""Lists of whom to pay, and the record of who was paid. No money moves here: staff pay, and record that they did.

A payout moves only so: from listed to paid, and from paid to undone.
"""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet

from errors import UserError
from jobs.current_user import current_user_name
from marketplace import clock, earnings
from marketplace.earnings import Account
from marketplace.models import Assignment, Payout, Worker
from marketplace.money import dollars
from tabular.writing import Sheet, as_csv

State = Payout.State
COLUMNS = ["worker_id", "name", "pay_to", "currency", "rewards", "bonuses", "paid", "owed", "note"]
CHECK_FIRST = "May have been paid after the backup that was restored: check before you pay."


def rows(owed: Iterable[Account]) -> list[dict[str, str]]:
    found = []
    for account in owed:
        worker, amounts = account.worker, [account.rewards, account.bonuses, account.paid, account.owed]
        note = CHECK_FIRST if worker.may_have_been_paid else ""
        cells = [worker.code, worker.name, worker.pay_to, "USD", *map(dollars, amounts), note]
        found.append(dict(zip(COLUMNS, cells, strict=True)))
    return found


def as_file(owed: Iterable[Account]) -> bytes:
    return as_csv(Sheet(list(COLUMNS), [list(row.values()) for row in rows(owed)]))


def make_list(owed: Iterable[Account]) -> QuerySet[Payout]:
    """Remember what a file tells staff to pay. The same list again is remembered once."""
    lines = {(account.worker.id, account.owed, account.earned) for account in owed}
    with clock.turn() as now:
        latest = listed().values_list("listed_at", flat=True).last()
        if latest and set(listed(latest).values_list("worker_id", "amount", "earned")) == lines:
            return listed(latest)
        Payout.objects.bulk_create(
            Payout(worker_id=worker_id, amount=amount, earned=earned, state=State.LISTED, listed_at=now)
            for worker_id, amount, earned in lines
        )
    return listed(now)


def listed(at: datetime | None = None) -> QuerySet[Payout]:
    """The lines that are still to be recorded: those of the list made at this time, or of every list."""
    lines = Payout.objects.filter(state=State.LISTED).order_by("listed_at", "id")
    return lines.filter(listed_at=at) if at else lines


def record(lines: QuerySet[Payout]) -> int:
    """Record these lines as paid, and return the sum. Whatever another record covers is not counted again."""
    total, by = 0, current_user_name()
    with clock.turn() as now:
        for line in lines.filter(state=State.LISTED):
            amount = line.left_to_record(earnings.account_of(line.worker_id).paid)
            if amount > 0:
                Payout.objects.filter(id=line.id).update(
                    state=State.PAID, amount=amount, recorded_at=now, recorded_by=by
                )
                Worker.objects.filter(id=line.worker_id).update(may_have_been_paid=False)
                total += amount
            # The same earnings in other lists are settled by this.
            listed().filter(worker_id=line.worker_id, earned__lte=line.earned).delete()
    return total


def record_up_to(worker: Worker, earned: int) -> int:
    """Record a worker as paid up to the total that staff saw, so that later earnings stay owed."""
    with clock.turn():
        account = earnings.account_of(worker.id)
        if earned > account.earned:
            raise UserError(f"{worker.name} has not earned that much.")
        lines = listed().filter(worker=worker, earned=earned)
        if not lines.exists() and earned > account.paid:
            worker.payouts.create(amount=earned - account.paid, earned=earned, state=State.LISTED)
        return record(lines)


def undo(payout_id: int) -> bool:
    """Take a record back, so that its amount is owed again. False if it was not recorded as paid."""
    with clock.turn():
        line = Payout.objects.filter(id=payout_id, state=State.PAID).first()
        if not line:
            return False
        Payout.objects.filter(id=payout_id).update(state=State.UNDONE)
        if line.listed_at:
            # Its list is open again, so that the next record is what the file said and not today's total.
            line.worker.payouts.create(
                amount=line.amount, earned=line.earned, state=State.LISTED, listed_at=line.listed_at
            )
        return True


def doubt_what_is_owed() -> None:
    """After a restore: whatever the backup has as unpaid may have been paid since."""
    owed = [account.worker.id for account in earnings.unpaid()]
    at_work = Assignment.objects.filter(state__in=[Assignment.State.ACCEPTED, Assignment.State.SUBMITTED])
    Worker.objects.filter(id__in=[*owed, *set(at_work.values_list("worker_id", flat=True))]).update(
        may_have_been_paid=True
    )


def settle_doubts() -> None:
    """Staff have checked their own records of payment."""
    Worker.objects.update(may_have_been_paid=False)


def warning() -> str:
    """What to tell staff before they pay anyone, if anything."""
    if not (count := Worker.objects.filter(may_have_been_paid=True).count()):
        return ""
    return (
        f"This install was restored from a backup in which {count:,} of the marketplace's workers had unpaid work. "
        "Payments recorded after that backup are missing: check your own records before you pay them."
    )
