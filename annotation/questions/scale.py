"""Rate on an ordered scale. The answer is the point's number, as the researcher typed it."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Annotated, Any

from msgspec import Meta

from annotation.questions.number import plain_number
from annotation.questions.options import Offer, Option, WithOptions, as_text, check_options, spell_options
from annotation.questions.showing import Showing
from annotation.questions.systems import Judging
from annotation.validation import BadDesign
from tabular.labels import as_number

NUMBER = r"[-+−]?\d+(?:\.\d+)?"
# "0 - not at all", "1: poor", "5 (best)", "25%" and "3+" start with their points. "10-20 years" does not.
NUMBERED = re.compile(
    rf"(?P<number>{NUMBER})(?![\d,]|[-–—.:/]\d)(?:\s*[-–—:=.)]\s*(?P<name>[^\d\s].*)|\s+\((?P<aside>.+)\)|.*)",
    re.DOTALL,
)


class Scale(WithOptions, kw_only=True):
    TITLE = "Rate on a scale"
    FIGURES = "scales"
    READ_AS = "scale"

    options: Annotated[list[Option], Meta(min_length=2)]
    tolerance: Annotated[float, Meta(ge=0)] = 0

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(given := settings.get("options"), list):
            return settings
        tables = [option if isinstance(option, dict) else {"name": option} for option in given]
        names = [as_text(table.get("name", table.get("value"))) for table in tables]
        typed = [
            str(as_text(t["value"])) if "value" in t else str(n) for t, n in zip(tables, names, strict=True)
        ]
        points = _points(typed)
        options = [
            table if "value" in table or not isinstance(name, str) else table | point
            for table, name, point in zip(tables, names, points, strict=True)
        ]
        return spell_options(settings | {"options": options})

    def written(self) -> dict[str, Any]:
        settings = super().written()

        def brief(option: Option, table: dict[str, str]) -> Any:
            short = option.value if option.name == option.value else f"{option.value} - {option.name}"
            if self.spelled_out({"options": [short]})["options"] != [table]:
                return table
            return int(short) if re.fullmatch(r"0|-?[1-9]\d{0,9}", short) else short

        return settings | {"options": list(map(brief, self.options, settings["options"]))}

    def check(self) -> None:
        check_options(self.options)
        points = [float(o.value) for o in self.options if re.fullmatch(r"-?\d+(\.\d+)?", o.value)]
        if len(points) < len(self.options) or not _is_monotone(points):
            raise BadDesign("options", "the points of a scale are numbers, in rising or falling order")

    def grid(self) -> object:
        return tuple(self.options)

    def offers(self, item: Showing) -> list[Offer]:
        return [
            Offer(o.value, o.value, o.value, o.help if o.name == o.value else f"{o.name} {o.help}".strip())
            for o in self.options
        ]

    def labels(self) -> dict[str, str]:
        return {option.value: option.name for option in self.options}

    def answer_space(self) -> object:
        """The order of the points is part of what they mean."""
        return list(self.labels())

    def judging(self, outputs: Collection[str]) -> Judging:
        return Judging("ratings")

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        return [*super().spellings(item), *((f"{o.value} - {o.name}", o.value) for o in self.options)]

    def parse_known(self, label: str, item: Showing) -> Any:
        """A score, such as a mean or a regression's, may lie between two points, or within half a step of an end."""
        number, points = as_number(label), [float(option.value) for option in self.options]
        half_step = min(abs(a - b) for a, b in pairwise(points)) / 2
        is_near = number and min(points) - half_step < float(number) < max(points) + half_step
        if number and is_near and float(number) not in points:
            return number
        return super().parse_known(label, item)

    def is_right(self, answer: Any, reference: Any) -> bool:
        return abs(float(answer) - float(reference)) <= self.tolerance + 1e-9

    def can_be_met(self, reference: Any, item: Showing) -> bool:
        return reference in self.labels()

    def in_words(self, answer: Any, item: Showing) -> str:
        name = self.labels()[answer]
        return name if name.startswith(answer) else f"{answer} – {name}"

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        return {"": answer and plain_number(float(answer))}


def _points(names: list[str]) -> list[dict[str, str]]:
    """The value and the name of each point: the numbers that they start with, or else their places."""
    found = [NUMBERED.fullmatch(name.strip()) for name in names]
    numbers = [each["number"].replace("−", "-").lstrip("+") if each else "" for each in found]
    are_typed = all(numbers) and _is_monotone(list(map(float, numbers)))
    points = []
    for place, (name, each, number) in enumerate(zip(names, found, numbers, strict=True), 1):
        own_name = each and (each["name"] or each["aside"])
        if are_typed or number == str(place):
            points.append(
                {"value": number, "name": own_name or (number if each and each[1] == name else name)}
            )
        elif each and (own_name or each[1] == name.strip() or (place, number) == (1, "0")):
            raise BadDesign(
                "options", "give every point its number, in rising or falling order, or give none"
            )
        else:
            points.append({"value": str(place), "name": name})
    return points


def _is_monotone(points: list[float]) -> bool:
    return len(set(points)) == len(points) and points in (sorted(points), sorted(points, reverse=True))
