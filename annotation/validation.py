"""Checks a study's settings against their types, and says what is wrong in plain words."""

import re
from typing import Any, TypeVar

import msgspec

from errors import UserError

Settings = TypeVar("Settings")

TYPE_NAMES = {
    "str": "text, in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}
BOUNDS = {">=": "at least", "<=": "at most", ">": "above", "<": "below"}
# By setting, what its pattern or its few values ask for.
SHAPES = {
    "key": "use up to 60 letters, digits and underscores, starting with a letter",
    "id_parameter": "use up to 50 letters, digits, hyphens and underscores",
    "completion_url": "give an address that starts with http:// or https://",
    "currency": "give three capital letters, such as USD",
    "country": "give two capital letters, such as US",
    "language": "give a code such as de or pt-BR",
    "as": "choose text, markdown, code or chat",
    "snap": "choose words or characters",
    "layout": "choose wide or narrow",
    "method": "choose majority, dawid_skene or best",
    "role": "choose gold, attention, practice or quiz",
}


class BadDesign(UserError):
    """`field` is a setting's path, such as `questions[1].options`."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(
            f"The setting {field} is not valid: {problem}."
            if field
            else f"{problem[0].upper()}{problem[1:]}."
        )
        self.field, self.problem = field, problem

    def within(self, path: str) -> "BadDesign":
        """The same fault, named from further out."""
        return BadDesign(f"{path}.{self.field}".rstrip("."), self.problem)


def convert(settings: Any, kind: type[Settings]) -> Settings:
    """Make a struct of plain settings, or raise BadDesign."""
    try:
        return msgspec.convert(settings, kind)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).replace("`", "").partition(" - at $")
        field = field.lstrip(".").replace("[...]", "")
        if found := re.fullmatch(r"Object (contains unknown|missing required) field (.*)", problem):
            reason = "there is no such setting" if found[1] == "contains unknown" else "it is missing"
            raise BadDesign(f"{field}.{found[2]}".lstrip("."), reason) from None
        raise BadDesign(field, _in_plain_words(problem, field.rpartition(".")[2])) from None


def _in_plain_words(problem: str, setting: str) -> str:
    if found := re.fullmatch(r"Expected (.+), got \w+", problem):
        names = [TYPE_NAMES[name] for name in found[1].split(" | ") if name in TYPE_NAMES]
        return f"it must be {' or '.join(names)}"
    if found := re.fullmatch(r"Expected (\w+)( of length)? ([<>]=?) (\S+)", problem):
        kind, is_length, sign, bound = found.groups()
        if not is_length:
            return f"it must be {BOUNDS[sign]} {float(bound):,.15g}"
        if (sign, bound) == (">=", "1"):
            return "it must not be empty"
        return f"it must have {BOUNDS[sign]} {int(bound):,} {'characters' if kind == 'str' else 'entries'}"
    return SHAPES.get(setting, "it has the wrong form")
