"""Put several fields or options in order. The answer lists their columns or values, the best first."""

import random
from collections.abc import Collection
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from annotation.fields.rendering import as_words
from annotation.media.kinds import MEDIA_FORMATS
from annotation.questions.base import BadAnswer, Question, Sent
from annotation.questions.options import (
    Offer,
    Option,
    WithOptions,
    check_options,
    lettered,
    listed_by_letter,
    spell_options,
    written_options,
)
from annotation.questions.panes import Format, Panes
from annotation.questions.showing import Showing
from annotation.questions.spelling import as_columns
from annotation.questions.systems import Judging
from annotation.validation import BadDesign

MAX_RANKED = 26


class Rank(WithOptions, kw_only=True):
    TITLE = "Put in order"
    FIGURES = "rankings"
    WORDS = {
        "rank_rule": "Put them in order: 1 is the top.",
        "rank_once": "Give each of them a different place.",
        "move_up": "Move up",
        "move_down": "Move down",
        "keep_order": "Keep this order",
        "put_at": "To show that you are reading, could you please give this one place {n}?",
    }

    fields: Annotated[list[str], Meta(max_length=MAX_RANKED)] = []
    options: Annotated[list[Option], Meta(max_length=MAX_RANKED)] = []
    format: Format = msgspec.field(default="text", name="as")
    language: str = ""
    alt: list[str] = []
    shuffle: bool = True

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return as_columns(spell_options(settings), "fields", "alt")

    def written(self) -> dict[str, Any]:
        return written_options(super().written())

    def check(self) -> None:
        check_options(self.options)
        if bool(self.fields) == bool(self.options):
            raise BadDesign("options", "give either the options to rank, or the item's columns")
        if len(self.labels()) < max(len(self.fields), 2):
            raise BadDesign("fields" if self.fields else "options", "give at least two, and each once")
        if self.fields and not self.shuffle:
            raise BadDesign("shuffle", "columns are always shuffled, as their order would give them away")

    def columns(self) -> list[str]:
        return [*super().columns(), *self.fields, *self.alt]

    def is_about(self, item: Showing) -> bool:
        return super().is_about(item) and len(self._texts(item)) > 1

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        """A place on the screen, such as "Image 2", names no column."""
        return list(self.labels().items()) if self.format in MEDIA_FORMATS else super().spellings(item)

    def is_categorical(self) -> bool:
        return False

    def shuffles(self) -> bool:
        return self.shuffle

    def shuffled(self, item: Showing) -> dict[str, str]:
        return self._texts(item) if self.shuffle else {}

    def panes(self) -> Panes | None:
        return Panes(tuple(self.fields), self.format, self.language, tuple(self.alt)) if self.fields else None

    def fits_in_choices(self) -> bool:
        return True

    def offers(self, item: Showing) -> list[Offer]:
        texts, helps = self._texts(item), {option.value: option.help for option in self.options}
        if not self.shuffle:
            return [
                Offer(value, str(n), text, helps[value]) for n, (value, text) in enumerate(texts.items(), 1)
            ]
        places = item.places(texts)
        if (panes := self.panes()) and self.format in MEDIA_FORMATS:
            texts = {column: panes.name_of(column, texts, item) for column in texts}
        elif self.fields:
            texts = {column: as_words(text, self.format, item.mask) for column, text in texts.items()}
        return [
            Offer(name, places[name], texts[name], helps.get(name, ""), bool(self.fields), places[name])
            for name in item.order(self._texts(item))
        ]

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        offers = self.offers(item)
        return {
            "rows": [(offer, sent(f"_{offer.sent}")) for offer in offers],
            "ranks": [str(rank) for rank in range(1, len(offers) + 1)],
        }

    def read(self, item: Showing, sent: Sent) -> Any:
        ranks = {offer.value: sent(f"_{offer.sent}") for offer in self.offers(item)}
        if not any(ranks.values()):
            return None
        if set(ranks.values()) != {str(rank) for rank in range(1, len(ranks) + 1)}:
            raise BadAnswer("rank_once")
        return sorted(ranks, key=lambda value: int(ranks[value]))

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        return {f"_{offer.sent}": str(answer.index(offer.value) + 1) for offer in self.offers(item)}

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        return Question.condition(self, values)

    def labels(self) -> dict[str, str]:
        return {column: column for column in self.fields} | {o.value: o.name for o in self.options}

    def judging(self, outputs: Collection[str]) -> Judging | None:
        return Judging("rankings", tuple(self.fields)) if self.fields else None

    def places(self, trace: str) -> list[str]:
        return [column for column in trace.split("|") if column in self.fields]

    def parse(self, given: Any, item: Showing) -> Any:
        return self.joined([self.option(label, item) for label in self.labels_in(given, item)], item)

    def labels_in(self, given: Any, item: Showing) -> list[str]:
        return self.listed_in(given, item)

    def in_words(self, answer: Any, item: Showing) -> str:
        texts = {offer.value: offer.text.strip() for offer in self.offers(item)}
        return " › ".join(
            texts[value] if len(texts[value]) <= 60 else texts[value][:60] + "…" for value in answer
        )

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        if self.options:
            return draw.sample(list(self.labels()), len(self.options)), {}
        if self.format == "chat":
            return None
        order = draw.sample(self.fields, len(self.fields))
        return order, {column: item.words.say("put_at", n=n) for n, column in enumerate(order, 1)}

    def describe(self, item: Showing) -> str:
        return (
            f"{lettered(self.offers(item))}\n\n"
            "Reply with all of the letters in order, the top one first, separated by commas, and nothing else."
        )

    def read_reply(self, reply: str, item: Showing) -> Any:
        return self.joined(listed_by_letter(reply, self.offers(item)), item)

    def _texts(self, item: Showing) -> dict[str, str]:
        if self.options:
            return {option.value: option.name for option in self.options}
        return {column: text for column, text in item.texts(self.fields).items() if text.strip()}

    def joined(self, values: list[Any], item: Showing) -> Any:
        if sorted(values) != sorted(self._texts(item)):
            raise ValueError(f"all of {', '.join(self._texts(item))}, each once")
        return values
