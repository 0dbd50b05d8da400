"""Mark spans of a text, and link them. The answer lists them as `tabular.spans.record` has them."""

import random
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from annotation.fields.markable import Markable, markable
from annotation.questions import span_page, span_wording
from annotation.questions.base import BadAnswer, Sent
from annotation.questions.multi import NONE
from annotation.questions.showing import Showing
from annotation.questions.span_grading import keeps, likeness
from annotation.questions.span_quotes import located
from annotation.questions.span_scheme import LISTS, SpanScheme, value_among
from annotation.questions.systems import Judging
from annotation.validation import BadDesign
from tabular.spans.record import Span, as_answer, relabelled, spans_in


class Spans(SpanScheme, kw_only=True):
    TITLE = "Mark spans"
    FIGURES = "spans"
    READ_AS = "spans"
    WORDS = span_page.WORDS
    ASSETS = ("spans.css", "span-answer.js", "span-text.js", "span-tools.js", "span-input.js")
    IN_SURVEYS = False

    def is_about(self, item: Showing) -> bool:
        has_text = super().is_about(item) and bool(self.text_of(item).strip())
        return has_text and (not self.fixed or bool(self._given(item)))

    def context(self, item: Showing, sent: Sent) -> dict[str, Any]:
        shown, given = self._shown(item), self._given(item)
        unlabelled = span_page.in_shown([span for span in given if not span.label], shown)
        return {
            "text": shown.text,
            "units": shown.units,
            "value": sent("") or span_page.form_value(given, shown),
            "to_label": " ".join(f"{span.start}-{span.end}" for span in unlabelled),
            "none": self._none(item) if self.is_linking or not self.fixed else "",
            "none_ticked": sent("_none"),
            "explained": [option for setting in LISTS for option in getattr(self, setting) if option.help],
            **{setting: span_page.with_keys(getattr(self, setting)) for setting in LISTS},
        }

    def read(self, item: Showing, sent: Sent) -> Any:
        spans = self._in_stored(sent("") or "[]", item)
        if self._has_work(spans) and sent("_none"):
            raise BadAnswer("none_and_more", none=self._none(item))
        if not (self._has_work(spans) or sent("_none")):
            return None
        try:
            return self._finished(spans)
        except BadAnswer:
            # An optional question can be left as it came.
            if self.required or sent("_none") or spans != self._given(item):
                raise
            return None

    def as_form(self, answer: Any, item: Showing) -> dict[str, str]:
        spans = spans_in(answer)
        none = {} if self._has_work(spans) else {"_none": NONE}
        return {"": span_page.form_value(spans, self._shown(item))} | none

    def left_blank(self) -> dict[str, str]:
        return {} if self.fixed else {"": "[]"}

    def condition(self, values: list[str]) -> dict[str, list[str]]:
        names = ({} if self.fixed else {NONE: self.WORDS["nothing_to_mark"]}) | self.labels()
        if unknown := [value for value in values if value not in names]:
            raise BadDesign("when", f"{self.key} has no option {unknown[0]!r}, only {', '.join(names)}")
        return {names[value]: [value] for value in values}

    def meets(self, answer: Any, values: list[str]) -> bool:
        return NONE in values if answer == [] else any(span["label"] in values for span in answer or [])

    def parse(self, given: Any, item: Showing) -> Any:
        return as_answer(self.spelled(self._labelled(given, item)))

    def labels_in(self, given: Any, item: Showing) -> list[str]:
        return list(dict.fromkeys(span.label for span in self._labelled(given, item)))

    def parse_known(self, label: str, item: Showing) -> Any:
        return value_among(self.options, label)

    def matched(self, cell: str, values: list[tuple[str, Any]], item: Showing) -> Any:
        return as_answer(self.spelled(relabelled(self.spans_in(cell, item), dict(values))))

    def judging(self, outputs: Collection[str]) -> Judging | None:
        """A span is an error: its label is the category, and its follow-up the severity."""
        note = (
            ""
            if self.follow_up
            else "No severity was asked, so a span counts as minor unless its label has a weight."
        )
        return None if self.is_linking else Judging("errors", (self.field,), note=note)

    def is_right(self, answer: Any, reference: Any) -> bool:
        return likeness(spans_in(answer), spans_in(reference), self.is_linking) >= self.min_f1

    def can_be_met(self, reference: Any, item: Showing) -> bool:
        """A known span need not have its follow-up, which is then not graded."""
        filler = {"follow_up": self.follow_up[0].value} if self.follow_up else {}
        try:
            self.brought_by(item)
        except ValueError:
            return False
        return super().can_be_met([filler | span for span in reference], item)

    def as_check(self, reference: Any, item: Showing) -> Any:
        """Snapped as a worker's spans are, or one on part of a word could never be met."""
        return as_answer(self._in_stored(self.as_form(reference, item)[""], item))

    def in_words(self, answer: Any, item: Showing) -> str:
        shown = self._shown(item)
        spans = span_page.in_shown(spans_in(answer), shown)
        return span_wording.in_words(self, spans, shown.text) or self._none(item)

    def attention(self, item: Showing, draw: random.Random) -> tuple[Any, dict[str, str]] | None:
        number, label = str(draw.randint(100, 999)), draw.choice(self.options)
        text = item.words.say("mark_number", n=number, label=label.name)
        if self.fixed or number not in text:
            return None
        span = Span(text.index(number), text.index(number) + len(number), label.value)
        return as_answer([span]), {self.field: text}

    def outdated_by(self, columns: Collection[str]) -> dict[str, str]:
        return {self.prefill: "[]"} if self.prefill and self.field in columns else {}

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        """Each span has its words. All have the same keys, so that the column has one type."""
        text = self.text_of(item)
        more: list[tuple[str, object, object]] = [
            ("follow_up", None, self.follow_up),
            ("chain", None, self.chains),
            ("links", [], self.relations),
        ]
        spans = [
            {key: span[key] for key in ("start", "end", "label")}
            | {"text": text[span["start"] : span["end"]]}
            | {key: span.get(key, empty) for key, empty, is_asked in more if is_asked}
            for span in answer or []
        ]
        return {"": None if answer is None else spans}

    def describe(self, item: Showing) -> str:
        shown = self._shown(item)
        return span_wording.for_a_model(self, span_page.in_shown(self._given(item), shown), shown.text)

    def read_reply(self, reply: str, item: Showing) -> Any:
        """A reply is held to the same rules as a page."""
        try:
            given = located(span_wording.list_in(reply), self._shown(item).text)
            return self._finished(self._in_stored(given, item))
        except BadAnswer:
            raise ValueError("spans that the question allows") from None

    def _shown(self, item: Showing) -> Markable:
        return markable(self.text_of(item), item.masks_handles, self.snap == "words")

    def _given(self, item: Showing) -> list[Span]:
        """The spans that an item brings. They were checked when the study was made, unless no worker gets it."""
        try:
            return self.brought_by(item)
        except ValueError:
            return []

    def _in_stored(self, sent: Any, item: Showing) -> list[Span]:
        """What was marked on the shown text, as it is stored."""
        given = self._given(item)
        try:
            spans = self.spelled(span_page.in_stored(sent, self._shown(item), given))
        except ValueError:
            raise BadAnswer("spans_unreadable") from None
        if self.fixed and not keeps(spans, given):
            raise BadAnswer("spans_unreadable")
        return spans

    def _finished(self, spans: list[Span]) -> Any:
        if not all(span.label and (span.follow_up or not self.follow_up) for span in spans):
            raise BadAnswer("spans_unfinished")
        if not (self.overlap or self.fixed) and any(a.end > b.start for a, b in pairwise(spans)):
            raise BadAnswer("spans_overlap")
        return as_answer(spans)

    def _has_work(self, spans: list[Span]) -> bool:
        return any(span.links or span.chain for span in spans) if self.is_linking else bool(spans)

    def _none(self, item: Showing) -> str:
        return item.words["nothing_to_link" if self.is_linking else "nothing_to_mark"]

    def _labelled(self, given: Any, item: Showing) -> list[Span]:
        spans = self.spans_in(given, item)
        if len(self.options) > 1 and not all(span.label for span in spans):
            raise ValueError(f"a list of spans that each have a label, one of {', '.join(self.labels())}")
        return spans
