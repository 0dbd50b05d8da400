"""A type's controls, from the fields of its struct. A new type needs nothing here, but may add its labels."""

from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import inspect

from annotation.questions import TYPES
from annotation.questions.options import Option
from annotation.questions.shown import Shown
from console.builder import controls
from console.builder.controls import FORMATS, Control


class Setting(NamedTuple):
    label: str
    hint: str = ""
    # Only where the field's type does not say enough.
    control: type[Control] | None = None


# In the order of the page. Any other setting is labelled by its name, and follows these.
BASIC = {
    "prompt": Setting("Question"),
    "fields": Setting("Columns to judge", "Workers get them unnamed, in a random order", controls.Columns),
    "ids": Setting("What wrote each", "Optional, and only for exports. In the same order", controls.Columns),
    "as": Setting("Show them as"),
    "field": Setting("Text to mark", control=controls.Column),
    "options": Setting("Options"),
    "follow_up": Setting("Then choose for each span", "Optional, such as Minor and Major"),
    "relations": Setting("Relations between spans", "Optional, such as Works for"),
    "chains": Setting("Group the spans that refer to one thing"),
    "prefill": Setting("Start from", "A column that has a first answer, to correct", controls.Column),
    "fixed": Setting(
        "Keep the spans that it starts from", "Workers only link them, or fill in what they lack"
    ),
    "min": Setting("At least"),
    "max": Setting("At most"),
    "step": Setting("In steps of"),
    "unit": Setting("Unit"),
    "min_length": Setting("Fewest characters"),
    "max_length": Setting("Most characters", "5,000 if empty"),
    "slider": Setting("Use a slider"),
    "none": Setting("Offer “None of these”"),
    "tie": Setting("Allow a tie"),
    "shuffle": Setting("Shuffle them"),
    "required": Setting("Required"),
    "when": Setting("Ask only after certain answers", control=controls.When),
}
FURTHER = {
    "help": Setting("A line of help", "Here and in the question, {{column}} stands for that field"),
    "heading": Setting("Start a section", "Its title stands above the question"),
    "key": Setting("Its column in exports", "Made from the question, if empty"),
    "reference": Setting("Known answer", "For gold items and the report. Never shown", controls.Column),
    "discard": Setting("An answer that discards the item", control=controls.Answer),
    "tolerance": Setting("Tolerance", "How far from a known answer is still right"),
    "min_f1": Setting("F1 that counts as right", "Against a known answer, from 0 to 1. 0.7 if empty"),
    "follow_up_prompt": Setting("Name of the choice for each span", "Such as Severity"),
    "two_way": Setting("Relations without a direction", "One to a line"),
    "snap": Setting("Spans start and end at"),
    "overlap": Setting("Spans may overlap"),
    "rows": Setting("Height of the box, in lines"),
    "language": Setting("Language of the code", "Such as python"),
    "alt": Setting("Descriptions", "For screen readers: a column for each image or clip", controls.Columns),
    "ends": Setting("Words for the slider's ends", "Two lines: the low end, and the high one"),
    "grades": Setting("Grades of preference", "One to a line, such as Slightly better and Much better"),
    "options_from": Setting(
        "Options from the item",
        "Columns that each hold an option, or one that holds a list",
        controls.Columns,
    ),
    "show": Setting("Fields right above it"),
}
NOT_SHOWN = {"longest_list", "names", "tie_help", "ignore_reference"}
# A survey has no item.
ABOUT_THE_ITEM = (controls.Column, controls.Columns, controls.Fields, controls.Answer)
ABOUT_FIELDS = {"as", "language"}
BY_TYPES: dict[frozenset[type], type[Control]] = {
    frozenset({inspect.StrType}): Control,
    frozenset({inspect.IntType}): controls.Number,
    frozenset({inspect.FloatType}): controls.Number,
    frozenset({inspect.BoolType}): controls.Tick,
    frozenset({inspect.BoolType, inspect.StrType}): controls.WordedTick,
    frozenset({inspect.LiteralType}): controls.Menu,
}
SHOW = controls.Fields("show", "Fields")


def controls_of(type_: str, in_survey: bool = False) -> dict[str, Control]:
    """By setting, the controls of a type of question. A setting that has none is kept as it is."""
    return {
        control.name: control
        for control in _derived(TYPES[type_])
        if not (in_survey and (isinstance(control, ABOUT_THE_ITEM) or control.name in ABOUT_FIELDS))
    }


def types_for(in_survey: bool) -> dict[str, str]:
    """By name, the title of each type that can be asked there."""
    return {name: kind.TITLE for name, kind in TYPES.items() if kind.IN_SURVEYS or not in_survey}


@cache
def _derived(struct: type) -> list[Control]:
    described = inspect.type_info(struct)
    assert isinstance(described, inspect.StructType)
    found = []
    for field in described.fields:
        name = field.encode_name
        setting = (BASIC | FURTHER).get(name, Setting(name.replace("_", " ").capitalize()))
        if name in NOT_SHOWN or not (kind := setting.control or _control_for(field.type)):
            continue
        default = None if field.default is msgspec.NODEFAULT else field.default
        values = [value for each in _alternatives(field.type) for value in getattr(each, "values", ())]
        choices = tuple((value, FORMATS.get(value, str(value).capitalize())) for value in values)
        found.append(kind(name, setting.label, setting.hint, default, name not in FURTHER, choices))
    places = {name: place for place, name in enumerate(BASIC | FURTHER)}
    return sorted(found, key=lambda control: places.get(control.name, places["required"] - 0.5))


def _control_for(described: inspect.Type) -> type[Control] | None:
    if not isinstance(described, inspect.ListType):
        return BY_TYPES.get(frozenset(map(type, _alternatives(described))))
    if isinstance(entry := described.item_type, inspect.StructType):
        return {Option: controls.Options, Shown: controls.Fields}.get(entry.cls)
    return controls.Lines if isinstance(entry, inspect.StrType) else None


def _alternatives(described: inspect.Type) -> list[inspect.Type]:
    """The types that a value can have, but for None."""
    every = described.types if isinstance(described, inspect.UnionType) else [described]
    return [each for each in every if not isinstance(each, inspect.NoneType)]
