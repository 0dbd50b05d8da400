from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from modeling.runs import find_run
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run_id", metavar="RUN", help="the number that `train` printed")
        parser.add_argument("file", type=Path, help="a table, as for import_items")
        parser.add_argument("--out", type=Path, required=True, metavar="CSV")

    def run(self, run_id: str, file: Path, out: Path, **options: Any) -> Result:
        from modeling.predicting import predict_file
        from tabular.writing import Sheet, write_table

        predictions, seen = predict_file(find_run(run_id), file, self.progress)
        write_table(Sheet.of(predictions), out)
        return {"items": len(predictions), "seen_in_training": seen, "out": str(out)}

    def describe(self, result: Result) -> str:
        seen = (
            " The model trained on {seen_in_training:,} of the texts." if result["seen_in_training"] else ""
        )
        return ("Wrote {items:,} predictions to {out}." + seen).format(**result)
