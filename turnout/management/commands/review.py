from typing import Any

from django.core.management.base import CommandParser

from annotation.studies import find_study
from crowds import decisions
from crowds.models import Submission
from crowds.money import from_decimal
from turnout.command import Result, TurnoutCommand
from turnout.standing import after_sync, describe_standing


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--approve-all", action="store_true")
        action.add_argument("--approve", nargs="+")
        action.add_argument("--reject", nargs="+")
        action.add_argument("--bonus", nargs="+")
        action.add_argument("--block", nargs="+")
        parser.add_argument("--amount")
        parser.add_argument("--reason", default="")

    def run(self, study: str, reason: str, **options: Any) -> Result:
        found = find_study(study)
        work = Submission.objects.filter(publication__study=found)
        if options["approve_all"]:
            decisions.approve(work)
        if options["approve"]:
            decisions.approve(work.filter(remote_id__in=options["approve"]), overturn=True)
        if options["reject"]:
            decisions.reject(work.filter(remote_id__in=options["reject"]), reason)
        if options["bonus"]:
            decisions.bonus(
                found.workers.filter(outside_id__in=options["bonus"]), from_decimal(options["amount"]), reason
            )
        for worker in found.workers.filter(outside_id__in=options["block"] or []):
            decisions.block(worker, reason)
        return after_sync(list(found.publications.all()), self.progress)

    def describe(self, result: Result) -> str:
        return describe_standing(result)
