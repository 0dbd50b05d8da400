from typing import Any

from django.core.management.base import CommandParser

from annotation.address import public_address
from annotation.studies.editing import find_study
from annotation.work.invitations import invite, revoke
from annotation.work.workers import find_workers, work_path
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("names", nargs="+", metavar="NAME", help="any name by which you know the person")
        parser.add_argument("--revoke", action="store_true", help="stop their links from working")

    def run(self, study: str, names: list[str], **options: Any) -> Result:
        found = find_study(study)
        if options["revoke"]:
            revoke(found, find_workers(found, names))
            return {"revoked": len(set(names)), "links": {}}
        address = public_address()
        return {"links": {worker.outside_id: address + work_path(worker) for worker in invite(found, names)}}

    def describe(self, result: Result) -> str:
        return "\n".join(f"{name}\t{link}" for name, link in result["links"].items()) or "Revoked."
