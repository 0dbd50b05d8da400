from typing import Any

from django.core.management.base import CommandParser

from annotation.plurals import counted
from annotation.studies.editing import find_study
from jobs.queueing import wait_for
from modeling.runs import find_run, job_of, start_applying
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run_id", metavar="RUN", help="the number that `train` printed")
        parser.add_argument("study")

    def run(self, run_id: str, study: str, **options: Any) -> Result:
        found = find_study(study)
        return wait_for(job_of(start_applying(find_run(run_id), found.dataset, found)), self.progress)

    def describe(self, result: Result) -> str:
        labelled = f"It labelled {counted(result['items'], 'item')}: see the report."
        return "\n".join([labelled, *result["notes"]])
