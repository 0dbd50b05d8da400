from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.datasets.storing import find_dataset
from jobs.queueing import wait_for
from modeling.catalogue import split_settings
from modeling.papers import start_tables
from reports.render.result_tables import as_latex, as_markdown
from turnout.command import Result, TurnoutCommand
from turnout.model_flags import add_model_flags


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="AMA pairs give the first paper's tables, and texts the second's")
        parser.add_argument(
            "--out", type=Path, metavar="FILE", help="LaTeX if it ends in .tex, else Markdown"
        )
        add_model_flags(parser)

    def run(self, dataset: str, out: Path | None, seed: int, changes: list[str], **options: Any) -> Result:
        if out:
            out.touch()  # Better to fail now than after the training.
        result = wait_for(start_tables(find_dataset(dataset), seed, split_settings(changes)), self.progress)
        if out:
            out.write_text(
                (as_latex if out.suffix == ".tex" else as_markdown)(result["tables"]), encoding="utf-8"
            )
        return result

    def describe(self, result: Result) -> str:
        return as_markdown(result["tables"])
