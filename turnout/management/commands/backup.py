from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from turnout.backup import back_up
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: turnout-DATE-TIME.tar.gz, here")

    def run(self, file: Path | None, **options: Any) -> Result:
        archive = file or Path()
        if archive.is_dir():
            archive /= f"turnout-{timezone.now():%Y%m%d-%H%M%S}.tar.gz"
        back_up(archive)
        return {"file": str(archive), "bytes": archive.stat().st_size}

    def describe(self, result: Result) -> str:
        return "Wrote {file}. It holds keys and workers' ids, so keep it private.".format(**result)
