from typing import Any

from django.core.management.base import CommandParser

from marketplace.accounts import create_key
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the requester that workers see; keys of one name share their HITs")

    def run(self, name: str, **options: Any) -> Result:
        key = create_key(name)
        return {
            "requester": key.requester.name,
            "access_key_id": key.access_key_id,
            "secret_access_key": key.secret,
        }

    def describe(self, result: Result) -> str:
        return (
            "export AWS_ACCESS_KEY_ID={access_key_id}\n"
            "export AWS_SECRET_ACCESS_KEY={secret_access_key}\n"
            "export AWS_DEFAULT_REGION=us-east-1"
        ).format(**result)
