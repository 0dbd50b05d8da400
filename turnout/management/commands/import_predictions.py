from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from turnout.command import Result, TurnoutCommand
from turnout.vote_columns import add_column_flags


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path, help="items and labels, in any format that import_votes reads")
        parser.add_argument("--name", help="the model's name; of several in the file, the one to import")
        add_column_flags(parser)
        parser.add_argument("--question", metavar="KEY", help="the study's question that the labels answer")

    def run(self, study: str, file: Path, name: str | None, **options: Any) -> Result:
        from modeling.imported import import_file
        from tabular.votes.columns import Wanted

        wanted = Wanted(options["item"], options["worker"], options["label"])
        return import_file(find_study(study), file, wanted, name, options["question"])

    def describe(self, result: Result) -> str:
        lines = ["Run {run}: {predictions:,} predictions by {model}.".format(**run) for run in result["runs"]]
        return "\n".join([*lines, *result["notes"]])
