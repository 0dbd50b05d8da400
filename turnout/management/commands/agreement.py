from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.design import METHODS
from reports.render.text import coefficient_lines
from tabular.writing import Sheet, write_table
from turnout.command import Result, TurnoutCommand
from turnout.vote_columns import add_column_flags


class Command(TurnoutCommand):
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        add_column_flags(parser)
        parser.add_argument(
            "--method",
            default="majority",
            type=lambda name: name.lower().replace("-", "_"),
            choices=METHODS,
            help="how votes become labels (default: majority)",
        )
        parser.add_argument(
            "--labels-out", type=Path, metavar="CSV", help="write each item's label; a tie has none"
        )

    def run(self, file: Path, method: str, labels_out: Path | None, **options: Any) -> Result:
        from agreement import Votes, infer, summarise
        from annotation.studies.frames import mirrored
        from tabular.votes import read_votes

        read = read_votes(file, options["item"], options["worker"], options["label"])
        frame = read.votes.query("status == 'counted'") if "status" in read.votes else read.votes
        turned = list(frame.loc[_is_true(frame["mirrored"]), "item"].unique()) if "mirrored" in frame else []
        frame = frame.assign(label=mirrored(frame["label"], frame["item"], turned))
        votes = Votes.of(frame)
        sample = Votes.of(frame[_is_true(frame["in_sample"])]) if "in_sample" in frame else votes
        discarding = frame.loc[_is_true(frame["discards"]), "label"] if "discards" in frame else []
        labels = infer(votes, method, next(iter(discarding), None)).labels
        if labels_out:
            labels["label"] = mirrored(labels["label"], labels.index, turned)
            write_table(Sheet.of(labels.rename_axis("item").reset_index()), labels_out)
        counts = {"items": len(votes.items), "workers": len(votes.workers), "votes": len(votes)}
        counts |= {"conflicts": read.conflicts, "ties": int((labels["outcome"] == "tie").sum())}
        return {**counts, **summarise(sample), "method": method, "notes": read.notes}

    def describe(self, result: Result) -> str:
        counts = "{votes:,} votes from {workers:,} workers on {items:,} items; {ties:,} tied".format(**result)
        return "\n".join([counts, *result["notes"], "", *coefficient_lines(result)])


def _is_true(cells: Any) -> Any:
    return cells.astype(str).str.lower().isin(["true", "1"])
