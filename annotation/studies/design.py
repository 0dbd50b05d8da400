"""A study's design, as a TOML file gives it. The presets are such files."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from annotation.models import Study
from annotation.questions.checking import SHORT_FORM, as_short_form, check_task, spelled_out
from annotation.questions.shown import written_show
from annotation.questions.task import SURVEYS, Task
from annotation.studies.scopes import systems_of
from annotation.validation import BadDesign, convert
from errors import UserError

PRESETS = Path(__file__).parents[1] / "presets"
# The fields that say what to put on the pages, and are not stored as they are.
DRAWING = ("items", "more_items", "checks", "gold", "gold_ids", "attention")
Method = Literal["majority", "dawid_skene", "best"]
METHODS = get_args(Method)
MAX_QUESTIONS_ON_A_PAGE = 1000


class Check(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """An item with known answers: the dataset's item with this `id`, or one that is written out here."""

    role: Literal["gold", "attention", "practice", "quiz"] = "gold"
    # The answer to the main question, and to others by their keys.
    label: str = ""
    answers: dict[str, Any] = {}
    explanation: str = ""
    id: str = ""
    # Its columns. The names that follow stand for the dataset's context, text, thread and pair.
    fields: dict[str, str] = {}
    prior: str = ""
    text: str = ""
    title: str = ""
    intro: str = ""
    a: str = ""
    b: str = ""


class Design(Task, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """Its own fields are those of Study, but for those in DRAWING."""

    title: Annotated[str, Meta(min_length=1, max_length=128)]
    description: str = ""
    instructions: str = ""
    # If absent, only posts from Reddit, Twitter or Bluesky are masked.
    mask_handles: bool | None = None
    # How many of the dataset's items to draw; all of them if absent.
    items: Annotated[int, Meta(ge=1)] | None = None
    # The sizes of later draws, which must be made in turn to give the same pages again.
    more_items: list[Annotated[int, Meta(ge=1)]] = []
    items_per_page: Annotated[int, Meta(ge=1, le=100)] = 1
    votes_per_item: Annotated[int, Meta(ge=1, le=1000)] = 3
    # The percentage of pages that get so many votes. The others get one.
    overlap: Annotated[int, Meta(ge=0, le=100)] = 100
    stop_early: bool = False
    method: Method = "majority"
    lease_seconds: Annotated[int, Meta(ge=30, le=31_536_000)] = 1800
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    consent: str = ""
    checks: list[Check] = []
    # How many of the dataset's labelled items to use as gold, and how many attention checks to write.
    gold: Annotated[int, Meta(ge=0, le=10_000)] = 0
    attention: Annotated[int, Meta(ge=0, le=100)] = 0
    # The gold items that were drawn, once a change of `match` means that others would be.
    gold_ids: list[str] = []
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

    @property
    def keeps_gold(self) -> bool:
        """Whether `gold_ids` stand in for the draw. Asking for another number of gold items draws anew."""
        return len(self.gold_ids) == self.gold


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def preset(name: str, /, **changes: object) -> Design:
    """The preset, with those changes that are not None."""
    if name not in preset_names():
        raise UserError(f"There is no preset {name!r}: choose {' or '.join(preset_names())}.")
    settings = msgspec.toml.decode((PRESETS / f"{name}.toml").read_bytes())
    if "questions" in changes:
        settings = {key: value for key, value in settings.items() if key not in SHORT_FORM}
    return checked(settings | {key: value for key, value in changes.items() if value is not None})


def changed(design: Design, **changes: object) -> Design:
    """The design with those changes that are not None, checked again."""
    return checked(
        msgspec.to_builtins(design) | {key: value for key, value in changes.items() if value is not None}
    )


def with_settings(design: Design, settings: dict[str, Any]) -> Design:
    """The design with the settings that a study file gives, which may be only some. It raises BadDesign."""
    own = msgspec.to_builtins(design)
    short = {name: value for name, value in settings.items() if name in SHORT_FORM}
    if short and "kind" not in short and "questions" not in settings and design.only:
        question = design.only.written() | {SHORT_FORM[name]: value for name, value in short.items()}
        settings = {name: value for name, value in settings.items() if name not in short} | {
            "questions": [question]
        }
    elif short:
        del own["questions"]
    return checked(own | settings)


def design_of(study: Study) -> Design:
    """The design that a stored study now has."""
    own = set(Design.__struct_fields__) - {*DRAWING, *Task.__struct_fields__}
    settings = (
        {name: getattr(study, name) for name in own}
        | study.drawing
        | {"systems": msgspec.to_builtins(systems_of(study))}
    )
    return convert(msgspec.to_builtins(study.task) | settings, Design)


def study_fields(design: Design) -> dict[str, object]:
    """A design that has been fitted to its dataset, as the fields of Study."""
    fields = msgspec.structs.asdict(design)
    task = Task(**{name: fields.pop(name) for name in Task.__struct_fields__})
    drawing = msgspec.to_builtins({name: fields.pop(name) for name in DRAWING})
    return {"task_json": msgspec.json.encode(task).decode(), "drawing": drawing, **fields}


def written(design: Design) -> dict[str, Any]:
    """A design as briefly as a study file can give it."""
    settings = written_show(msgspec.to_builtins(design))
    parts = [part for part in ("questions", *SURVEYS) if part in settings]
    return settings | {part: [question.written() for question in getattr(design, part)] for part in parts}


def checked(settings: dict[str, Any]) -> Design:
    """Make a design of a study file's settings, or raise BadDesign."""
    try:
        design = convert(spelled_out(settings), Design)
        check_task(design, design.stop_early)
    except BadDesign as bad:
        raise (bad if "questions" in settings else as_short_form(bad)) from None
    if b"\\u0000" in msgspec.json.encode(design):
        raise BadDesign("", "a text holds a NUL character")
    if design.stop_early and design.overlap < 100:
        raise BadDesign(
            "overlap", "a study that stops early needs several votes on every item, so leave it at 100"
        )
    if len(design.questions) * design.items_per_page > MAX_QUESTIONS_ON_A_PAGE:
        raise BadDesign("items_per_page", f"a page takes up to {MAX_QUESTIONS_ON_A_PAGE:,} questions in all")
    return design
