from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from console.accounts import create_token
from errors import UserError
from turnout.command import Result, TurnoutCommand
from turnout.first_login import USERNAME, create_admin


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "username", nargs="?", default=USERNAME, help=f"whom it acts as (default: {USERNAME})"
        )
        parser.add_argument("--name", default="Made by command", help="what it is for")

    def run(self, username: str, name: str, **options: Any) -> Result:
        create_admin()
        if not (user := User.objects.filter(username=username, is_staff=True).first()):
            raise UserError(f"There is no researcher named {username!r}.")
        return {"token": create_token(user, name)}

    def describe(self, result: Result) -> str:
        return result["token"]
