from typing import Any

from django.core.management.base import CommandParser

from pairs.settings import TweetSettings
from turnout.command import Result, TurnoutCommand
from turnout.management.importing import (
    add_reading_flags,
    add_settings,
    chosen_columns,
    chosen_settings,
    describe_import,
    import_result,
)
from turnout.reading_flags import table_reading

ROLES = {
    "id": "each tweet's id (default: id)",
    "text": "its text (default: text)",
    "reply_to": "the id of the tweet that it replies to (default: reply_to)",
    "thread": "its conversation (default: conversation_id)",
    "tweet_language": "its language code (default: lang)",
    "is_retweet": "whether it is a retweet (default: is_retweet)",
    "has_media": "whether it has media (default: has_media)",
    "verified": "whether the account is verified (default: verified)",
}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files",
            nargs="+",
            help="files or folders of tweets (API v1.1, v2, twarc2), Bluesky posts, or tables of replies",
        )
        add_settings(parser, TweetSettings)
        add_reading_flags(parser, ROLES)

    def run(self, dataset: str, files: list[str], **options: Any) -> Result:
        from annotation.datasets.storing import check_name, store_dataset
        from annotation.datasets.table_reader import TableReader
        from pairs.tweets.building import draft_tweets

        check_name(dataset)
        tables = TableReader(table_reading(options), chosen_columns(ROLES, options))
        draft = draft_tweets(files, chosen_settings(TweetSettings, options), self.progress, tables)
        stored = store_dataset(dataset, draft, self.progress)
        return import_result(stored, draft, items=stored.item_count)

    def describe(self, result: Result) -> str:
        return describe_import(result)
