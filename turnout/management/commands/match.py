from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study
from annotation.plurals import counted
from annotation.questions.base import Question
from annotation.studies.editing import find_study
from annotation.studies.matching import round_asking
from annotation.studies.scopes import of_round
from annotation.studies.unmatched import shortened
from errors import UserError
from reports.figures.matches import AS_WRONG, Label, labels_of, rest_as_no_label
from reports.render.text import CONTROLS
from tabular.labels import label_key
from turnout.command import Result, TurnoutCommand

LABELS_PRINTED = 50


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--round", type=int, metavar="N", help="for a question as an earlier round asked it"
        )
        pairs = parser.add_argument(
            "pairs",
            nargs="+",
            default=[],
            metavar="LABEL=OPTION",
            help="with nothing after the =, it is no label; put -- before a label that starts with a dash",
        )
        # With nargs="*", argparse would refuse those that follow a flag.
        pairs.required = False
        parser.add_argument("--question", metavar="KEY", help="default: the one that has known labels")
        parser.add_argument("--undo", action="append", default=[], metavar="LABEL", help="(repeatable)")
        parser.add_argument(
            "--wrong",
            action="append",
            default=[],
            metavar="LABEL",
            help="a model's label that counts as wrong",
        )
        parser.add_argument("--rest", action="store_true", help="take all that are left as no label")
        column = parser.add_mutually_exclusive_group()
        column.add_argument(
            "--ignore-column", action="store_true", help="the column is not the answer to this question"
        )
        column.add_argument("--use-column", action="store_true", help="undo --ignore-column")

    def run(self, study: str, pairs: list[str], undo: list[str], rest: bool, **options: Any) -> Result:
        from operations.matching import save_matches

        found = round_asking(find_study(study), options["question"], options["round"])
        question = _question(found, options["question"])
        ignore = True if options["ignore_column"] else False if options["use_column"] else None
        if pairs or undo or rest or options["wrong"] or ignore is not None:
            labels = labels_of(found, question)
            chosen: list[tuple[Label, str | None]] = []
            for label, option in (_split(pair, labels) for pair in pairs):
                rows = _spellings(label, labels)
                # Matching a known label leaves a model's wrong answers as they are.
                chosen += [(row, option) for row in [row for row in rows if not row.is_wrong] or rows]
            for label in options["wrong"]:
                rows = _spellings(label, labels)
                chosen += [(row, AS_WRONG) for row in [row for row in rows if row.can_be_wrong] or rows]
            if rest:
                chosen += rest_as_no_label(labels, (row for row, _ in chosen))
            chosen += [(row, None) for label in undo for row in _spellings(label, labels)]
            save_matches(found, question.key, chosen, ignore)
            found = of_round(find_study(study), found.round)
            question = found.task.by_key[question.key]
        labels = labels_of(found, question)
        return {
            "study": study,
            "question": question.key,
            "column": question.reference,
            "ignored": question.ignore_reference,
            "options": list(question.labels()),
            "match": question.match,
            "unmatched": {row.label: row.items or row.predictions for row in labels if row.is_wanted},
            "wrong": [row.label for row in labels if row.is_wrong],
            "labels": [asdict(row) for row in labels if not row.is_wrong],
        }

    def describe(self, result: Result) -> str:
        key, column, labels = result["question"], result["column"], result["labels"]
        if result["ignored"]:
            lines = [f"The column {column} is not the answer to {key}. --use-column undoes that."]
        else:
            lines = [
                f"For the question “{key}”, known labels come from {f'the column {column}' if column else 'no column'}."
            ]
        shown = [(shortened(row["label"]), Label(**row)) for row in labels[:LABELS_PRINTED]]
        width = max((len(name) for name, _ in shown), default=0)
        lines += [f"  {name:<{width}}  {_amount(row):>18}  {_counts_as(row)}" for name, row in shown]
        if more := len(labels) - len(shown):
            lines.append(f"  and {more:,} more, which --json lists")
        if result["wrong"]:
            lines.append(
                f"From a model, these count as wrong: {', '.join(map(shortened, result['wrong'][:20]))}."
            )
        if left := len(result["unmatched"]):
            options = f", from {', '.join(result['options'][:20])}" if result["options"] else ""
            lines.append(
                f"{counted(left, 'label')} to match: give LABEL=OPTION{options}, or LABEL= for no label."
            )
            if any(row["can_be_wrong"] and row["option"] is None for row in labels):
                lines.append("For a model's refusal, give --wrong LABEL to count it as wrong.")
            if column and not result["ignored"]:
                lines.append("If the column is not the answer to this question, give --ignore-column.")
        return CONTROLS.sub("", "\n".join(lines))


def _question(study: Study, key: str | None) -> Question:
    with_labels = [question for question in study.task.questions if question.reference]
    return with_labels[0] if not key and len(with_labels) == 1 else study.task.question(key)


def _split(pair: str, labels: list[Label]) -> tuple[str, str]:
    """The label and the option. Either may hold an equals sign itself, as `<=50K` does."""
    splits = [(pair[:at], pair[at + 1 :]) for at, character in enumerate(pair) if character == "="]
    if not splits:
        raise UserError(f"Write {pair!r} as LABEL=OPTION, or as LABEL= for no label.")
    keys = {label_key(row.label) for row in labels}
    return next((split for split in reversed(splits) if label_key(split[0]) in keys), splits[0])


def _spellings(label: str, labels: list[Label]) -> list[Label]:
    """The rows of a label. An exact spelling stands for itself alone."""
    exact = [row for row in labels if row.label == label]
    if found := exact or [row for row in labels if label_key(row.label) == label_key(label)]:
        return found
    names = [row.label for row in labels]
    there = f", only {', '.join(map(shortened, names[:20]))}" if names else ""
    raise UserError(f"The question has no known label {label!r}{there}.")


def _amount(row: Label) -> str:
    return (
        counted(row.predictions, "prediction")
        if row.predictions and not row.items
        else counted(row.items, "item")
    )


def _counts_as(row: Label) -> str:
    if row.option is None:
        return "UNMATCHED" if row.is_wanted else "unmatched, but not in this study"
    return f"{row.option or 'no label'}{', as spelled' if row.match is None else ''}"
