import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.urls import reverse

from annotation.address import local_address
from errors import UserError
from marketplace.accounts import working_key
from marketplace.launcher import script_environment
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--requester", default="Scripts", metavar="NAME", help="used if the script has no marketplace key"
        )
        parser.add_argument(
            "--python", default=sys.executable, help="the Python that has the script's packages"
        )
        parser.add_argument("script", type=Path)
        parser.add_argument("arguments", nargs=argparse.REMAINDER, help="all the rest goes to the script")

    def run(self, script: Path, arguments: list[str], requester: str, python: str, **options: Any) -> Result:
        if not script.is_file():
            raise UserError(f"There is no script at {script}.")
        endpoint = local_address() + reverse("mturk:api")
        key = working_key(requester)
        status = subprocess.call(
            [python, script.absolute(), *arguments],
            env=script_environment(endpoint, key.access_key_id, key.secret),
            stdout=sys.__stderr__ if self.as_json else None,
        )
        if status:
            raise CommandError(f"{script.name} ended with status {status}.", returncode=status)
        return {"script": str(script), "endpoint": endpoint} if self.as_json else {}
