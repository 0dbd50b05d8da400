from typing import Any

from django.core.management.base import CommandParser

from jobs.queueing import queues
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=queues())

    def run(self, queue: str, **options: Any) -> Result:
        from turnout.celery import work

        work(queue)
        return {}
