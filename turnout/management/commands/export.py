from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study
from annotation.studies.editing import find_study
from errors import UserError
from reports.exports.bio import bio_file
from reports.exports.card import data_card
from reports.exports.tables import TABLES, export_table
from tabular.spans.bio import SUFFIXES
from tabular.writing import write_table
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--out",
            type=Path,
            required=True,
            metavar="FILE",
            help=".csv, .xlsx, .jsonl or .parquet; for spans, .conll too",
        )
        parser.add_argument("--table", choices=list(TABLES), default="votes", help="default: votes")
        parser.add_argument(
            "--question", default="", metavar="KEY", help="for .conll, where several are about spans"
        )
        parser.add_argument("--round", type=int, metavar="N", help="one round alone; default: all")
        parser.add_argument("--real-ids", action="store_true", help="workers' own ids in place of pseudonyms")

    def run(self, study: str, out: Path, table: str, question: str, real_ids: bool, **options: Any) -> Result:
        found, number = find_study(study), options["round"]
        if out.suffix.lower()[1:] in SUFFIXES:
            bio = bio_file(found, table, question, real_ids, (), number)
            out.write_bytes(bio.content)
            votes = bio.rows if table == "votes" else _counted(found, number)
            return {"votes": votes, "rows": bio.rows, "out": str(out), "lost": bio.lost, "notes": bio.notes()}
        if question:
            raise UserError("--question is only for a .conll file: a table has all questions.")
        sheet = export_table(found, table, real_ids, round=number)
        write_table(
            sheet, out, data_card(found, sheet.header, number) if table in ("votes", "labels") else ""
        )
        votes = len(sheet.rows) if table == "votes" else _counted(found, number)
        return {"votes": votes, "rows": len(sheet.rows), "out": str(out)}

    def describe(self, result: Result) -> str:
        if "lost" not in result:
            return "Wrote {rows:,} rows to {out}.".format(**result)
        lines = ["Wrote {rows:,} tagged texts to {out}.".format(**result)]
        if result["notes"]:
            lines += ["BIO cannot hold everything; a .jsonl file does.", *result["notes"]]
        return "\n".join(lines)


def _counted(study: Study, number: int | None) -> int:
    votes = study.all_votes.filter(status="counted")
    return (votes.filter(round=number) if number else votes).count()
