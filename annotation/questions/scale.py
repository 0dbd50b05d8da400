"""Rate on an ordered scale. The answer is the point's number, as the researcher typed it."""

import re
from typing import Annotated, Any

from msgspec import Meta

from annotation.questions.number import plain_number
from annotation.questions.options import Offer, Option, WithOptions, as_text, check_options, spell_options
from annotation.questions.showing import Showing
from annotation.validation import BadDesign

NUMBER = r"[-+−]?\d+(?:\.\d+)?"
# "0 - not at all", "1: poor", "5 (best)" and "2 stars" start with their points. "10-20 years" does not.
NUMBERED = re.compile(rf"({NUMBER})(?:\s*[-–—:=.)](?!\s*\d)\s*(.+)|\s+\((.+)\)|\s+[^\W\d].*)?", re.DOTALL)


class Scale(WithOptions, kw_only=True):
    TITLE = "Rate on a scale"
    FIGURES = "scales"

    options: Annotated[list[Option], Meta(min_length=2)]
    tolerance: Annotated[float, Meta(ge=0)] = 0

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(given := settings.get("options"), list):
            return settings
        tables = [option if isinstance(option, dict) else {"name": option} for option in given]
        names = [as_text(table.get("name", table.get("value"))) for table in tables]
        numbered = [NUMBERED.fullmatch(name.strip()) if isinstance(name, str) else None for name in names]
        all_numbered = all(found or "value" in table for found, table in zip(numbered, tables, strict=True))
        options = []
        for place, (table, name, found) in enumerate(zip(tables, names, numbered, strict=True), 1):
            if "value" in table or not isinstance(name, str):
                options.append(table)
            elif found and (all_numbered or found[1] == str(place) or found[1] == name):
                value = found[1].replace("−", "-").lstrip("+")
                options.append(table | {"value": value, "name": found[2] or found[3] or name})
            elif found and (found[2] or found[3]):
                raise BadDesign("options", "give every point its number, or none")
            else:
                options.append(table | {"value": str(place)})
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
        if len(set(points)) < len(self.options) or points not in (sorted(points), sorted(points)[::-1]):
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

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        return [*super().spellings(item), *((f"{o.value} - {o.name}", o.value) for o in self.options)]

    def is_right(self, answer: Any, reference: Any) -> bool:
        return abs(float(answer) - float(reference)) <= self.tolerance + 1e-9

    def in_words(self, answer: Any, item: Showing) -> str:
        return self.labels()[answer]

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        return {"": answer and plain_number(float(answer))}
