from typing import Any

from django.core.management.base import CommandParser

from turnout.command import Result, TurnoutCommand
from turnout.serving import queues


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=queues())

    def run(self, queue: str, **options: Any) -> Result:
        from turnout.celery import work

        work(queue)
        return {}
