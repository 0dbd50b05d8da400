from typing import Any

from django.core.management.base import CommandParser

from annotation.plurals import counted
from annotation.studies.editing import find_study
from jobs.queueing import wait_for
from modeling.runs import MAX_CALLS, job_of, start_rating
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--model", required=True, help="its name at the endpoint, or on the hub")
        parser.add_argument(
            "--endpoint",
            default="",
            help="send the items to this OpenAI-compatible URL, such as http://localhost:11434/v1; "
            "without it, a hub model runs on this machine",
        )
        parser.add_argument(
            "--max-calls", type=int, default=MAX_CALLS, metavar="N", help=f"default: {MAX_CALLS}"
        )
        parser.add_argument("--question", metavar="KEY", help="answer only this one of the study's questions")

    def run(self, study: str, model: str, endpoint: str, max_calls: int, **options: Any) -> Result:
        run = start_rating(find_study(study), model, endpoint, max_calls, options["question"])
        return wait_for(job_of(run), self.progress)

    def describe(self, result: Result) -> str:
        items, calls = counted(result["items"], "item"), counted(result["calls"], "new call")
        done = f"Run {result['run']}: {items} model-labelled, with {calls}."
        return "\n".join([done, *result["notes"]])
