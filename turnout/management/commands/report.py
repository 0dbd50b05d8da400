import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies import find_study
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--out", type=Path, metavar="FILE", help="also write the figures, as JSON")

    def run(self, study: str, out: Path | None, **options: Any) -> Result:
        from reports.figures import build_report

        report = build_report(find_study(study))
        if out:
            out.write_text(json.dumps(report, indent=2), encoding="utf-8")
        return report

    def describe(self, result: Result) -> str:
        from reports.text import as_text

        return as_text(result)
