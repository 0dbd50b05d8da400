from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db.models import Count, Sum

from annotation.studies.editing import find_study
from crowds.decisions import resolve
from crowds.models import Entry
from reports.exports.tables import export_table
from tabular.writing import Sheet, write_table
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write every entry")
        parser.add_argument("--was-paid", metavar="KEY", help="settle a bonus whose outcome is unknown")
        parser.add_argument("--was-not-paid", metavar="KEY", help="so that it can be asked for again")

    def run(self, study: str, out: Path | None, **options: Any) -> Result:
        for key, happened in ((options["was_paid"], True), (options["was_not_paid"], False)):
            if key:
                entry = Entry.objects.filter(publication__study__name=study, key=key).first()
                resolve(entry or Entry(key=key), happened)
        sheet = export_table(find_study(study), "ledger")
        if out:
            write_table(sheet, out)
        entries = Entry.objects.filter(publication__study__name=study)
        sums = entries.values_list("action", "state").annotate(Count("id"), Sum("amount"), Sum("fee"))
        return {
            "entries": len(sheet.rows),
            "unknown": list(entries.filter(state=Entry.State.UNKNOWN).values_list("key", flat=True)),
            "totals": Sheet(
                ["action", "state", "entries", "amount", "fee"], list(sums.order_by("action"))
            ).records(),
        }

    def describe(self, result: Result) -> str:
        rows = [{name: name for name in ("action", "state", "entries", "amount", "fee")}, *result["totals"]]
        lines = ["{action:<10}{state:<10}{entries:>8}{amount:>10}{fee:>8}".format(**row) for row in rows]
        lines += [f"Outcome unknown: {key}" for key in result["unknown"]]
        return "\n".join([*lines, "Amounts are in cents or pence. Only approve and bonus pay anyone."])
