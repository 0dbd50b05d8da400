from typing import Any

from django.core.management.base import CommandParser

from pairs.settings import TweetSettings
from turnout.command import Result, TurnoutCommand
from turnout.management.importing import add_settings, chosen_settings, describe_import, import_result


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files",
            nargs="+",
            help="files or folders of tweets (API v1.1, v2, twarc2), Bluesky posts, or tables of replies",
        )
        add_settings(parser, TweetSettings)

    def run(self, dataset: str, files: list[str], **options: Any) -> Result:
        from pairs.tweets import import_tweets

        stored = import_tweets(dataset, files, chosen_settings(TweetSettings, options), self.progress)
        return import_result(stored, items=stored.item_count)

    def describe(self, result: Result) -> str:
        return describe_import(result)
