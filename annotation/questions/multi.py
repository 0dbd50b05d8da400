"""Tick all that apply. The answer lists their values in the options' own order, and is empty for none."""

import random
from typing import Annotated, Any

from msgspec import Meta

from annotation.questions.base import BadAnswer, Question, Sent
from annotation.questions.listed import Listed
from annotation.questions.options import lettered, listed_by_letter
from annotation.questions.showing import Showing
from annotation.questions.spelling import unlisted
from annotation.validation import BadDesign

NONE = "none"


class Multi(Listed, kw_only=True):
    TITLE = "Tick all that apply"
    FIGURES = "sets"
    READ_AS = "multi"
    WORDS = {
        "tick_any": "Tick all that apply.",
        "tick_between": "Tick {least} to {most}.",
        "tick_exactly": "Tick {least}.",
        "tick_at_least": "Tick at least {least}.",
        "tick_at_most": "Tick up to {most}.",
        "none_of_these": "None of these",
        "none_and_more": "“{none}” cannot go with another answer.",
    }

    min: Annotated[int, Meta(ge=0)] = 0
    max: Annotated[int, Meta(ge=1)] | None = None
    none: bool | str = False

    def check(self) -> None:
        super().check()
        if self.min > (self.max or self.min) or (self.min > len(self.options) and not self.options_from):
            raise BadDesign("min", "it is more than can be ticked")

    def takes_answers_of(self, earlier: Question) -> bool:
        """No option may have been added either, since earlier votes would count as not ticking it."""
        return super().takes_answers_of(earlier) and self.labels().keys() == earlier.labels().keys()

    def is_categorical(self) -> bool:
        return False

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        context, rule = super().context(item, sent), self._rule(item)
        boxes = [(ending, offer, bool(sent(ending))) for ending, offer in self._boxes(item).items()]
        return context | {
            "boxes": boxes,
            "none": self.none and self._none(item),
            "none_ticked": sent("_none"),
            "least": self._least(item),
            "rule": item.words.say(rule.words, **rule.values),
        }

    def read(self, item: Showing, sent: Sent) -> Any:
        boxes = self._boxes(item)
        if any(sent(ending) not in ("", offer.sent) for ending, offer in boxes.items()):
            raise BadAnswer("not_a_choice")
        ticked = [offer.value for ending, offer in boxes.items() if sent(ending)]
        if self.none and sent("_none"):
            if ticked:
                raise BadAnswer("none_and_more", none=self._none(item))
            return []
        if not ticked:
            # Without a box for none, an optional question has no other way to say that nothing applies.
            return None if self.required or self.none else []
        if not self._least(item) <= len(ticked) <= (self.max or len(ticked)):
            raise self._rule(item)
        return self._in_order(ticked)

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        ticked = {ending: offer.sent for ending, offer in self._boxes(item).items() if offer.value in answer}
        return ticked or {"_none": NONE}

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        if self.none and NONE in values and NONE not in self.labels():
            wording = self.none if isinstance(self.none, str) else self.WORDS["none_of_these"]
            return super().condition([value for value in values if value != NONE]) | {wording: [NONE]}
        return super().condition(values)

    def meets(self, answer: Any, values: list[str]) -> bool:
        if answer == []:
            return NONE in values and NONE not in self.labels()
        return any(value in values for value in answer or [])

    def parse(self, given: Any, item: Showing) -> Any:
        return self.joined([self.option(label, item) for label in self.labels_in(given, item)], item)

    def labels_in(self, given: Any, item: Showing) -> list[str]:
        says_none = {NONE, self._none(item).casefold()}
        if (label := unlisted(given)).casefold() in says_none and not self.is_option(label, item):
            return []
        return self.listed_in(given, item)

    def joined(self, values: list[Any], item: Showing) -> Any:
        return self._in_order(values)

    def in_words(self, answer: Any, item: Showing) -> str:
        return ", ".join(offer.text for offer in self.offers(item) if offer.value in answer) or self._none(
            item
        )

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        values = [offer.value for offer in self.offers(item)]
        return (self._in_order(draw.sample(values, self._least(item) or 1)), {}) if values else None

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        if not self.options_from:
            return {"": answer}
        texts = self.labels() | self.from_item(item)
        return {"": answer, "_text": answer and [texts[value] for value in answer]}

    def describe(self, item: Showing) -> str:
        rule, none = self._rule(item), ", or with NONE if none applies" if self._takes_none() else ""
        return (
            f"{lettered(self.offers(item))}\n\n{item.words.say(rule.words, **rule.values)} "
            f"Reply with the letters of your choices, separated by commas{none}, and nothing else."
        )

    def read_reply(self, reply: str, item: Showing) -> Any:
        if self._takes_none() and reply.strip(" .*").casefold() == NONE:
            return []
        ticked = self._in_order(listed_by_letter(reply, self.offers(item)))
        if not (self._least(item) or 1) <= len(ticked) <= (self.max or len(ticked)):
            raise ValueError("as many options as the question allows")
        return ticked

    def _takes_none(self) -> bool:
        return bool(self.none) or not self.required

    def _boxes(self, item: Showing) -> dict[str, Any]:
        """Each option has a field of its own, since crowds join repeated fields in their own ways."""
        offers = self.offers(item)
        numbers = {offer.sent: n for n, offer in enumerate(sorted(offers, key=lambda offer: offer.sent), 1)}
        return {f"_{numbers[offer.sent]}": offer for offer in offers}

    def _least(self, item: Showing) -> int:
        return min(self.min, len(self.offers(item))) if self.min else 0

    def _rule(self, item: Showing) -> BadAnswer:
        least, most = self._least(item), self.max
        if least > 1 and most:
            return BadAnswer("tick_exactly" if least == most else "tick_between", least=least, most=most)
        words = "tick_at_least" if least > 1 else "tick_at_most" if most else "tick_any"
        return BadAnswer(words, least=least, most=most)

    def _none(self, item: Showing) -> str:
        return self.none if self.none and isinstance(self.none, str) else item.words["none_of_these"]

    def _in_order(self, values: list[str]) -> list[str]:
        return [value for value in self.labels() if value in values]
