"""One question as the builder holds it between requests."""

import re
import secrets
from collections.abc import Collection
from typing import Any, Self

import msgspec

from annotation.questions import TYPES
from annotation.questions.base import FIELD_IN_PROMPT, Question
from annotation.questions.checking import RESERVED_KEYS
from annotation.questions.known import impossible_matches
from annotation.validation import BadDesign, convert
from console.builder.controls import Control, Values
from console.builder.deriving import controls_of

FILLERS = re.compile(
    "a|an|and|any|are|be|best|did|do|does|for|has|have|how|in|is|it|its|many|much|of|on|one|or|overall|please|so"
    "|that|the|them|there|these|they|this|to|was|well|were|what|which|with|would|you|your"
)
WORDS_IN_A_KEY = 3
# A setting that is not shown, and the one whose change would make it untrue.
DESCRIBES = {"names": "fields", "match": "reference", "ignore_reference": "reference"}


class Card(msgspec.Struct, omit_defaults=True):
    """An open card is a set of controls. A folded one travels whole, in one hidden field."""

    # What conditions call it, since its key may change. A stored question's is its key.
    id: str
    type: str
    in_survey: bool = False
    is_open: bool = False
    values: Values = {}
    # The settings that have no control.
    kept: dict[str, Any] = {}

    @classmethod
    def of(cls, question: Question, in_survey: bool) -> Self:
        settings = msgspec.json.decode(msgspec.json.encode(question))
        card = cls(question.key, settings.pop("type"), in_survey)
        for name, control in card.controls.items():
            card.values |= control.write(settings.get(name, control.default))
        card.kept = {name: value for name, value in settings.items() if name not in card.controls}
        card.kept |= {other: settings.get(other) for name, other in DESCRIBES.items() if name in settings}
        return card

    @classmethod
    def blank(cls, type_: str, in_survey: bool) -> Self:
        card = cls(new_id(), type_, in_survey)
        for control in card.controls.values():
            card.values |= control.write(control.default)
        if "options" in card.controls:
            card.values["options-name"] = ["", ""]
        return card

    @property
    def controls(self) -> dict[str, Control]:
        return controls_of(self.type, self.in_survey)

    def text(self, setting: str) -> str:
        return self.controls[setting].text(self.values).strip()

    def retyped(self, type_: str) -> Self:
        """As another type of question, with the settings that the two have in common."""
        card = self.blank(type_, self.in_survey)
        shared = {name for name, control in card.controls.items() if self.controls.get(name) == control}
        card.values |= {
            name: typed for name, typed in self.values.items() if name.partition("-")[0] in shared
        }
        card.kept = {name: value for name, value in self.kept.items() if name in Question.__struct_fields__}
        card.id, card.is_open = self.id, self.is_open
        return card

    def settings(self) -> dict[str, Any]:
        """As a study file would give it, but for an empty key, and ids in place of keys in `when`."""
        settings = self._settings()
        # A match has no control here, so one to an option that has gone must go with it.
        if "match" in settings and (question := self.question()):
            gone = impossible_matches(question)
            settings["match"] = {
                label: option for label, option in question.match.items() if label not in gone
            }
        return settings

    def _settings(self) -> dict[str, Any]:
        read = {name: control.read(self.values) for name, control in self.controls.items()}
        untrue = {name for name, other in DESCRIBES.items() if self.kept.get(other) != read.get(other)}
        kept = {name: value for name, value in self.kept.items() if name not in untrue}
        return {name: value for name, value in (kept | read).items() if value is not None} | {
            "type": self.type
        }

    def question(self) -> Question | None:
        """Enough of it to tell what its answers are. None while its settings cannot be read."""
        kind = TYPES[self.type]
        try:
            return convert(kind.spelled_out(self._settings() | {"key": "any", "prompt": "Any"}), kind)
        except BadDesign:
            return None


def new_id() -> str:
    """It starts with a digit, as no key does."""
    return f"0{secrets.token_hex(4)}"


def key_from(prompt: str, taken: Collection[str]) -> str:
    """A free key: "How clear is the summary?" gives `clear_summary`. `taken` is in lower case."""
    words = re.findall(r"[^\W\d_]\w*", re.sub(r"['’]\w*", "", FIELD_IN_PROMPT.sub("", prompt)).casefold())
    telling = [word for word in words if not FILLERS.fullmatch(word)] or words or ["question"]
    wanted = "_".join(telling[:WORDS_IN_A_KEY])[:50]
    candidates = [wanted, *(f"{wanted}_{number}" for number in range(2, len(taken) + 3))]
    return next(key for key in candidates if key not in taken and key not in RESERVED_KEYS)
