from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from annotation.studies.sharing import share
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("username")
        parser.add_argument("role", choices=["owner", "collaborator", "viewer", "none"])

    def run(self, study: str, username: str, role: str, **options: Any) -> Result:
        share(find_study(study), username, role)
        return {"study": study, "username": username, "role": role}
