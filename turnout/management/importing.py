"""What the import commands share: flags made from settings, and the funnel as a table."""

from dataclasses import fields
from typing import Any, TypeVar

from django.core.management.base import CommandParser

from annotation.models import Dataset
from turnout.command import Result

Settings = TypeVar("Settings")


def add_settings(parser: CommandParser, settings: type[Any]) -> None:
    for setting in fields(settings):
        flag, purpose = "--" + setting.name.replace("_", "-"), setting.metadata["help"]
        if setting.type is bool:
            parser.add_argument(flag, action="store_true", help=purpose)
        elif setting.default == ():
            parser.add_argument(
                flag, action="append", default=[], metavar="NAME", help=f"{purpose} (repeatable)"
            )
        else:
            parser.add_argument(
                flag,
                type=setting.type,
                default=setting.default,
                metavar="CODE" if setting.type is str else "N",
                help=f"{purpose} (default: %(default)s)",
            )


def chosen_settings(settings: type[Settings], options: dict[str, Any]) -> Settings:
    return settings(**{setting.name: options[setting.name] for setting in fields(settings)})  # type: ignore[arg-type]


def import_result(dataset: Dataset, **counts: int) -> Result:
    return {"dataset": dataset.name, **counts, "funnel": dataset.funnel, "notes": dataset.notes}


def describe_import(result: Result) -> str:
    width = max(len(step["step"]) for step in result["funnel"])
    lines = [f"{'':<{width}}  {'removed':>10}  {'left':>10}"]
    unit = None
    for step in result["funnel"]:
        # The first step in each unit is a starting count, not a filter.
        removed, shown_unit = (f"{step['removed']:,}", "") if step["unit"] == unit else ("", step["unit"])
        lines.append(f"{step['step']:<{width}}  {removed:>10}  {step['left']:>10,} {shown_unit}".rstrip())
        unit = step["unit"]
    counts = ", ".join(f"{count:,} {what}" for what, count in result.items() if isinstance(count, int))
    notes = [f"Note: {note}" for note in result["notes"]]
    return "\n".join([*lines, "", *notes, f"Dataset {result['dataset']}: {counts}."])
