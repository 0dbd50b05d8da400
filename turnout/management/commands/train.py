from typing import Any

from django.core.management.base import CommandParser

from annotation.datasets import find_dataset
from jobs.queueing import wait_for
from modeling.catalogue import MODELS
from modeling.runs import describe_metrics, job_of, start_run
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("--model", required=True, help=", ".join(MODELS))
        parser.add_argument("--seed", type=int, default=0)

    def run(self, dataset: str, model: str, seed: int, **options: Any) -> Result:
        return wait_for(job_of(start_run(find_dataset(dataset), model, seed)), self.progress)

    def describe(self, result: Result) -> str:
        return f"Run {result['run']}: {describe_metrics(result['metrics'])}"
