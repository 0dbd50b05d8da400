from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies import find_study
from crowds.decisions import resolve
from crowds.models import Entry
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write every entry")
        parser.add_argument("--was-paid", metavar="KEY", help="settle a bonus whose outcome is unknown")
        parser.add_argument("--was-not-paid", metavar="KEY", help="so that it can be asked for again")

    def run(self, study: str, out: Path | None, **options: Any) -> Result:
        from reports.exports import ledger_table
        from tabular.writing import write_table

        for key, happened in ((options["was_paid"], True), (options["was_not_paid"], False)):
            if key:
                entry = Entry.objects.filter(publication__study__name=study, key=key).first()
                resolve(entry or Entry(key=key), happened)
        entries = ledger_table(find_study(study))
        if out:
            write_table(entries, out)
        totals = entries.groupby(["action", "state"]).agg(
            entries=("key", "size"), amount=("amount", "sum"), fee=("fee", "sum")
        )
        unknown = entries.loc[entries["state"] == "unknown", "key"].tolist()
        return {
            "entries": len(entries),
            "unknown": unknown,
            "totals": totals.reset_index().to_dict("records"),
        }

    def describe(self, result: Result) -> str:
        rows = [{name: name for name in ("action", "state", "entries", "amount", "fee")}, *result["totals"]]
        lines = ["{action:<10}{state:<10}{entries:>8}{amount:>10}{fee:>8}".format(**row) for row in rows]
        lines += [f"Outcome unknown: {key}" for key in result["unknown"]]
        return "\n".join([*lines, "Amounts are in cents or pence. Only approve and bonus pay anyone."])
