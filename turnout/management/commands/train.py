from typing import Any

from django.core.management.base import CommandParser

from annotation.datasets.storing import find_dataset
from annotation.studies.editing import find_study
from jobs.queueing import wait_for
from modeling.catalogue import MODELS, split_settings
from modeling.runs import describe_metrics, job_of, start_run
from turnout.command import Result, TurnoutCommand
from turnout.model_flags import add_model_flags


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("--model", required=True, help=", ".join(["best", *MODELS]))
        parser.add_argument("--study", help="learn one of its questions, from the fields that it shows")
        parser.add_argument("--question", metavar="KEY", help="which one, where the study has several")
        add_model_flags(parser)

    def run(self, dataset: str, model: str, seed: int, changes: list[str], **options: Any) -> Result:
        study = find_study(options["study"]) if options["study"] else None
        run = start_run(
            find_dataset(dataset), model, seed, split_settings(changes), study, options["question"]
        )
        return wait_for(job_of(run), self.progress)

    def describe(self, result: Result) -> str:
        return "\n".join([f"Run {result['run']}: {describe_metrics(result['metrics'])}", *result["notes"]])
