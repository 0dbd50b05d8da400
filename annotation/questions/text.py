"""Write a text, or edit one. Its trace says whether it was typed."""

import random
import re
from typing import Annotated, Any

from msgspec import Meta

from annotation.questions.base import BadAnswer, Question, Sent
from annotation.questions.showing import Showing
from annotation.validation import BadDesign
from tabular.table import column_name

USUAL_LENGTH, MAX_LENGTH = 5000, 100_000
TYPED, PASTED, UNSEEN = "typed", "pasted", "unseen"
# So many characters may come by other means, as a name or a corrected word does.
UNTYPED_ALLOWED = 20


class Text(Question, kw_only=True):
    TITLE = "Write a text"
    TRACE = "entry"
    WORDS = {
        "pasting_noted": "Please use your own words: pasting is noted.",
        "at_least_characters": "At least {n} characters.",
        "at_most_characters": "At most {n} characters.",
    }

    min_length: Annotated[int, Meta(ge=0, le=MAX_LENGTH)] = 0
    max_length: Annotated[int, Meta(ge=1, le=MAX_LENGTH)] | None = None
    rows: Annotated[int, Meta(ge=1, le=50)] = 3
    prefill: str = ""

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        prefill = settings.get("prefill")
        return settings | {"prefill": column_name(prefill)} if isinstance(prefill, str) else settings

    def check(self) -> None:
        if self.min_length > (self.max_length or USUAL_LENGTH):
            raise BadDesign("min_length", "it is more than the longest text allowed")

    def columns(self) -> list[str]:
        return [*super().columns(), *([self.prefill] if self.prefill else [])]

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        limits = (("at_least_characters", self.min_length), ("at_most_characters", self.max_length))
        return {
            # A text that the worker has emptied stays empty.
            "value": sent("") if sent("") or sent("_keys") else self._prefill(item),
            "keys": sent("_keys") or "-",
            "most": self._most(item),
            "limits": " ".join(item.words.say(words, n=f"{n:,}") for words, n in limits if n),
        }

    def read(self, item: Showing, sent: Sent) -> Any:
        if not (text := _tidy(sent(""))):
            return None
        if len(text.strip()) < self.min_length:
            raise BadAnswer("at_least_characters", n=f"{self.min_length:,}")
        if len(text) > self._most(item):
            raise BadAnswer("at_most_characters", n=f"{self._most(item):,}")
        return text

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        return {"": answer, "_keys": f"0,0,{len(answer)}"}

    def left_blank(self) -> dict[str, str]:
        return {"_keys": "0,0,0"}

    def has_trace(self) -> bool:
        return True

    def trace(self, item: Showing, sent: Sent, order: list[str]) -> str:
        """The page's script counts the characters typed, those pasted, and those that were there before."""
        text = _tidy(sent(""))
        if not (counts := re.fullmatch(r"(\d{1,9}),(\d{1,9}),(\d{1,9})", sent("_keys"), re.ASCII)):
            return TYPED if text == _tidy(self._prefill(item)) else UNSEEN
        typed, pasted, before = map(int, counts.groups())
        return PASTED if max(pasted, len(text) - before - typed) > UNTYPED_ALLOWED else TYPED

    def trace_after_edit(self, before: str, now: str) -> str:
        """Retyping a word does not make a pasted text one's own."""
        return before if before in (PASTED, UNSEEN) and now != PASTED else now

    def parse(self, given: Any, item: Showing) -> Any:
        if not (text := _tidy(str(given))):
            raise ValueError("a text")
        return text

    def is_right(self, answer: Any, reference: Any) -> bool:
        return re.findall(r"\w+", answer.casefold()) == re.findall(r"\w+", reference.casefold())

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        number = str(draw.randint(100, 999))
        return (number, {}) if self.min_length <= len(number) <= self._most(item) else None

    def describe(self, item: Showing) -> str:
        start = f"The text to edit:\n{self._prefill(item)}\n\n" if self._prefill(item) else ""
        return f"{start}Reply with your text, and nothing else."

    def _prefill(self, item: Showing) -> str:
        return item.mask(item.fields.get(self.prefill, ""))

    def _most(self, item: Showing) -> int:
        return self.max_length or USUAL_LENGTH + len(self._prefill(item))


def _tidy(text: str) -> str:
    """With plain line ends, and no blank start or end. The first line keeps its indentation."""
    return re.sub(r"\r\n?", "\n", text.replace("\0", "")).rstrip().lstrip("\n")
