"""Give a number, typed or on a slider."""

import math
import random
import re
from collections.abc import Collection
from typing import Annotated, Any

from msgspec import Meta

from annotation.questions.base import BadAnswer, Question, Sent
from annotation.questions.showing import Showing
from annotation.questions.spelling import unlisted
from annotation.questions.systems import Judging
from annotation.validation import BadDesign
from tabular.labels import as_number

LARGEST = 1e15
Bound = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]


class Number(Question, kw_only=True):
    TITLE = "Give a number"
    FIGURES = "numbers"
    READ_AS = "number"
    WORDS = {
        "not_a_number": "Please give a number, such as 12 or 3.5.",
        "too_small": "The least that it can be is {n}.",
        "too_large": "The most that it can be is {n}.",
        "off_step": "It goes in steps of {n}.",
    }

    min: Bound | None = None
    max: Bound | None = None
    step: Annotated[float, Meta(ge=1e-9, le=LARGEST)] | None = None
    unit: str = ""
    slider: bool = False
    ends: list[str] = []
    tolerance: Annotated[float, Meta(ge=0)] = 0

    def written(self) -> dict[str, Any]:
        return {key: plain_number(v) if isinstance(v, float) else v for key, v in super().written().items()}

    def check(self) -> None:
        if self.min is not None and self.max is not None:
            if self.min >= self.max:
                raise BadDesign("max", "it must be above the least number")
        elif self.slider:
            raise BadDesign(
                "min" if self.min is None else "max", "a slider needs its least and its greatest number"
            )
        if len(self.ends) not in (0, 2):
            raise BadDesign("ends", "give two: one for each end")

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        bounds = {"min": self.min, "max": self.max, "step": self.step}
        written = {name: "" if bound is None else f"{bound:.15g}" for name, bound in bounds.items()}
        # Without a step, a slider has about a hundred stops.
        span = (self.max or 0) - (self.min or 0)
        notch = self.step or (10 ** math.floor(math.log10(span / 50)) if span > 0 else 1)
        return {"value": sent(""), "notch": f"{notch:.15g}", **written}

    def answer_space(self) -> object:
        return self.min, self.max, self.unit

    def read(self, item: Showing, sent: Sent) -> Any:
        return self._checked(text) if (text := sent("").strip()) else None

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        return {"": str(answer)}

    def parse(self, given: Any, item: Showing) -> Any:
        try:
            return self._checked(as_number(text := unlisted(given)) or text, on_step=False)
        except BadAnswer:
            raise ValueError(self._wanted()) from None

    def judging(self, outputs: Collection[str]) -> Judging:
        return Judging("ratings")

    def is_right(self, answer: Any, reference: Any) -> bool:
        return bool(abs(answer - reference) <= self.tolerance + 1e-9)

    def can_be_met(self, reference: Any, item: Showing) -> bool:
        off_step = math.remainder(reference - (self.min or 0), self.step) if self.step else 0
        return abs(off_step) <= self.tolerance + 1e-9

    def in_words(self, answer: Any, item: Showing) -> str:
        return f"{answer} {self.unit}".strip()

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        bounds = [bound for bound in (self.min, None if self.step else self.max) if bound is not None]
        if not bounds and self.max is not None:
            return None
        return plain_number(draw.choice(bounds) if bounds else (self.step or 1) * draw.randint(2, 9)), {}

    def describe(self, item: Showing) -> str:
        ends = f" The least means “{self.ends[0]}”, and the greatest “{self.ends[1]}”." if self.ends else ""
        unit = f" ({self.unit})" if self.unit else ""
        return f"Reply with {self._wanted()}{unit}, and nothing else.{ends}"

    def read_reply(self, reply: str, item: Showing) -> Any:
        return self.parse(reply.strip(" *`\n").rstrip(".").removesuffix(self.unit), item)

    def _checked(self, text: str, on_step: bool = True) -> int | float:
        if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text[:100], re.ASCII) or text[100:]:
            raise BadAnswer("not_a_number")
        number = float(text)
        if number < (least := -LARGEST if self.min is None else self.min):
            raise BadAnswer("too_small", n=plain_number(least))
        if number > (most := LARGEST if self.max is None else self.max):
            raise BadAnswer("too_large", n=plain_number(most))
        steps = (number - (self.min or 0)) / self.step if self.step and on_step else 0
        if abs(steps - round(steps)) > 1e-6:
            raise BadAnswer("off_step", n=plain_number(self.step or 0))
        return plain_number(number)

    def _wanted(self) -> str:
        bounds = (("from", self.min), ("up to", self.max))
        return " ".join(["a number", *(f"{word} {plain_number(n)}" for word, n in bounds if n is not None)])


def plain_number(number: float) -> int | float:
    """3.0 as 3."""
    return int(number) if float(number).is_integer() else number
