from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from reports.exports.card import data_card
from reports.exports.tables import TABLES, export_table
from tabular.writing import write_table
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--out", type=Path, required=True, metavar="FILE", help=".csv, .xlsx, .jsonl or .parquet"
        )
        parser.add_argument("--table", choices=list(TABLES), default="votes", help="default: votes")
        parser.add_argument("--real-ids", action="store_true", help="workers' own ids in place of pseudonyms")

    def run(self, study: str, out: Path, table: str, real_ids: bool, **options: Any) -> Result:
        found = find_study(study)
        sheet = export_table(found, table, real_ids)
        write_table(sheet, out, data_card(found, sheet.header) if table in ("votes", "labels") else "")
        votes = len(sheet.rows) if table == "votes" else found.votes.filter(status="counted").count()
        return {"votes": votes, "rows": len(sheet.rows), "out": str(out)}

    def describe(self, result: Result) -> str:
        return "Wrote {rows:,} rows to {out}.".format(**result)
