from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotation.address import public_address
from marketplace.accounts import invite
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME", help="a name or an email address")
        parser.add_argument(
            "--new-link", action="store_true", help="replace a link that others may have seen"
        )

    def run(self, names: list[str], new_link: bool, **options: Any) -> Result:
        address = public_address()
        with transaction.atomic():
            invited = [invite(name, new_link) for name in names]
        return {"workers": [{"name": w.name, "worker_id": w.code, "link": address + w.path} for w in invited]}

    def describe(self, result: Result) -> str:
        return "\n".join("{name}\t{worker_id}\t{link}".format(**worker) for worker in result["workers"])
