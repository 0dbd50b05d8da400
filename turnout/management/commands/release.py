from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.plurals import counted
from annotation.studies.editing import find_study
from reports.release.choices import Choices, read_shares
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--out", type=Path, required=True, metavar="FOLDER", help="a new folder, or an earlier release"
        )
        parser.add_argument(
            "--splits",
            default="",
            metavar="80,10,10",
            help="percent for train, validation and test; default: 80,10,10; `own` keeps the data's own",
        )
        parser.add_argument("--seed", type=int, default=0, help="for the splits; default: 0")
        parser.add_argument(
            "--licence", "--license", default="", help="of the annotations, such as cc-by-4.0"
        )
        text = parser.add_mutually_exclusive_group()
        text.add_argument(
            "--ids-only",
            dest="text",
            action="store_false",
            default=None,
            help="no text of any item; the default for posts from Reddit, Twitter or Bluesky",
        )
        text.add_argument(
            "--with-text", dest="text", action="store_true", default=None, help="the texts, even of posts"
        )
        parser.add_argument(
            "--column",
            dest="columns",
            action="append",
            default=[],
            metavar="NAME",
            help="a column to release though workers did not see it (repeatable)",
        )

    def run(self, study: str, out: Path, splits: str, **options: Any) -> Result:
        chosen = {name: options[name] for name in ("seed", "licence", "text", "columns")}
        choices, found = Choices(shares=read_shares(splits), **chosen), find_study(study)
        from reports.release.writing import write_release

        return write_release(found, out, choices, self.progress)

    def describe(self, result: Result) -> str:
        sizes = ", ".join(f"{size:,} {split}" for split, size in result["splits"].items())
        what = f"{counted(result['items'], 'item')} and {counted(result['votes'], 'vote')}"
        return "\n".join([f"Released {what} to {result['out']}: {sizes}.", *result["notes"]])
