from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from crowds.publishing import publications_of
from turnout.command import Result, TurnoutCommand
from turnout.crowd_status import after_sync, describe_status


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")

    def run(self, study: str, **options: Any) -> Result:
        found = find_study(study)
        result = after_sync(publications_of(found), self.progress, thorough=True)
        return {**result, "votes": found.votes.filter(status="counted").count()}

    def describe(self, result: Result) -> str:
        return f"{describe_status(result)}\nThe study has {result['votes']:,} counted votes."
