from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from turnout.command import Result, TurnoutCommand
from turnout.vote_columns import add_column_flags


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", help="a new name, or a study to add the votes to")
        parser.add_argument("file", type=Path, help="a table, MTurk batch results or a Label Studio export")
        add_column_flags(parser)
        parser.add_argument("--question", metavar="KEY", help="the study's question that the labels answer")

    def run(self, study: str, file: Path, **options: Any) -> Result:
        from annotation.imports.votes import import_votes
        from tabular.votes.columns import Wanted

        wanted = Wanted(options["item"], options["worker"], options["label"])
        return {"study": study, **asdict(import_votes(study, file, wanted, options["question"]))}

    def describe(self, result: Result) -> str:
        read = (
            "Read {votes:,} votes by {workers:,} workers on {items:,} items, and added {added:,} to {study}."
        )
        return "\n".join([read.format(**result), *result["notes"]])
