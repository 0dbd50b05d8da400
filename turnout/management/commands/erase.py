from typing import Any

from django.core.management.base import CommandParser
from django.db.models import Q

from annotation.models import Worker
from annotation.plurals import counted
from errors import UserError
from operations.erasure import erase, remove_traces
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("worker", nargs="?", help="their pseudonym, or their id in their crowd")
        parser.add_argument("--study", help="default: every study")
        parser.add_argument("--yes", action="store_true", help="without it, only says what would go")
        parser.add_argument(
            "--traces", action="store_true", help="only rewrite the SQLite file, if an erasure could not"
        )

    def run(self, worker: str, study: str | None, yes: bool, **options: Any) -> Result:
        if options["traces"]:
            remove_traces()
            return {"erased": True, "votes": {}}
        if not worker:
            raise UserError("Name the worker, by their pseudonym or their id.")
        found = Worker.objects.filter(Q(pseudonym=worker) | Q(outside_id=worker), erased=False).order_by(
            "study_id"
        )
        records = list(found.filter(study__name=study) if study else found)
        if not records:
            raise UserError(f"There is no worker {worker}.")
        if len({record.crowd for record in records}) > 1:
            raise UserError(f"People from different crowds have the id {worker}: give a pseudonym.")
        votes = {record.study.name: record.votes.count() for record in records}
        if yes:
            erase(records)
        return {"erased": yes, "votes": votes}

    def describe(self, result: Result) -> str:
        what = (
            ", ".join(f"{counted(count, 'vote')} in {study}" for study, count in result["votes"].items())
            or "all traces"
        )
        return (
            f"Erased {what}." if result["erased"] else f"This would erase {what}, for good. --yes confirms."
        )
