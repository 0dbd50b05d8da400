"""What every type of question has, and what each must say for itself."""

import random
import re
from collections.abc import Callable, Collection, Iterable
from typing import Annotated, Any, ClassVar, Self

import msgspec
from msgspec import Meta

from annotation.datasets.columns import Columns
from annotation.questions.panes import Panes
from annotation.questions.showing import Showing
from annotation.questions.shown import Shown, written_show
from annotation.questions.systems import Judging
from annotation.validation import BadDesign
from tabular.table import column_name

# What a form sent for one question. It takes the ending of a field's name, which is "" for the main one.
Sent = Callable[[str], str]
MAX_MATCHES = 2000
FIELD_IN_PROMPT = re.compile(r"\{\{\s*([^{}\n]+?)\s*\}\}")


class BadAnswer(Exception):
    """What a form sent cannot be stored. It names the words that tell the worker why."""

    def __init__(self, words: str, **values: object) -> None:
        super().__init__(words)
        self.words, self.values = words, values


class Question(
    msgspec.Struct,
    tag_field="type",
    tag=str.lower,
    kw_only=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    dict=True,
):
    """A type's fields are its settings. It must write `read`, `as_form` and `parse`; the rest have defaults.

    An answer is plain JSON. None is no answer.
    """

    # What the builder calls it.
    TITLE: ClassVar[str]
    # The module of `reports.questions` that has its statistics.
    FIGURES: ClassVar[str] = "texts"
    # What a file's column of its answers is read as: choice, multi, scale, number, text or spans.
    READ_AS: ClassVar[str] = "text"
    # The words that only its pages use.
    WORDS: ClassVar[dict[str, str]] = {}
    # What exports call its trace.
    TRACE: ClassVar[str] = "shown"
    # Its own script and style sheet, which it needs in place of the common widgets.
    ASSETS: ClassVar[tuple[str, ...]] = ()
    IN_SURVEYS: ClassVar[bool] = True

    key: Annotated[str, Meta(pattern=r"^[^\W\d_]\w{0,59}\Z")]
    prompt: Annotated[str, Meta(min_length=1)]
    help: str = ""
    # What stands above it: the title of a section that it starts, and fields of its own.
    heading: str = ""
    show: list[Shown] = []
    required: bool = True
    when: dict[str, list[str]] = {}
    reference: str = ""
    # By a label of the data, the option that it stands for. Empty for no label.
    match: Annotated[dict[str, str], Meta(max_length=MAX_MATCHES)] = {}
    # The column is not the answer to this question after all. It stays hidden.
    ignore_reference: bool = False
    # An answer of which one vote discards the item.
    discard: str = ""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def has_known_answers(self) -> bool:
        return bool(self.reference) and not self.ignore_reference

    # How it is configured

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Settings as a study file may abbreviate them, in the form of the fields."""
        return settings

    def written(self) -> dict[str, Any]:
        """Its settings, as briefly as a study file can give them."""
        return written_show(msgspec.to_builtins(self))

    def check(self) -> None:
        """Raise BadDesign where the settings do not go together."""

    def fitted(self, columns: Columns, items: Iterable[Showing]) -> Self:
        """The question with whatever it leaves to the dataset filled in, or BadDesign."""
        return self

    def columns(self) -> list[str]:
        """The item's columns that it shows to a worker."""
        named = FIELD_IN_PROMPT.findall(f"{self.prompt}\n{self.help}")
        return [*(column for field in self.show for column in field.columns()), *map(column_name, named)]

    def has_own_texts(self) -> bool:
        """Whether it has columns beyond those in its prompt and above it, such as its options."""
        return len(self.columns()) > len(Question.columns(self))

    def hidden_columns(self) -> list[str]:
        """The item's columns that it uses, and does not show."""
        return [self.reference] if self.reference else []

    def takes_answers_of(self, earlier: "Question") -> bool:
        """Whether the answers to an earlier round's form of this question can stand beside its own."""
        return self.asks_the_same_as(earlier)

    def asks_the_same_as(self, other: "Question") -> bool:
        is_alike = type(other) is type(self) and other.answer_space() == self.answer_space()
        return is_alike and self.keeps_names_of(other)

    def keeps_names_of(self, other: "Question") -> bool:
        """False where an option's name has gone to another value, as when a scale is turned round."""
        mine, theirs = self.labels(), other.labels()
        return not any(
            name != theirs.get(value) and name in theirs.values() for value, name in mine.items() if name
        )

    def answer_space(self) -> object:
        """Whatever decides which answers are possible, and what they mean. Wording is no part of it."""
        panes = self.panes()
        return set(self.labels()), panes and panes.columns, self.marked_column()

    # How it is shown

    def is_about(self, item: Showing) -> bool:
        """False where the item lacks a field that the prompt names, or all of the question's own."""
        if self.show and not any(item.fields.get(field.column, "").strip() for field in self.show):
            return False
        names = FIELD_IN_PROMPT.findall(self.prompt)
        return all(item.fields.get(column_name(name), "").strip() for name in names)

    def worded(self, text: str, item: Showing) -> str:
        """Its prompt or its help, with the item's fields filled in."""
        return FIELD_IN_PROMPT.sub(lambda found: item.mask(item.fields.get(column_name(found[1]), "")), text)

    def reads_fields(self) -> bool:
        """Whether `read` needs the item's fields. A vote that does not need them saves a query."""
        return bool(self.columns())

    def shuffles(self) -> bool:
        return False

    def shuffled(self, item: Showing) -> dict[str, str]:
        """By name, the texts whose order is drawn."""
        return {}

    def panes(self) -> Panes | None:
        return None

    def marked_column(self) -> str:
        """The column whose text stands within the question, for the worker to mark."""
        return ""

    def fits_in_choices(self) -> bool:
        """Whether its template can show the texts of its panes itself, where they are short."""
        return False

    def grid(self) -> object:
        """Questions in a row stand as a grid where this is equal, and not None."""
        return None

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        """What its template needs, with what the worker has entered so far."""
        return {"value": sent("")}

    # How it is answered

    def read(self, item: Showing, sent: Sent) -> Any:
        """The answer in a form, or BadAnswer."""
        raise NotImplementedError

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        """What `read` would read as this answer, by the ending of each field's name."""
        raise NotImplementedError

    def left_blank(self) -> dict[str, str]:
        """The same for no answer, where that is not how the page starts."""
        return {}

    def has_trace(self) -> bool:
        return self.shuffles()

    def trace(self, item: Showing, sent: Sent, order: list[str]) -> str:
        """How the answer came about. `order` has the names in `shuffled`, as they stood."""
        return "|".join(order)

    def trace_after_edit(self, before: str, now: str) -> str:
        return now

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        """For a later question's `when`: by the name of each of these answers, what a form sends for it."""
        raise BadDesign("when", f"it cannot depend on {self.key}, which has no fixed options")

    def meets(self, answer: Any, values: list[str]) -> bool:
        return answer in values

    # How it is graded, exported, and put to a language model

    def labels(self) -> dict[str, str]:
        """By value, the name of each thing that an answer chooses among. Empty for a free answer."""
        return {}

    def offered(self, item: Showing) -> dict[str, str]:
        """By value, the text of each of `labels` that this item has."""
        return self.labels()

    def helps(self) -> dict[str, str]:
        """By value, the help that stands with those of `labels` that have any."""
        return {option.value: option.help for option in getattr(self, "options", []) if option.help}

    def is_categorical(self) -> bool:
        """Whether an answer is exactly one of `labels`, and so can have a majority or a ruling."""
        return False

    def is_written(self) -> bool:
        """Whether its answers are listed, and have no figures of agreement."""
        return self.FIGURES == Question.FIGURES

    def coarse(self, label: str) -> str:
        """What a label says without its grade. The crowd's verdict is reached on that first."""
        return label

    def recodes(self) -> bool:
        """Whether figures must count its answers by `recoding`, since they name columns that nobody saw."""
        return False

    def recoding(self, item: Showing) -> dict[str, str]:
        """By answer, the one that the figures count it as on this item."""
        return {}

    def judging(self, outputs: Collection[str]) -> Judging | None:
        """What its answers say about the systems that wrote these outputs. None if they give no ranking."""
        return None

    def output_names(self) -> dict[str, str]:
        """By column, what reports call an output that is always one system's."""
        return {}

    def places(self, trace: str) -> list[str]:
        """The outputs that it sets against each other, as they stood on the screen. Empty if that is not known."""
        return []

    def spellings(self, item: Showing) -> list[tuple[str, str]]:
        """Each way that a file may name an option, and its value."""
        return []

    def parse(self, given: Any, item: Showing) -> Any:
        """An answer as a file or a check writes it. Raises ValueError, with what would be right."""
        raise NotImplementedError

    def labels_in(self, given: Any, item: Showing) -> list[str]:
        """The labels in a cell, each of which can be matched on its own."""
        return [str(given)]

    def parse_known(self, label: str, item: Showing) -> Any:
        """What one of those labels stands for among the data's known answers, or ValueError."""
        return self.parse(label, item)

    def joined(self, values: list[Any], item: Showing) -> Any:
        """The answer that a cell's labels make together, or ValueError."""
        return values[0]

    def matched(self, cell: str, values: list[tuple[str, Any]], item: Showing) -> Any:
        """A cell's answer, given what each of its labels stands for. An empty value is no label."""
        given = [value for _, value in values if value != ""]
        return self.joined(given, item) if given or not values else None

    def is_right(self, answer: Any, reference: Any) -> bool:
        return bool(answer == reference)

    def can_be_met(self, reference: Any, item: Showing) -> bool:
        """Whether the page lets a worker give an answer that is right."""
        try:
            form = self.as_form(reference, item)
            return self.read(item, lambda ending: form.get(ending, "")) is not None
        except BadAnswer:
            return False

    def as_check(self, reference: Any, item: Showing) -> Any:
        """A known answer that can be met, as a check keeps it."""
        return reference

    def in_words(self, answer: Any, item: Showing) -> str:
        """An answer as the worker saw it."""
        return str(answer)

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        """An answer that an attention check can ask for, and any fields that ask for it themselves."""
        return None

    def outdated_by(self, columns: Collection[str]) -> dict[str, str]:
        """The fields that must change too, where an attention check has replaced these."""
        return {}

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        """An export's cells, by the ending of each column's name. They are the same columns for None."""
        return {"": answer}

    def describe(self, item: Showing) -> str:
        """What a language model is told after the prompt: the options, and how to reply."""
        return "Reply with your answer, and nothing else."

    def read_reply(self, reply: str, item: Showing) -> Any:
        """A language model's answer, or ValueError. A guess at what it meant could be the wrong one."""
        return self.parse(reply, item)
