from typing import Any

from django.core.management.base import CommandParser

from turnout.command import Result, TurnoutCommand
from turnout.management.importing import (
    ITEM_ROLES,
    add_item_flags,
    chosen_columns,
    describe_import,
    import_result,
)
from turnout.reading_flags import table_reading


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="tables (CSV, TSV, xlsx, Parquet, JSON or JSON lines), and a folder or zip of their images or audio",
        )
        add_item_flags(parser)

    def run(self, dataset: str, files: list[str], context: list[str], **options: Any) -> Result:
        from annotation.datasets.from_table import draft_dataset
        from annotation.datasets.storing import check_name, store_dataset
        from annotation.media.leaving_out import unusable_in

        check_name(dataset)
        self.progress(0, "Reading the table")
        draft = draft_dataset(files, chosen_columns(ITEM_ROLES, options), context, table_reading(options))
        stored = store_dataset(dataset, draft, self.progress)
        result = import_result(stored, draft, items=stored.item_count)
        if stored.columns.media:
            rows = unusable_in(stored.tables)
            unusable = [dict(zip(("item", "column", "file", "why"), row, strict=True)) for row in rows]
            result |= {"media": stored.columns.media, "unusable_files": unusable}
        return result

    def describe(self, result: Result) -> str:
        return describe_import(result)
