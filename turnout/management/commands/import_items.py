from typing import Any

from django.core.management.base import CommandParser

from turnout.command import Result, TurnoutCommand
from turnout.management.importing import describe_import, import_result

COLUMNS = {
    "id": "each item's id (default: id, or else the rows are numbered)",
    "text": "the text to judge (default: question or text)",
    "other": "a second text, which makes each item a pair",
    "prior": "what came before it (default: prior)",
    "label": "its known label (default: label)",
    "split": "train, dev or test (default: split)",
    "thread": "its conversation (default: thread)",
}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="tables: CSV, TSV, xlsx, Parquet, JSON or JSON lines"
        )
        parser.add_argument(
            "--context", action="append", default=[], metavar="COLUMN", help="show this too; may be repeated"
        )
        for role, content in COLUMNS.items():
            parser.add_argument(f"--{role}", metavar="COLUMN", help=f"the column with {content}")
        parser.add_argument("--number-rows", action="store_true", help="ignore the ids, and number the rows")

    def run(self, dataset: str, files: list[str], context: list[str], **options: Any) -> Result:
        from annotation.datasets.from_table import import_items

        columns = {role: options[role] for role in COLUMNS if options[role]}
        if options["number_rows"]:
            columns["id"] = ""
        stored = import_items(dataset, files, columns, context, self.progress)
        return import_result(stored, items=stored.item_count)

    def describe(self, result: Result) -> str:
        return describe_import(result)
