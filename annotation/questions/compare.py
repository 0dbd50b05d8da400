"""Choose between two fields, which each worker sees unnamed and in a random order.

The answer is A for the first column, B for the second, or a tie. Each stronger grade adds a plus.
"""

import hashlib
import random
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta

from annotation.datasets.columns import Columns
from annotation.fields.rendering import as_words
from annotation.media.kinds import MEDIA_FORMATS
from annotation.questions.base import Sent
from annotation.questions.options import Offer, WithOptions, lettered
from annotation.questions.panes import Format, Panes
from annotation.questions.showing import Showing
from annotation.questions.spelling import as_columns, unlisted
from annotation.questions.systems import Judging
from annotation.validation import BadDesign
from tabular.winners import SIDES, TIE, side_named

MAX_GRADES = 5
MIRROR = {
    a + "+" * n: b + "+" * n for a, b in zip(SIDES, reversed(SIDES), strict=True) for n in range(MAX_GRADES)
}


class Compare(WithOptions, kw_only=True):
    IN_SURVEYS = False
    TITLE = "Compare two texts"
    FIGURES = "comparisons"
    WORDS = {
        "tie": "They are about the same",
        "choose_this": "To show that you are reading, could you please choose this one?",
        "choose_other": "To show that you are reading, could you please choose the other one?",
    }

    # If absent, the two texts that were named at import.
    fields: list[str] = []
    format: Format = msgspec.field(default="text", name="as")
    language: str = ""
    alt: list[str] = []
    tie: bool | str = False
    tie_help: str = ""
    grades: Annotated[list[str], Meta(max_length=MAX_GRADES)] = []
    ids: list[str] = []
    # What reports call the two columns.
    names: list[str] = []

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return as_columns(settings, "fields", "ids", "alt")

    def check(self) -> None:
        for setting in ("fields", "ids", "names", "grades"):
            given = getattr(self, setting)
            if len(set(given)) < len(given) or len(given) == 1 or (len(given) > 2 and setting != "grades"):
                raise BadDesign(setting, f"give {'at least ' if setting == 'grades' else ''}two that differ")

    def fitted(self, columns: Columns, items: Iterable[Showing]) -> Self:
        if self.fields:
            return self
        if not columns.pair:
            raise BadDesign("fields", "name the two columns to compare, as the dataset holds no pairs")
        return msgspec.structs.replace(self, fields=columns.pair, ids=self.ids or columns.ids)

    def columns(self) -> list[str]:
        return [*super().columns(), *self.fields, *self.alt]

    def hidden_columns(self) -> list[str]:
        return [*super().hidden_columns(), *self.ids]

    def is_about(self, item: Showing) -> bool:
        """An empty text is an output like any other, but a file that is not there is none."""
        has_both = self.format not in MEDIA_FORMATS or all(self.shuffled(item).values())
        return has_both and super().is_about(item)

    def reads_fields(self) -> bool:
        return self.format in MEDIA_FORMATS or bool(super().columns())

    def shuffles(self) -> bool:
        return True

    def shuffled(self, item: Showing) -> dict[str, str]:
        return item.texts(self.fields)

    def panes(self) -> Panes:
        return Panes(tuple(self.fields), self.format, self.language, tuple(self.alt))

    def fits_in_choices(self) -> bool:
        return not self.grades

    def offers(self, item: Showing) -> list[Offer]:
        texts, offers = self.shuffled(item), []
        places = item.places(texts)
        for column in item.order(texts):
            side, place = SIDES[self.fields.index(column)], places[column]
            text = side if self.format in MEDIA_FORMATS else item.mask(texts[column])
            offers += [
                Offer(side + "+" * n, place + "+" * n, text, grade, True, place)
                for n, grade in enumerate(self.grades or [""])
            ]
        return offers + ([Offer(TIE, TIE, self._tie(item.words), self.tie_help)] if self.tie else [])

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        offers, each = self.offers(item), len(self.grades) or 1
        return {
            "sides": [offers[:each], offers[each : 2 * each]],
            "tie": offers[-1] if self.tie else None,
            "chosen": sent(""),
        }

    def trace(self, item: Showing, sent: Sent, order: list[str]) -> str:
        return "".join(SIDES[self.fields.index(column)] for column in order)

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        names = super().condition(values)
        if any(MIRROR.get(value, value) not in values for value in values):
            raise BadDesign("when", f"list both sides of {self.key}, or the page would give its columns away")
        places = [value.replace("A", "1").replace("B", "2") for value in values if value != TIE]
        ties = {name: sent for name, sent in names.items() if sent == [TIE]}
        return ({" / ".join(places): places} if places else {}) | ties

    def labels(self) -> dict[str, str]:
        names = self.names or self.fields or list(SIDES)
        labels = {
            side + "+" * n: f"{name}: {grade}" if grade else name
            for side, name in zip(SIDES, names, strict=True)
            for n, grade in enumerate(self.grades or [""])
        }
        return labels | ({TIE: self._tie(self.WORDS)} if self.tie else {})

    def helps(self) -> dict[str, str]:
        return {TIE: self.tie_help} if self.tie and self.tie_help else {}

    def coarse(self, label: str) -> str:
        return label.rstrip("+")

    def recodes(self) -> bool:
        return True

    def recoding(self, item: Showing) -> dict[str, str]:
        return MIRROR if is_mirrored(item.key, list(self.shuffled(item).values())) else {}

    def judging(self, outputs: Collection[str]) -> Judging:
        scores = {label: {"A": 1, "B": 0, TIE: 0.5}[self.coarse(label)] for label in self.labels()}
        note = "A preference counts as one win, however strong." if self.grades else ""
        return Judging("comparisons", tuple(self.fields), scores, note)

    def output_names(self) -> dict[str, str]:
        is_named = self.names != [f"Text {side}" for side in SIDES]
        return dict(zip(self.fields, self.names, strict=False)) if is_named else {}

    def places(self, trace: str) -> list[str]:
        return [self.fields[SIDES.index(side)] for side in trace] if sorted(trace) == list(SIDES) else []

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        """Numbers are not among them, since some files count from 0 and some from 1."""
        spellings = [*zip(self._ids(item), SIDES, strict=True), *((value, value) for value in self.labels())]
        spellings += [(name, value) for value, name in self.labels().items()]
        return [*spellings, *zip(self.fields, SIDES, strict=True)]

    def option(self, given: Any, item: Showing) -> str:
        try:
            return super().option(given, item)
        except ValueError:
            # A name that was refused although it is among the spellings fits both sides.
            is_new = str(given).strip() not in dict(self.spellings(item))
            if is_new and (winner := winner_named(str(given), self.fields)) and winner in self.labels():
                return winner
            raise

    def is_right(self, answer: Any, reference: Any) -> bool:
        """The side is what is graded, and not how strongly it was preferred."""
        return self.coarse(answer) == self.coarse(reference)

    def in_words(self, answer: Any, item: Showing) -> str:
        if answer == TIE:
            return self._tie(item.words)
        column = self.fields[SIDES.index(answer[0])]
        if self.format in MEDIA_FORMATS:
            return self.panes().name_of(column, self.shuffled(item), item)
        text = as_words(item.fields.get(column, ""), self.format, item.mask).strip()
        return text if len(text) <= 200 else text[:200] + "…"

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        if self.format == "chat":
            return None
        side = draw.choice(SIDES)
        told, other = self.fields if side == "A" else self.fields[::-1]
        return side, {told: item.words["choose_this"], other: item.words["choose_other"]}

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        cells = {"": answer} | dict.fromkeys(["_chosen_id", "_chosen_text", "_rejected_id", "_rejected_text"])
        if answer and answer != TIE:
            chosen, ids = SIDES.index(answer[0]), self._ids(item)
            for name, side in (("_chosen", chosen), ("_rejected", 1 - chosen)):
                cells |= {f"{name}_id": ids[side], f"{name}_text": item.fields.get(self.fields[side], "")}
        return cells

    def describe(self, item: Showing) -> str:
        if not self.grades and self.format != "chat":
            return super().describe(item)
        return f"{self._in_panes(item)}\n\nReply with the letter of your choice, and nothing else."

    def _in_panes(self, item: Showing) -> str:
        """The two texts, each once, and then the options that name them."""
        texts = self.shuffled(item)
        panes = [
            f"Text {n}:\n{as_words(texts[c], self.format, item.mask)}"
            for n, c in enumerate(item.order(texts), 1)
        ]
        offers = [o._replace(text=f"Text {o.slot}") if o.is_field else o for o in self.offers(item)]
        return "\n\n".join([*panes, lettered(offers)])

    def _ids(self, item: Showing) -> list[str]:
        if self.ids:
            return [item.fields.get(column, "").strip() for column in self.ids]
        return [f"{item.key}:{side}" for side in SIDES]

    def _tie(self, words: dict[str, str]) -> str:
        return self.tie if isinstance(self.tie, str) else words["tie"]


def winner_named(label: str, columns: Sequence[str]) -> str | None:
    """As `side_named`, also for a label in a list of one."""
    return side_named(unlisted(label), columns)


def is_mirrored(key: str, texts: Sequence[str]) -> bool:
    """A coin for each pair that depends on its two texts, and not on which of them came first.

    A file often has the better text in its first column. Figures would then take "A" for a common label,
    and expect far more agreement by chance. They count a mirrored pair the other way round.
    """
    first, second = (hashlib.sha256(f"{key}\n{text.strip()}".encode()).digest() for text in texts)
    return first > second
