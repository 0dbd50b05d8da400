"""What may be marked in a text: its labels, follow-ups and relations, and the spans that an item brings."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from annotation.datasets.columns import Columns
from annotation.questions.base import Question
from annotation.questions.options import Option, check_options, spell_options, written_options
from annotation.questions.showing import Showing
from annotation.questions.span_quotes import located
from annotation.questions.spelling import find_spelling
from annotation.validation import BadDesign
from tabular.spans.record import Link, Span, in_order, spans_in
from tabular.table import column_name

# The settings that list options.
LISTS = ("options", "follow_up", "relations")
# The label of spans that need none.
PLAIN = Option("span", "Span")
MAX_LABELS, MAX_LABEL_LENGTH, MAX_TEXT = 200, 200, 500_000
Options = Annotated[list[Option], Meta(max_length=MAX_LABELS)]


class SpanScheme(Question, kw_only=True):
    field: str = ""
    options: Options = []
    follow_up: Options = []
    follow_up_prompt: str = ""
    relations: Options = []
    two_way: list[str] = []
    chains: bool = False
    # A column of spans to start from, and whether workers must leave them as they are.
    prefill: str = ""
    fixed: bool = False
    snap: Literal["words", "characters"] = "words"
    overlap: bool = True
    min_f1: Annotated[float, Meta(ge=0, le=1)] = 0.7

    @classmethod
    def spelled_out(cls, settings: dict[str, Any]) -> dict[str, Any]:
        for setting in LISTS:
            settings = spell_options(settings, setting)
        named = {name: settings[name] for name in ("field", "prefill") if isinstance(settings.get(name), str)}
        return settings | {name: column_name(column) for name, column in named.items()}

    def written(self) -> dict[str, Any]:
        settings = super().written()
        for setting in LISTS:
            settings = written_options(settings, setting)
        return settings

    def check(self) -> None:
        for setting in LISTS:
            check_options(getattr(self, setting), setting)
        if len(self.follow_up) == 1:
            raise BadDesign("follow_up", "give at least two options, or none")
        if unknown := set(self.two_way) - set(names_of(self.relations)):
            raise BadDesign("two_way", f"{min(unknown)!r} is none of the relations")
        if self.fixed and not self.prefill:
            raise BadDesign("fixed", "name the column that has the spans, as prefill")

    def fitted(self, columns: Columns, items: Iterable[Showing]) -> Self:
        """Without options, the labels are those of the spans that the items bring."""
        fitted = replace(self, field=self.field or columns.text)
        if not fitted.field:
            raise BadDesign("field", f"name the column to mark, one of {', '.join(columns.names[:30])}")
        labels: set[str] = set()
        for item in items:
            if len(fitted.text_of(item)) > MAX_TEXT:
                raise BadDesign(
                    "field", f"a text takes {MAX_TEXT:,} characters, and item {item.key} has more"
                )
            try:
                labels.update(span.label for span in fitted.brought_by(item))
            except ValueError as wanted:
                raise BadDesign("prefill", f"in item {item.key}, {self.prefill} is not {wanted}") from None
        if self.options:
            return fitted
        if len(labels) > MAX_LABELS or any(len(label) > MAX_LABEL_LENGTH for label in labels):
            raise BadDesign(
                "options", f"list them, since {self.prefill} has too many labels, or too long ones"
            )
        return replace(fitted, options=[Option(label, label) for label in sorted(labels - {""})] or [PLAIN])

    def columns(self) -> list[str]:
        return [*super().columns(), *filter(None, [self.field, self.prefill])]

    def answer_space(self) -> object:
        """Any change of scheme counts, since what was not marked under one might have been under another."""
        lists = [set(names_of(options)) for options in (self.options, self.follow_up, self.relations)]
        given = self.prefill if self.fixed else ""
        return self.field, lists, set(self.two_way), self.chains, given

    def marked_column(self) -> str:
        return self.field

    def labels(self) -> dict[str, str]:
        return names_of(self.options)

    @property
    def is_linking(self) -> bool:
        """Whether the work is to link spans that are given."""
        return self.fixed and (bool(self.relations) or self.chains)

    def text_of(self, item: Showing) -> str:
        """The stored text, whose code points the offsets count."""
        return item.fields.get(self.field, "")

    def brought_by(self, item: Showing) -> list[Span]:
        """The spans in the item's `prefill`, or ValueError."""
        if not (cell := item.fields.get(self.prefill, "").strip()):
            return []
        spans = self.spans_in(cell, item)
        return self.spelled(spans) if self.options else spans

    def spans_in(self, given: Any, item: Showing) -> list[Span]:
        """The spans in a cell, which may quote their words in place of offsets. Without an item, any place will do."""
        if self.field not in item.fields:
            return spans_in(given)
        return spans_in(located(given, self.text_of(item)), self.text_of(item))

    def spelled(self, spans: list[Span]) -> list[Span]:
        """The spans in order and in the question's own values, without what it does not ask. Raises ValueError."""
        return in_order([self._spelled(span) for span in spans], self.two_way)

    def _spelled(self, span: Span) -> Span:
        asked = span.links if self.relations else ()
        links = tuple(Link(link.to, value_among(self.relations, link.label)) for link in asked)
        if not all(link.label for link in links):
            raise ValueError(
                f"a list whose links each have a label, one of {', '.join(names_of(self.relations))}"
            )
        follow_up = value_among(self.follow_up, span.follow_up) if self.follow_up else ""
        label = value_among(self.options, span.label)
        return Span(span.start, span.end, label, follow_up, span.chain if self.chains else 0, links)


def names_of(options: list[Option]) -> dict[str, str]:
    return {option.value: option.name for option in options}


def value_among(options: list[Option], given: str) -> str:
    """The value that a label names, or ValueError. An empty one names the only option, or else stays empty."""
    if not given:
        return options[0].value if len(options) == 1 else ""
    spellings = [(spelling, option.value) for option in options for spelling in (option.value, option.name)]
    try:
        return given if (given, given) in spellings else find_spelling(given, spellings, names_of(options))
    except ValueError as wanted:
        raise ValueError(f"a list of spans that has {wanted} in place of {given[:60]!r}") from None
