import json
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandParser

from annotation.plurals import counted
from annotation.studies.design import METHODS
from errors import UserError
from reports.render.numbers import percent, with_interval
from reports.render.span_findings import span_lines
from reports.render.text import coefficient_lines
from tabular.limits import without_collecting
from tabular.writing import Sheet, write_table
from turnout.command import Result, TurnoutCommand
from turnout.reading_flags import add_vote_flags, reading_lines, vote_reading

# The columns of the labels that hold lists.
LISTS = {"multi": ["label", "tied"], "spans": ["spans"]}


class Command(TurnoutCommand):
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="files of votes, a folder or a zip archive"
        )
        add_vote_flags(parser, into_study=False)
        parser.add_argument(
            "--type",
            choices=("choice", "multi", "scale", "number", "spans"),
            help="what a label is (default: spans or multi for JSON lists, else choice)",
        )
        parser.add_argument(
            "--method",
            default="majority",
            type=lambda name: name.lower().replace("-", "_"),
            choices=METHODS,
            help="how votes become labels (default: majority)",
        )
        parser.add_argument(
            "--labels-out",
            type=Path,
            metavar="FILE",
            help="write each item's label, majority set, mean or spans",
        )

    @without_collecting()
    def run(self, files: list[str], method: str, labels_out: Path | None, **options: Any) -> Result:
        from annotation.questions.compare import MIRROR
        from reports.figures.span_exports import unlabelled_in
        from tabular.votes import read_votes
        from turnout.vote_figures import FIGURES, Given

        read = read_votes(files, kind=options["type"], reading=vote_reading(options))
        if method != "majority" and read.kind not in ("choice", "spans"):
            raise UserError(
                f"--method is for single choices and spans: leave it out for {read.kind}, or give --type choice."
            )
        frame = read.counted
        recoding = {}
        if "mirrored" in frame:
            recoding = dict.fromkeys(frame.loc[_is_true(frame["mirrored"]), "item"], MIRROR)
        elif "counted_as" in frame:
            recoding = {
                item: _codes(cell)
                for item, cell in frame[["item", "counted_as"]].drop_duplicates().to_numpy()
            }
        sample = frame[_is_true(frame["in_sample"])] if "in_sample" in frame else frame
        discarding = frame.loc[_is_true(frame["discards"]), "label"] if "discards" in frame else []
        unlabelled = unlabelled_in(read) if read.kind == "spans" else None
        labels, figures = FIGURES[read.kind](
            Given(frame, sample, method, next(iter(discarding), None), recoding, unlabelled)
        )
        if labels_out:
            if read.kind in LISTS and labels_out.suffix.lower() not in (".jsonl", ".parquet"):
                labels[LISTS[read.kind]] = labels[LISTS[read.kind]].map(json.dumps, ensure_ascii=False)
            write_table(Sheet.of(labels.rename_axis("item").reset_index()), labels_out)
        counts = {"items": frame["item"].nunique(), "workers": frame["worker"].nunique(), "votes": len(frame)}
        counts |= {"conflicts": read.conflicts, "ties": int((labels["outcome"] == "tie").sum())}
        how = {"notes": read.notes, "reading": read.reading.parts(), "tool": read.tool}
        return {**counts, "type": read.kind, **figures, **how}

    def describe(self, result: Result) -> str:
        votes, workers, items = (counted(result[f"{noun}s"], noun) for noun in ("vote", "worker", "item"))
        counts = f"{votes} from {workers} on {items}"
        if "mean" not in result:
            counts += f"; {result['ties']:,} tied"
        figures = span_lines(result) if "span_f1" in result else coefficient_lines(result)
        lines = [counts, *reading_lines(result), *result["notes"], "", *figures]
        if "label_share" in result:
            lines.append("")
            for option, share in result["label_share"].items():
                kappa = with_interval(result["label_kappa"][option])
                lines.append(f"{option:<27} ticked in {with_interval(share, percent)}, κ {kappa}")
        return "\n".join(lines)


def _codes(cell: str) -> dict[str, str]:
    try:
        return msgspec.json.decode(cell or "{}", type=dict[str, str])
    except msgspec.DecodeError:
        raise UserError(
            f"{cell[:60]!r} stands in the column counted_as, which Turnout's export fills."
        ) from None


def _is_true(cells: Any) -> Any:
    return cells.astype(str).str.lower().isin(["true", "1"])
