"""What a study shows and asks. Its row holds this as JSON, which is compiled once in each process."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

import msgspec
from msgspec import Meta

from annotation.media.kinds import MEDIA_FORMATS
from annotation.questions import TYPES
from annotation.questions.base import Question
from annotation.questions.panes import Panes
from annotation.questions.showing import Showing
from annotation.questions.shown import RICH_FORMATS, Shown
from annotation.questions.systems import Systems
from annotation.words import ENGLISH, Words
from errors import UserError

MAX_QUESTIONS = 200
# The key of the question in a study file's short form.
LABEL = "label"
# The column of a file that lists, for each vote, the questions that were not asked.
NOT_ASKED = "not_asked"
SURVEYS = ("survey_before", "survey_after")
# What the short form, and the JSON keys `kind`, call three of the types.
KINDS = {"label": "choice", "pair": "compare", "scale": "scale"}

if TYPE_CHECKING:
    Questions = list[Question]
else:
    Questions = Annotated[list[Union[*TYPES.values()]], Meta(max_length=MAX_QUESTIONS)]


class Task(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True, dict=True):
    # If absent, `annotation.studies.fitting` takes these two from the dataset.
    show: list[Shown] | None = None
    layout: Literal["wide", "narrow"] | None = None
    questions: Questions
    survey_before: Questions = []
    survey_after: Questions = []
    # The key of the question on which the study stops early, where it has several.
    stop_on: str = ""
    language: Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z")] = "en"
    words: dict[str, str] = {}
    # Only where systems are ranked. The latest round's holds for all: see `annotation.studies.scopes.systems_of`.
    systems: Systems | None = None

    @cached_property
    def by_key(self) -> dict[str, Question]:
        return {question.key: question for question in self.questions}

    @property
    def only(self) -> Question | None:
        """Its question, if it has no other."""
        return self.questions[0] if len(self.questions) == 1 else None

    @property
    def main(self) -> Question | None:
        """The question that a bare label answers: the only one, or the one whose key is `label`."""
        return self.only or self.by_key.get(LABEL)

    @property
    def kind(self) -> str:
        kinds = {type_: kind for kind, type_ in KINDS.items()}
        return kinds.get(self.only.type, self.only.type) if self.only else "questions"

    @property
    def stopping(self) -> Question:
        """The question by which an item is judged to have votes enough."""
        return self.by_key.get(self.stop_on) or self.questions[0]

    def question(self, key: str | None) -> Question:
        """The question that a user names. They need not name the main one."""
        if found := self.by_key.get(key) if key else self.main:
            return found
        problem = f"The study has no question {key!r}" if key else "The study has several questions"
        raise UserError(f"{problem}: name one of {', '.join(self.by_key)}.")

    def shown_above(self, item: Showing) -> list[Shown]:
        """The fields above an item's questions. A text that the first question has for marking stands only there."""
        first = self.questions[0]
        if not (first.marked_column() and first.is_about(item)):
            return self.show or []
        return [f for f in self.show or [] if (f.column, f.format) != (first.marked_column(), "text")]

    @cached_property
    def said(self) -> Words:
        """The words of its pages."""
        return Words(ENGLISH | self.words)

    @cached_property
    def shuffles(self) -> bool:
        return any(question.shuffles() for question in self.questions)

    @cached_property
    def reads_fields(self) -> bool:
        return any(question.reads_fields() for question in self.questions)

    @cached_property
    def columns(self) -> list[str]:
        """All the columns that reach a worker."""
        shown = [name for field in self.show or [] if field.format != "thread" for name in field.columns()]
        return list(dict.fromkeys([*shown, *(name for q in self.questions for name in q.columns())]))

    @cached_property
    def media(self) -> dict[str, str]:
        """By each column that it shows as a file, "image" or "audio"."""
        fields = [*(self.show or []), *(field for question in self.questions for field in question.show)]
        formats: list[tuple[str, str]] = [(field.column, field.format) for field in fields]
        formats += [(column, panes.format) for panes in self.panes for column in panes.columns]
        return {column: format_ for column, format_ in formats if format_ in MEDIA_FORMATS}

    def lacks_media(self, item: Showing) -> bool:
        """Whether the item names no file for an image or a sound that heads it, and so cannot be judged."""
        needed = (f.column for f in self.show or [] if f.format in MEDIA_FORMATS and not f.optional)
        return any(column not in item.fields for column in needed)

    def panes_before(self, panes: Panes | None) -> int:
        """Texts are numbered through all the panes of an item, and so are images, and sounds."""
        if not (panes and panes in self.panes):
            return 0
        earlier = self.panes[: self.panes.index(panes)]
        return sum(len(each.columns) for each in earlier if each.noun == panes.noun)

    @cached_property
    def has_thread(self) -> bool:
        return any(field.format == "thread" for field in self.show or [])

    @cached_property
    def panes(self) -> list[Panes]:
        """The sets of texts that stand apart from their questions. Short ones stand in their one question."""
        every = [(question, panes) for question in self.questions if (panes := question.panes())]
        apart = [
            panes
            for question, panes in every
            if self.layout == "wide"
            or panes.format != "text"
            or not question.fits_in_choices()
            or sum(other == panes for _, other in every) > 1
        ]
        return list(dict.fromkeys(apart))

    @cached_property
    def is_rich(self) -> bool:
        """Whether it shows Markdown, code or a chat, which have a style sheet of their own."""
        own = [field for question in self.questions for field in question.show]
        return any(each.format in RICH_FORMATS for each in [*(self.show or []), *own]) or any(
            panes.format in RICH_FORMATS for panes in self.panes
        )

    @cached_property
    def rendered(self) -> dict[Any, Any]:
        """A cache of what is the same on each of its pages."""
        return {}


@lru_cache(maxsize=256)
def read_task(text: str) -> Task:
    return msgspec.json.decode(text, type=Task)
