"""A study's fields, questions and surveys while they are being edited. All of it travels in the form."""

import re
from collections.abc import Collection
from copy import deepcopy
from typing import Any

import msgspec
from django.http import QueryDict

from annotation.questions import TYPES
from annotation.questions.task import MAX_QUESTIONS, SURVEYS, Task
from annotation.validation import BadDesign
from console.builder.cards import Card, key_from, new_id
from console.builder.controls import Control, Rows, Values
from console.builder.deriving import SHOW
from errors import UserError

LISTS = ("questions", *SURVEYS)
PARTS = ("show", *LISTS)
PART_NAMES = dict(zip(PARTS, ["Fields", "Questions", "Survey before", "Survey after"], strict=True))
UNREADABLE = "That form could not be read, so nothing changed. Please try again."


class Outline:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.shown: Values = {}
        self.cards: dict[str, list[Card]] = {}
        # By the id of a part, a card or a control: what is wrong there.
        self.problems: dict[str, str] = {}
        # The id of what should have the focus after a button was pressed.
        self.focus = ""
        # By prompt, the key that a question has while nobody types one or rewords it.
        self.usual_keys: dict[str, str] = {}
        for part in PARTS:
            self.reset(part)
        self.cards["questions"][0].is_open = True

    def reset(self, part: str) -> None:
        """Take a part as the task has it."""
        if part == "show":
            self.shown = SHOW.write(msgspec.to_builtins(self.task.show))
        else:
            self.cards[part] = [Card.of(question, part in SURVEYS) for question in getattr(self.task, part)]

    def read(self, data: QueryDict, parts: Collection[str]) -> None:
        """Take those of these parts that a form has sent."""
        sent: Values = {}
        for name, texts in data.lists():
            # The menus of one list each have a name of their own, as in `show-as.0` and `show-as.1`.
            sent.setdefault(name.partition(".")[0], []).extend(text.replace("\r\n", "\n") for text in texts)
        for part in set(parts) & set(sent.get("parts", [])):
            if part == "show":
                self.shown = {name: texts for name, texts in sent.items() if name.startswith("show-")}
            else:
                hidden = sent.get(part, [])[: MAX_QUESTIONS + 1]
                self.cards[part] = [_card(text, f"{part}-{n}-", sent) for n, text in enumerate(hidden)]

    def keys(self) -> dict[str, dict[str, str]]:
        """For each list, by id: the key that was typed, or else one that goes with the prompt."""
        taken = {card.text("key").casefold() for part in LISTS for card in self.cards[part]}
        keys: dict[str, dict[str, str]] = {part: {} for part in LISTS}
        for part in LISTS:
            for card in self.cards[part]:
                usual = self.usual_keys.get(prompt := card.text("prompt"), "")
                is_free = usual and usual.casefold() not in taken
                key = keys[part][card.id] = card.text("key") or (
                    usual if is_free else key_from(prompt, taken)
                )
                taken.add(key.casefold())
        return keys

    def settings(self) -> dict[str, Any]:
        """Each part, as a study file would give it."""
        settings = {"show": SHOW.read(self.shown)}
        for part, keys in self.keys().items():
            questions = settings[part] = [
                card.settings() | {"key": keys[card.id]} for card in self.cards[part]
            ]
            for question in questions:
                question["when"] = {keys.get(id_, id_): answers for id_, answers in question["when"].items()}
        return settings

    def check(self) -> None:
        """Raise BadDesign for what a study file's check would name by keys, which the builder hardly shows."""
        for part in LISTS:
            earlier: set[str] = set()
            for number, card in enumerate(self.cards[part]):
                if not card.text("prompt"):
                    raise BadDesign(f"{part}[{number}].prompt", "write what to ask")
                if set(card.settings()["when"]) - earlier:
                    raise BadDesign(
                        f"{part}[{number}].when",
                        "it depends on a question that is not above it: move it down, or untick that answer",
                    )
                earlier.add(card.id)

    def blame(self, bad: BadDesign, unfold: bool) -> str:
        """Note a fault at its control, and return where that is in words. Nothing if it is not in the outline."""
        found = re.match(r"(\w+)(?:\[(\d+)\])?\.?(\w*)", bad.field)
        if not found or (part := found[1]) not in PARTS:
            return ""
        place, words = part, PART_NAMES[part]
        if part in LISTS and found[2] and int(found[2]) < len(self.cards[part]):
            card = self.cards[part][int(found[2])]
            if unfold:
                self._open(card)
            place = f"{part}-{found[2]}"
            words = f"{'Survey question' if card.in_survey else 'Question'} {int(found[2]) + 1}"
            if control := card.controls.get(found[3]):
                place += f"-{control.name}" if card.is_open else ""
                words += "" if control.name in ("prompt", "when") else f", “{control.label}”"
        self.problems[place] = sentence(bad.problem)
        return words

    def open_part(self) -> str:
        """The list whose question is being edited."""
        return next((part for part in SURVEYS if any(card.is_open for card in self.cards[part])), "questions")

    def act(self, action: str) -> None:
        """Do what a button asks, as in "up questions 2" or "remove questions-0-options 1"."""
        verb, place, which = [*action.split(" ", 2), "", ""][:3]
        number = int(which) if re.fullmatch(r"[0-9]{1,6}", which) else -1
        if verb == "reset" and place in PARTS:
            self.reset(place)
        elif verb == "add" and place in LISTS and which in TYPES:
            self._insert(place, len(self.cards[place]), Card.blank(which, place in SURVEYS))
        elif place in LISTS and 0 <= number < len(self.cards[place]):
            self._act_on_card(verb, place, number)
        elif found := self._rows_at(place):
            control, values = found
            rows = control.rows(values)
            if verb == "add":
                rows.append([""] * len(control.CELLS))
                self.focus = f"{place}-{len(rows) - 1}"
            elif 0 <= number < len(rows):
                self._move(verb, place, rows, number)
            values |= control.of_rows(rows)

    def _act_on_card(self, verb: str, part: str, number: int) -> None:
        card = self.cards[part][number]
        if verb == "open":
            self._open(card)
            self.focus = f"{part}-{number}-prompt"
        elif verb == "fold":
            card.is_open, self.focus = False, f"{part}-{number}-open"
        elif verb == "copy":
            copy = deepcopy(card)
            copy.id, copy.values["key"] = new_id(), [""]
            self._insert(part, number + 1, copy)
        else:
            self._move(verb, part, self.cards[part], number)

    def _move(self, verb: str, place: str, entries: list[Any], number: int) -> None:
        if verb == "remove":
            del entries[number]
            self.focus = f"{place}-add"
        elif verb in ("up", "down"):
            to = max(number - 1, 0) if verb == "up" else min(number + 1, len(entries) - 1)
            entries.insert(to, entries.pop(number))
            # At either end, the button that was pressed is disabled.
            self.focus = f"{place}-{to}-{ {0: 'down', len(entries) - 1: 'up'}.get(to, verb) }"

    def _insert(self, part: str, number: int, card: Card) -> None:
        self.cards[part].insert(number, card)
        self._open(card)
        self.focus = f"{part}-{number}-prompt"

    def _open(self, card: Card) -> None:
        """One card is open at a time, which keeps a form of 200 questions small."""
        for each in (each for cards in self.cards.values() for each in cards):
            each.is_open = each is card

    def _rows_at(self, place: str) -> tuple[Rows, Values] | None:
        found: dict[str, tuple[Control, Values]] = {"show": (SHOW, self.shown)}
        for part, cards in self.cards.items():
            for number, card in enumerate(cards):
                if card.is_open:
                    found |= {
                        f"{part}-{number}-{name}": (c, card.values) for name, c in card.controls.items()
                    }
        control, values = found.get(place, (None, {}))
        return (control, values) if isinstance(control, Rows) else None


def sentence(problem: str) -> str:
    return f"{problem[:1].upper()}{problem[1:]}."


def _card(hidden: str, prefix: str, sent: Values) -> Card:
    try:
        card = msgspec.json.decode(hidden, type=Card)
    except (msgspec.MsgspecError, RecursionError):
        raise UserError(UNREADABLE) from None
    wanted = sent.get(f"{prefix}type", [card.type])[0]
    if not {card.type, wanted} <= set(TYPES):
        raise UserError(UNREADABLE)
    if card.is_open:
        card.values = {
            name.removeprefix(prefix): texts for name, texts in sent.items() if name.startswith(prefix)
        }
    return card if wanted == card.type else card.retyped(wanted)
