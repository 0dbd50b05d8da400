"""A study's design, as a TOML file gives it. The presets are such files."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from annotation.models import Study
from annotation.questions import KINDS
from annotation.questions.pair import OPTIONS, TIE
from errors import UserError

PRESETS = Path(__file__).parents[1] / "presets"
# The fields that say what to put on the pages, and are not stored as they are.
DRAWING = ("items", "more_items", "checks", "gold", "attention")
Method = Literal["majority", "dawid_skene", "best"]
METHODS = get_args(Method)


class BadDesign(UserError):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(
            f"The setting {field} is not valid: {problem}." if field else f"{problem.capitalize()}."
        )
        self.field, self.problem = field, problem


class Label(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    value: Annotated[str, Meta(min_length=1, max_length=200)]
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


class Design(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """Its fields are those of Study, but for those in DRAWING."""

    kind: str
    title: Annotated[str, Meta(min_length=1, max_length=128)]
    description: str = ""
    instructions: str = ""
    question: str
    labels: Annotated[list[Label], Meta(min_length=2, max_length=200)]
    discard_label: str = ""
    # If absent, only posts from Reddit, Twitter or Bluesky are masked.
    mask_handles: bool | None = None
    # How many of the dataset's items to draw; all of them if absent.
    items: Annotated[int, Meta(ge=1)] | None = None
    # The sizes of later draws, which must be made in turn to give the same pages again.
    more_items: list[Annotated[int, Meta(ge=1)]] = []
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
    return changed(checked(msgspec.toml.decode((PRESETS / f"{name}.toml").read_bytes())), **changes)


def changed(design: Design, **changes: object) -> Design:
    """The design with those changes that are not None, checked again."""
    return checked(
        msgspec.to_builtins(design) | {key: value for key, value in changes.items() if value is not None}
    )


def design_of(study: Study) -> Design:
    """The design that a stored study now has."""
    stored = {name: getattr(study, name) for name in Design.__struct_fields__ if name not in DRAWING}
    return checked(stored | study.drawing)


def checked(fields: dict[str, Any]) -> Design:
    """Make a design of a study file's settings, or raise BadDesign.

    A label may be just its name, and a pair needs none, or only `tie = true`.
    """
    fields = dict(fields)
    kind, tie = fields.get("kind"), fields.pop("tie", False)
    if not isinstance(kind, str) or kind not in KINDS:
        raise BadDesign("kind", f"choose {', '.join(KINDS)}")
    if kind == "pair" and "labels" not in fields:
        fields["labels"] = [{"value": value, "name": f"Text {value}"} for value in OPTIONS]
        fields["labels"] += [{"value": TIE, "name": "They are about the same"}] * (tie is True)
    if isinstance(fields.get("labels"), list):
        fields["labels"] = [
            _spelled_out(label, n if kind == "scale" else None) for n, label in enumerate(fields["labels"], 1)
        ]
    try:
        design = msgspec.convert(fields, Design)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).replace("`", "").partition(" - at $.")
        if unknown := re.fullmatch(r"Object contains unknown field (.*)", problem):
            field, problem = ".".join(filter(None, [field, unknown[1]])), "there is no such setting"
        raise BadDesign(field, problem[0].lower() + problem[1:].replace("Object", "it")) from None
    if b"\\u0000" in msgspec.json.encode(design):
        raise BadDesign("", "a text holds a NUL character")
    _check_labels(design)
    return design


def _spelled_out(label: Any, point: int | None) -> Any:
    """A label as a table of value and name. A scale's points are numbered from 1, unless they are numbers."""
    if isinstance(label, str | int):
        label = {"name": str(label)}
    if not isinstance(label, dict) or not isinstance(name := label.get("name", label.get("value")), str):
        return label
    return {
        "value": name if point is None or re.fullmatch(r"-?\d+", name) else str(point),
        "name": name,
    } | label


def _check_labels(design: Design) -> None:
    values = [label.value for label in design.labels]
    if len(set(values)) < len(values):
        raise BadDesign("labels", "two of them are the same")
    if any(value != " ".join(value.split()) for value in values):
        raise BadDesign("labels", "a value has a line break or stray spaces")
    if design.kind == "pair" and values not in ([*OPTIONS], [*OPTIONS, TIE]):
        raise BadDesign("labels", f"those of a pair are A and B, and perhaps {TIE}")
    if design.kind == "scale":
        numbers = [float(value) for value in values if re.fullmatch(r"-?\d+(\.\d+)?", value)]
        if len(numbers) < len(values) or numbers != sorted(numbers):
            raise BadDesign("labels", "the values of a scale are numbers, in rising order")
    if design.discard_label and design.discard_label not in values:
        raise BadDesign("discard_label", f"it must be one of {', '.join(values)}")
