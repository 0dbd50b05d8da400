from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from errors import UserError
from marketplace import earnings, payouts
from marketplace.money import dollars
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", type=Path, metavar="CSV")
        parser.add_argument(
            "--record-paid", action="store_true", help="count the amounts in the file as paid from now on"
        )

    def run(self, out: Path | None, record_paid: bool, **options: Any) -> Result:
        if record_paid and (not out or out.exists()):
            raise UserError("--record-paid needs --out with a new file, as that is your list of whom to pay.")
        owed = earnings.unpaid()
        if out:
            out.write_bytes(payouts.as_file(owed))
            lines = payouts.make_list(owed)
        notes = [warning] if (warning := payouts.warning()) else []
        if record_paid:
            payouts.record(lines)
        return {
            "workers": payouts.rows(owed),
            "notes": notes,
            "owed": dollars(sum(account.owed for account in owed)),
            "currency": "USD",
            "recorded_paid": record_paid,
        }

    def describe(self, result: Result) -> str:
        rows = ["{owed:>10}  {worker_id}  {name}".format(**worker) for worker in result["workers"]]
        state = "now recorded as paid" if result["recorded_paid"] else "owed"
        return "\n".join(
            [
                *rows,
                f"${result['owed']} is {state}. No money moves through Turnout: you pay it.",
                *result["notes"],
            ]
        )
