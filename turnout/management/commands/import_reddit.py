from typing import Any

from django.core.management.base import CommandParser

from pairs.settings import RedditSettings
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

# Of a table of ready questions. A dump's columns have Reddit's names.
ROLES = {
    "thread": "each question's thread (default: thread_id)",
    "text": "the question (default: question)",
    "answered": "whether the host answered it (default: answered)",
    "id": "its id (default: question_id)",
    "question_time": "when it was asked (default: question_time)",
    "title": "the thread's title (default: title)",
    "intro": "the thread's intro (default: intro)",
    "thread_time": "when the thread began (default: thread_time)",
}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files",
            nargs="+",
            help="files or folders: dumps, API replies, ConvoKit, or tables of ready questions",
        )
        add_settings(parser, RedditSettings)
        add_reading_flags(parser, ROLES)

    def run(self, dataset: str, files: list[str], **options: Any) -> Result:
        from annotation.datasets.storing import check_name, store_dataset
        from annotation.datasets.table_reader import TableReader
        from pairs.reddit.building import draft_reddit

        check_name(dataset)
        tables = TableReader(table_reading(options), chosen_columns(ROLES, options))
        draft = draft_reddit(files, chosen_settings(RedditSettings, options), self.progress, tables)
        stored = store_dataset(dataset, draft, self.progress)
        return import_result(
            stored,
            draft,
            threads=stored.threads.count(),
            questions=stored.questions.count(),
            answered=stored.questions.filter(answered=True).count(),
            pairs=stored.item_count,
        )

    def describe(self, result: Result) -> str:
        return describe_import(result)
