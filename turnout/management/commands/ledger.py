from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies import find_study
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write every entry")

    def run(self, study: str, out: Path | None, **options: Any) -> Result:
        from reports.exports import ledger_table
        from tabular.writing import write_table

        entries = ledger_table(find_study(study))
        if out:
            write_table(entries, out)
        totals = entries.groupby(["action", "state"]).agg(
            entries=("key", "size"), amount=("amount", "sum"), fee=("fee", "sum")
        )
        return {"entries": len(entries), "totals": totals.reset_index().to_dict("records")}

    def describe(self, result: Result) -> str:
        rows = [{name: name for name in ("action", "state", "entries", "amount", "fee")}, *result["totals"]]
        lines = ["{action:<10}{state:<10}{entries:>8}{amount:>10}{fee:>8}".format(**row) for row in rows]
        return "\n".join([*lines, "Amounts are in cents or pence. Only approve and bonus pay anyone."])
