"""What the import commands share: flags made from settings and roles, and the funnel as a table."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

from django.core.management.base import CommandParser

from annotation.datasets.drafts import DatasetDraft
from annotation.media.kinds import NOUNS
from annotation.models import Dataset
from tabular.reading import NONE, flag_of
from turnout.command import Result
from turnout.reading_flags import add_table_flags, reading_lines

Settings = TypeVar("Settings")
ITEM_ROLES = {
    "id": "each item's id (default: id, or else the rows are numbered)",
    "text": "the text to judge (default: question or text)",
    "other": "a second text, which makes each item a pair",
    "prior": "what came before it (default: prior)",
    "label": "its known label (default: label)",
    "split": "train, dev or test (default: split)",
    "thread": "its conversation (default: thread)",
}


def add_reading_flags(parser: CommandParser, roles: Mapping[str, str]) -> None:
    """Add a flag for each role that a table's column can have, and those of the table reader."""
    flags = parser.add_argument_group(f"which column of a table is which; {NONE} leaves a role unfilled")
    for role, content in roles.items():
        flags.add_argument(flag_of(role), metavar="COLUMN", help=f"the column with {content}")
    add_table_flags(parser)


def add_item_flags(parser: CommandParser) -> None:
    parser.add_argument(
        "--context", action="append", default=[], metavar="COLUMN", help="show this too; may be repeated"
    )
    parser.add_argument("--number-rows", action="store_true", help="ignore the ids, and number the rows")
    add_reading_flags(parser, ITEM_ROLES)


def chosen_columns(roles: Mapping[str, str], options: Mapping[str, Any]) -> dict[str, str]:
    columns = {role: options[role] for role in roles if options[role] is not None}
    return columns | ({"id": ""} if options.get("number_rows") else {})


def reading_of(draft: DatasetDraft) -> dict[str, Any]:
    """How the tables were read this time. A dataset that was there already may have come from others."""
    return draft.recipe.flags() if draft.recipe else {}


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


def import_result(dataset: Dataset, draft: DatasetDraft, **counts: int) -> Result:
    how = {"funnel": dataset.funnel, "notes": dataset.notes, "reading": reading_of(draft)}
    return {"dataset": dataset.name, **counts, **how}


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
    notes = [f"The column {name} holds {NOUNS[kind]}." for name, kind in result.get("media", {}).items()]
    notes += [f"Note: {note}" for note in result["notes"]]
    return "\n".join([*lines, "", *reading_lines(result), *notes, f"Dataset {result['dataset']}: {counts}."])
