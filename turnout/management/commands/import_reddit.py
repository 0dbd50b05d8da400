from typing import Any

from django.core.management.base import CommandParser

from pairs.settings import RedditSettings
from turnout.command import Result, TurnoutCommand
from turnout.management.importing import add_settings, chosen_settings, describe_import, import_result


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files",
            nargs="+",
            help="files or folders: dumps, API replies, ConvoKit, or tables of ready questions",
        )
        add_settings(parser, RedditSettings)

    def run(self, dataset: str, files: list[str], **options: Any) -> Result:
        from pairs.reddit import import_reddit

        stored = import_reddit(dataset, files, chosen_settings(RedditSettings, options), self.progress)
        return import_result(
            stored,
            threads=stored.threads.count(),
            questions=stored.questions.count(),
            answered=stored.questions.filter(answered=True).count(),
            pairs=stored.item_count,
        )

    def describe(self, result: Result) -> str:
        return describe_import(result)
