from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies import find_study
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")
        tables = ["votes", "labels", "workers", "checks", "remarks", "ledger"]
        parser.add_argument("--table", choices=tables, default="votes", help="default: votes")
        parser.add_argument("--real-ids", action="store_true", help="workers' own ids in place of pseudonyms")

    def run(self, study: str, out: Path, table: str, **options: Any) -> Result:
        from reports.exports import TABLES
        from tabular.writing import write_table

        found = find_study(study)
        rows = TABLES[table](found, options["real_ids"])
        write_table(rows, out)
        votes = len(rows) if table == "votes" else found.votes.filter(status="counted").count()
        return {"votes": votes, "rows": len(rows), "out": str(out)}

    def describe(self, result: Result) -> str:
        return "Wrote {rows:,} rows to {out}.".format(**result)
