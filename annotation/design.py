"""A study's design, as a TOML file gives it. The presets are such files."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from mistakes import UserError

PRESETS = Path(__file__).parent / "presets"
# The fields that say what to put on the pages, and are not stored as they are.
DRAWING = ("items", "checks", "gold", "attention")
Method = Literal["majority", "dawid_skene", "best"]
METHODS = get_args(Method)


class Label(msgspec.Struct, forbid_unknown_fields=True):
    value: str
    name: str
    help: str = ""


class Check(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """An item with a known answer: the dataset's item with this `id`, or one that is written out here."""

    role: Literal["gold", "attention", "practice", "quiz"] = "gold"
    label: str
    explanation: str = ""
    id: str = ""
    prior: str = ""
    text: str = ""
    title: str = ""
    intro: str = ""
    a: str = ""
    b: str = ""


class Design(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Its fields are those of Study, but for those in DRAWING."""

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
    stop_early: bool = False
    method: Method = "majority"
    lease_seconds: Annotated[int, Meta(ge=30, le=31_536_000)] = 1800
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    consent: str = ""
    checks: list[Check] = []
    # How many of the dataset's labelled items to use as gold, and how many attention checks to write.
    gold: Annotated[int, Meta(ge=0, le=10_000)] = 0
    attention: Annotated[int, Meta(ge=0, le=100)] = 0
    check_every: Annotated[int, Meta(ge=2, le=1000)] = 5
    quiz_pass: Annotated[int, Meta(ge=0, le=100)] = 80
    max_pages: Annotated[int, Meta(ge=1, le=10**9)] | None = None

    public_link: bool = True
    id_parameter: Annotated[str, Meta(pattern=r"^[\w-]{0,50}$")] = ""
    completion_url: Annotated[str, Meta(pattern=r"^(https?://\S+)?$")] = ""

    seconds_per_item: Annotated[int, Meta(ge=1, le=3600)] = 15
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
    return checked(fields | {key: value for key, value in changes.items() if value is not None})


def checked(fields: dict[str, Any]) -> Design:
    try:
        return msgspec.convert(fields, Design)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).replace("`", "").partition(" - at $.")
        raise UserError(f"The setting {field} is not valid: {problem[0].lower()}{problem[1:]}.") from None
