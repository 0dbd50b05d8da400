"""A study's design, as a TOML file gives it. The presets are such files."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from mistakes import UserError

PRESETS = Path(__file__).parent / "presets"


class Label(msgspec.Struct, forbid_unknown_fields=True):
    value: str
    name: str
    help: str = ""


class Design(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Every field but `items` is a field of Study."""

    kind: str
    title: Annotated[str, Meta(min_length=1, max_length=128)]
    description: str = ""
    instructions: str = ""
    question: str
    labels: list[Label]
    discard_label: str = ""
    mask_handles: bool = True
    # How many of the dataset's items to draw; all of them if absent.
    items: Annotated[int, Meta(ge=1)] | None = None
    items_per_page: Annotated[int, Meta(ge=1, le=100)] = 1
    votes_per_item: Annotated[int, Meta(ge=1, le=1000)] = 3
    lease_seconds: Annotated[int, Meta(ge=30, le=31_536_000)] = 1800
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    reward: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    currency: Annotated[str, Meta(pattern="^[A-Z]{3}$")] = "USD"
    country: Annotated[str, Meta(pattern="^([A-Z]{2})?$")] = ""
    min_approval: Annotated[int, Meta(ge=0, le=100)] = 0


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def preset(name: str, **changes: object) -> Design:
    """The preset, with those changes that are not None."""
    if name not in preset_names():
        raise UserError(f"There is no preset {name!r}: choose {' or '.join(preset_names())}.")
    fields = msgspec.toml.decode((PRESETS / f"{name}.toml").read_bytes())
    fields |= {key: value for key, value in changes.items() if value is not None}
    try:
        return msgspec.convert(fields, Design)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).replace("`", "").partition(" - at $.")
        raise UserError(f"The setting {field} is not valid: {problem[0].lower()}{problem[1:]}.") from None
