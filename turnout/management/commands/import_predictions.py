from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from turnout.command import Result, TurnoutCommand
from turnout.reading_flags import add_vote_flags, reading_lines, vote_reading


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="items and labels, in any format that import_votes reads"
        )
        parser.add_argument("--name", help="the model's name; of several in the file, the one to import")
        parser.add_argument(
            "--replace", action="store_true", help="replace a model's earlier answers to the same questions"
        )
        add_vote_flags(parser)

    def run(self, study: str, files: list[str], name: str | None, replace: bool, **options: Any) -> Result:
        from modeling.imported import import_file

        return import_file(find_study(study), files, vote_reading(options), name, replace)

    def describe(self, result: Result) -> str:
        lines = ["Run {run}: {predictions:,} predictions by {model}.".format(**run) for run in result["runs"]]
        return "\n".join([*lines, *reading_lines(result), *result["notes"]])
