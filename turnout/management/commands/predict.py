from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from modeling.runs import find_run
from turnout.command import Result, TurnoutCommand
from turnout.management.importing import ITEM_ROLES, add_item_flags, chosen_columns, reading_of
from turnout.reading_flags import reading_lines, table_reading


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run_id", metavar="RUN", help="the number that `train` printed")
        parser.add_argument("file", type=Path, help="a table, as for import_items")
        parser.add_argument("--out", type=Path, required=True, metavar="CSV")
        add_item_flags(parser)

    def run(self, run_id: str, file: Path, out: Path, **options: Any) -> Result:
        from modeling.predicting import predict_draft, read_for
        from tabular.writing import Sheet, write_table

        run, columns = find_run(run_id), chosen_columns(ITEM_ROLES, options)
        draft, inputs = read_for(run, file, table_reading(options), columns, options["context"])
        predictions, seen = predict_draft(run, draft, inputs, self.progress)
        write_table(Sheet.of(predictions), out)
        how = {"reading": reading_of(draft), "notes": draft.notes}
        return {"items": len(predictions), "seen_in_training": seen, "out": str(out), **how}

    def describe(self, result: Result) -> str:
        seen = (
            " The model trained on {seen_in_training:,} of the texts." if result["seen_in_training"] else ""
        )
        wrote = ("Wrote {items:,} predictions to {out}." + seen).format(**result)
        return "\n".join([*reading_lines(result), *(f"Note: {note}" for note in result["notes"]), wrote])
