from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from annotation.plurals import counted
from turnout.command import Result, TurnoutCommand
from turnout.reading_flags import add_vote_flags, reading_lines, vote_reading


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", help="a new name, or a study to add the votes to")
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="tables or exports, a folder or a zip archive",
        )
        add_vote_flags(parser)

    def run(self, study: str, files: list[str], **options: Any) -> Result:
        from annotation.imports.votes import import_votes

        return {"study": study, **asdict(import_votes(study, files, vote_reading(options)))}

    def describe(self, result: Result) -> str:
        votes, workers, items = (counted(result[f"{noun}s"], noun) for noun in ("vote", "worker", "item"))
        read = f"Read {votes} by {workers} on {items}, and added {result['added']:,} to {result['study']}."
        return "\n".join([read, *reading_lines(result), *result["notes"]])
