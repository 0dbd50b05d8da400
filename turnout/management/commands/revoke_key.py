from typing import Any

from django.core.management.base import CommandParser

from marketplace.accounts import revoke_key
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("access_key_id")

    def run(self, access_key_id: str, **options: Any) -> Result:
        revoke_key(access_key_id)
        return {"revoked": access_key_id}

    def describe(self, result: Result) -> str:
        return "Revoked {revoked}. Its HITs stay, and a new key of the same name reaches them.".format(
            **result
        )
