import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.design import METHODS
from annotation.studies.editing import find_study
from reports.render.documents import report_file
from reports.render.text import as_text
from turnout.command import Result, TurnoutCommand


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Loading pandas and the votes makes many objects and few cycles, so a search for cycles only costs time."""
    gc.disable()
    # The interpreter searches several more times as it exits.
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.enable()


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--out", type=Path, metavar="FILE", help=".html, .tex, .json, or .md for the methods"
        )
        parser.add_argument("--method", choices=METHODS, help="for the crowd's labels, this once")
        parser.add_argument(
            "--round",
            metavar="N",
            help="one round, or a pool such as 1,2; default: the latest pool with votes",
        )

    def run(self, study: str, out: Path | None, method: str | None, **options: Any) -> Result:
        found = find_study(study)
        found.method = method or found.method
        with _without_collecting():
            from reports.figures.report import build_report

            report = build_report(found, options["round"])
            if out:
                out.write_bytes(report_file(report, out.suffix.lower()[1:]))
        return report

    def describe(self, result: Result) -> str:
        return as_text(result)
