"""What the types that offer options share."""

import random
import re
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from annotation.questions.base import BadAnswer, Question, Sent
from annotation.questions.showing import Showing
from annotation.questions.spelling import as_list, find_spelling, unlisted
from annotation.validation import BadDesign
from tabular.table import column_name

MAX_OPTIONS = 1000
SEARCHED_FROM = 13


class Option(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    value: Annotated[str, Meta(min_length=1, max_length=200)]
    name: str
    help: str = ""


class Offer(NamedTuple):
    """An option as it stands on a page."""

    value: str
    # What the form calls it.
    sent: str
    text: str
    help: str = ""
    # Whether the text is the item's, and not the researcher's.
    is_field: bool = False
    # Its number among the things that a HIT's script shuffles, if it is one.
    slot: str = ""


class WithOptions(Question, kw_only=True):
    """A question whose answer is made of options. As it stands, the answer is one of them."""

    FIGURES = "categories"
    READ_AS = "choice"

    def offers(self, item: Showing) -> list[Offer]:
        """The options on this item, in the order on the screen."""
        raise NotImplementedError

    def offered(self, item: Showing) -> dict[str, str]:
        return {offer.value: offer.text for offer in self.offers(item)}

    def is_categorical(self) -> bool:
        return True

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        offers = self.offers(item)
        return {"offers": offers, "chosen": sent(""), "searched": len(offers) >= SEARCHED_FROM}

    def read(self, item: Showing, sent: Sent) -> Any:
        if not (given := sent("")):
            return None
        for offer in self.offers(item):
            if offer.sent == given:
                return offer.value
        raise BadAnswer("not_a_choice")

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        return {"": next(offer.sent for offer in self.offers(item) if offer.value == answer)}

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        labels = self.labels()
        if unknown := [value for value in values if value not in labels]:
            raise BadDesign("when", f"{self.key} has no option {unknown[0]!r}, only {', '.join(labels)}")
        sent: dict[str, list[str]] = {}
        for value in values:
            sent.setdefault(labels[value], []).append(value)
        return sent

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        """Each way that a file may name an option, and its value."""
        offers, names = self.offers(item), self.labels()
        return [
            *((offer.value, offer.value) for offer in offers),
            *((names[offer.value], offer.value) for offer in offers),
            *((offer.text, offer.value) for offer in offers),
        ]

    def parse(self, given: Any, item: Showing) -> Any:
        return self.option(self.labels_in(given, item)[0], item)

    def labels_in(self, given: Any, item: Showing) -> list[str]:
        """A list of one label is that label, unless an option is itself written so."""
        label = unlisted(given)
        return [label if label and label != given and not self.is_option(given, item) else str(given)]

    def parse_known(self, label: str, item: Showing) -> Any:
        return self.option(label, item)

    def is_option(self, given: Any, item: Showing) -> bool:
        try:
            self.option(given, item)
        except ValueError:
            return False
        return True

    def listed_in(self, given: Any, item: Showing) -> list[str]:
        """The labels in a list. A separator that is part of an option's name separates nothing."""
        if isinstance(given, list):
            return as_list(given)
        if self.is_option(given, item):
            return [str(given).strip()]
        if str(given).lstrip().startswith("[") or re.search("[|;]", str(given)):
            return as_list(given)
        parts, labels = str(given).split(","), []
        most = 1 + max((spelling.count(",") for spelling, _ in self.spellings(item)), default=0)
        while parts:
            sizes = range(min(most, len(parts)), 1, -1)
            size = next((n for n in sizes if self.is_option(",".join(parts[:n]), item)), 1)
            labels.append(",".join(parts[:size]))
            del parts[:size]
        return as_list(labels)

    def option(self, given: Any, item: Showing) -> str:
        """The value of the option that one label names, or ValueError."""
        name, spellings = str(given).strip(), self.spellings(item)
        if (
            self.has_own_texts()
            and len({value for spelling, value in spellings if spelling.strip() == name}) > 1
        ):
            raise ValueError(f"a name of just one option, and here several go by {name[:60]!r}")
        if self.has_own_texts() and column_name(name) in self.columns() and name not in dict(spellings):
            name = column_name(name)
        return find_spelling(name, spellings, self.labels())

    def in_words(self, answer: Any, item: Showing) -> str:
        return next((offer.text for offer in self.offers(item) if offer.value == answer), str(answer))

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        return draw.choice([offer.value for offer in self.offers(item)]), {}

    def describe(self, item: Showing) -> str:
        return f"{lettered(self.offers(item))}\n\nReply with the letter of your choice, and nothing else."

    def read_reply(self, reply: str, item: Showing) -> Any:
        return chosen_by_letter(reply, self.offers(item))


def spell_options(settings: dict[str, Any], setting: str = "options") -> dict[str, Any]:
    """The settings, with each option of this one as a table of value and name."""

    def spelled(option: Any) -> Any:
        table = option if isinstance(option, dict) else {"name": option}
        table = {key: as_text(value) for key, value in table.items()}
        name = table.get("name", table.get("value"))
        return {"value": name, "name": name} | table

    options = settings.get(setting)
    return settings | {setting: list(map(spelled, options))} if isinstance(options, list) else settings


def as_text(value: Any) -> Any:
    """A number or a truth value as the text of an option."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, int | float) else value


def written_options(settings: dict[str, Any], setting: str = "options") -> dict[str, Any]:
    """The settings, with just the name for each option that has no more."""
    brief = [
        o["name"] if o == {"value": o["name"], "name": o["name"]} else o for o in settings.get(setting, [])
    ]
    return settings | {setting: brief} if brief else settings


def check_options(options: list[Option], setting: str = "options") -> None:
    values = [option.value for option in options]
    if len(values) > MAX_OPTIONS:
        raise BadDesign(setting, f"a question takes up to {MAX_OPTIONS:,}")
    if len(set(values)) < len(values):
        raise BadDesign(setting, "two of them are the same")
    if any(value != " ".join(value.split()) for value in values):
        raise BadDesign(setting, "a value has a line break or stray spaces")


def letter(place: int) -> str:
    """A, B, ... Z, AA, BB. A scale's own numbers would be mistaken for the options' numbers."""
    return chr(65 + place % 26) * (1 + place // 26)


def lettered(offers: list[Offer]) -> str:
    return "\n".join(f"{letter(n)}. {offer.text} {offer.help}".strip() for n, offer in enumerate(offers))


def chosen_by_letter(reply: str, offers: list[Offer]) -> str:
    """The value that a reply names by its letter, its text, or both."""
    plain = _plain(reply)
    found = [
        offer.value
        for place, offer in enumerate(offers)
        if plain == _plain(offer.text) or re.match(rf"\(?{letter(place).lower()}(?:$|[.):\n])", plain)
    ]
    if len(found) != 1:
        raise ValueError("the letter of one option")
    return found[0]


def listed_by_letter(reply: str, offers: list[Offer]) -> list[str]:
    """The values that a reply names, in its order."""
    parts = re.split(r"\s*(?:[,;>\n]|\band\b)[\s,]*", _plain(reply))
    return [chosen_by_letter(part, offers) for part in parts if part]


def _plain(reply: str) -> str:
    plain = re.sub(r"[*_`\"]", "", reply).strip().casefold()
    return re.sub(r"^(?:the |my |final )*(?:answer|choice)(?: is)?:?\s*", "", plain).strip(" .")
