"""A field that workers see."""

from typing import Any, Literal

import msgspec

from tabular.table import column_name

# These need the style sheet `fields.css`.
RICH_FORMATS = ("markdown", "code", "chat")


class Shown(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    column: str
    title: str | None = None
    format: Literal["text", "markdown", "code", "chat", "context", "thread", "image", "audio"] = (
        msgspec.field(default="text", name="as")
    )
    language: str = ""
    # For an image or a sound: the column that describes it to those who cannot see or hear it.
    alt: str = ""
    # Whether an item is asked about though it names no such file.
    optional: bool = False

    def columns(self) -> list[str]:
        return [self.column, self.alt] if self.alt else [self.column]

    @property
    def heading(self) -> str:
        return self.column.replace("_", " ") if self.title is None else self.title


def spell_show(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with each entry of `show` as a table."""

    def spelled(field: Any) -> Any:
        field = {"column": field} if isinstance(field, str) else field
        if isinstance(field, dict) and isinstance(field.get("column"), str):
            named = [part for part in ("column", "alt") if isinstance(field.get(part), str)]
            return field | {part: column_name(field[part]) for part in named}
        return field

    show = settings.get("show")
    return settings | {"show": list(map(spelled, show))} if isinstance(show, list) else settings


def written_show(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with just the column's name for each entry of `show` that has no more."""
    if "show" not in settings:
        return settings
    return settings | {"show": [field["column"] if len(field) == 1 else field for field in settings["show"]]}
