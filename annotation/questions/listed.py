"""Options that the researcher lists, or that come from the item's columns."""

import json
import random
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import msgspec

from annotation.datasets.columns import Columns
from annotation.questions.base import Question
from annotation.questions.options import (
    MAX_OPTIONS,
    Offer,
    Option,
    WithOptions,
    check_options,
    spell_options,
    written_options,
)
from annotation.questions.showing import BY_TEXT, Showing
from annotation.questions.spelling import as_columns
from annotation.validation import BadDesign


class Listed(WithOptions, kw_only=True):
    options: list[Option] = []
    # Columns that each hold an option, or one that holds a list of them.
    options_from: list[str] = []
    shuffle: bool = False
    # The length of the longest such list in the dataset.
    longest_list: int = 0

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return as_columns(spell_options(settings), "options_from")

    def written(self) -> dict[str, Any]:
        return {
            key: value for key, value in written_options(super().written()).items() if key != "longest_list"
        }

    def check(self) -> None:
        check_options(self.options)
        if not self.options_from and len(self.options) < (2 if self.is_categorical() else 1):
            raise BadDesign("options", "give at least two, or take them from the item's columns")
        if len(set(self.options_from)) < len(self.options_from):
            raise BadDesign("options_from", "a column stands there twice")
        if len(self.labels()) < len(self.options) + len(self._names_from_item()):
            raise BadDesign("options", "one has the same value as an option from the item")

    def fitted(self, columns: Columns, items: Iterable[Showing]) -> Self:
        if len(self.options_from) != 1:
            return msgspec.structs.replace(self, longest_list=0)
        longest = 0
        for item in items:
            try:
                longest = max(longest, len(self._list_in(item)))
            except ValueError:
                raise BadDesign(
                    "options_from",
                    f'a single column must hold a list such as ["a", "b"], and in item {item.key} it does not',
                ) from None
        if longest > MAX_OPTIONS:
            raise BadDesign("options_from", f"a list takes up to {MAX_OPTIONS:,} options")
        fitted = msgspec.structs.replace(self, longest_list=longest)
        fitted.check()
        return fitted

    def columns(self) -> list[str]:
        return [*super().columns(), *self.options_from]

    def is_about(self, item: Showing) -> bool:
        return super().is_about(item) and bool(self.options or self.from_item(item))

    def from_item(self, item: Showing) -> dict[str, str]:
        """The item's own options, by their column or by their number in its list."""
        texts = item.texts(self.options_from)
        if len(texts) == 1:
            texts = dict(zip(self._names_from_item(), self._list_in(item), strict=False))
        return {name: text for name, text in texts.items() if text.strip()}

    def shuffles(self) -> bool:
        return self.shuffle

    def shuffled(self, item: Showing) -> dict[str, str]:
        if not self.shuffle:
            return {}
        return self.from_item(item) if self.options_from else {o.value: o.name for o in self.options}

    def offers(self, item: Showing) -> list[Offer]:
        offers = {o.value: Offer(o.value, o.value, o.name, o.help) for o in self.options}
        shuffled = self.shuffled(item)
        slots = item.places(shuffled) if shuffled else {}
        if self.options_from:
            # The sign keeps a place apart from a fixed option that is a number.
            own = {
                name: Offer(name, f"#{slots.get(name, place)}", item.mask(text), is_field=True)
                for place, (name, text) in enumerate(self.from_item(item).items(), 1)
            }
            offers = own | offers
        drawn = [offers.pop(name)._replace(slot=slots[name]) for name in item.order(shuffled)]
        return [*drawn, *offers.values()]

    def labels(self) -> dict[str, str]:
        return {name: name for name in self._names_from_item()} | {o.value: o.name for o in self.options}

    def takes_answers_of(self, earlier: Question) -> bool:
        """Options may have been added, since every earlier answer is then still one that can be given."""
        return (
            type(earlier) is type(self)
            and earlier.options_from == self.options_from
            and set(earlier.labels()) <= set(self.labels())
            and self.keeps_names_of(earlier)
        )

    def answer_space(self) -> object:
        return super().answer_space(), self.options_from

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        if not self.options or set(values) & set(self._names_from_item()):
            return Question.condition(self, values)
        return super().condition(values)

    def recodes(self) -> bool:
        return self.shuffle and bool(self.options_from)

    def recoding(self, item: Showing) -> dict[str, str]:
        """The right option often has a column of its own, which would look like a common label."""
        texts = self.from_item(item)
        return dict(zip(replace(item, draw=BY_TEXT + item.key).order(texts), texts, strict=True))

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        # A number in a file is refused for a list, since some count from 0 and some from 1.
        own = [(text, name) for name, text in self.from_item(item).items()]
        numbers = set(self._names_from_item()) if self.longest_list else set()
        return [*own, *(pair for pair in super().spellings(item) if pair[0] not in numbers)]

    def option(self, given: Any, item: Showing) -> str:
        try:
            return super().option(given, item)
        except ValueError:
            if self.options_from and str(given).strip().isdecimal():
                raise ValueError("the option's text, since a number may count from 0 or from 1") from None
            raise

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        return super().attention(item, draw) if self.is_about(item) else None

    def _names_from_item(self) -> list[str]:
        if len(self.options_from) == 1:
            return [str(number) for number in range(1, self.longest_list + 1)]
        return self.options_from

    def _list_in(self, item: Showing) -> list[str]:
        try:
            entries = json.loads(
                item.fields.get(self.options_from[0]) or "[]", parse_int=str, parse_float=str
            )
        except RecursionError:
            raise ValueError from None
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise ValueError
        return entries
