from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from annotation.studies.scopes import of_round
from annotation.studies.study_file import write_study_file
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--round", type=int, metavar="N", help="default: the latest")
        parser.add_argument("--out", type=Path, metavar="FILE", help="default: print it")

    def run(self, study: str, out: Path | None, **options: Any) -> Result:
        found = find_study(study)
        text = write_study_file(found if options["round"] is None else of_round(found, options["round"]))
        if out:
            out.write_text(text, encoding="utf-8")
        return {"toml": text, "out": out and str(out)}

    def describe(self, result: Result) -> str:
        return f"Wrote {result['out']}." if result["out"] else result["toml"]
