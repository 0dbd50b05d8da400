from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotation.studies import find_study
from mistakes import UserError
from turnout.command import Result, TurnoutCommand
from turnout.vote_columns import add_column_flags


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path, help="items and labels, in any format that import_votes reads")
        parser.add_argument("--name", help="the model's name; of several in the file, the one to import")
        add_column_flags(parser)

    def run(self, study: str, file: Path, name: str | None, **options: Any) -> Result:
        from annotation.matching import respelled
        from modeling.imported import confidence_from_score, import_predictions
        from tabular.votes import read_votes

        found = find_study(study)
        read = read_votes(file, options["item"], options["worker"], options["label"], name or file.stem)
        votes, notes, runs = read.votes, read.notes, []
        votes["label"] = respelled(found, votes["label"])
        if "score" in votes and "confidence" not in votes:
            label_count = max(votes["label"].nunique(), len(set(found.label_values) - {found.discard_label}))
            pairs = found.dataset.kind == "pairs"
            votes["confidence"] = confidence_from_score(votes["score"], 2 if pairs else label_count)
        models = {str(model): frame for model, frame in votes.groupby("worker", sort=False)}
        if name and len(models) > 1 and name not in models:
            raise UserError(f"{file.name} has no model {name!r}, only {', '.join(list(models)[:20])}.")
        if name:
            models = {name: models.get(name, votes)}

        with transaction.atomic():
            for model, frame in models.items():
                run = import_predictions(found.dataset, model, frame, file.name)
                stored = run.predictions.count()
                runs.append({"run": run.id, "model": model, "predictions": stored})
                if stored < len(frame):
                    notes.append(f"{model}: items not in the dataset were left out: {len(frame) - stored:,}.")
                if strange := [label for label in run.labels if label not in found.label_values]:
                    notes.append(f"{model}: these are not labels of {found}: {', '.join(strange[:8])}.")
        return {"runs": runs, "predictions": sum(run["predictions"] for run in runs), "notes": notes}

    def describe(self, result: Result) -> str:
        lines = ["Run {run}: {predictions:,} predictions by {model}.".format(**run) for run in result["runs"]]
        return "\n".join([*lines, *result["notes"]])
