"""Several answers' spans in lanes under their text, so that they stand over one another."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from annotation.fields.markable import markable
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.questions.span_page import in_shown
from annotation.questions.span_scheme import SpanScheme, names_of
from tabular.spans.record import Span, as_answer, spans_in

MAX_LANES, MAX_SPANS = 12, 1000
# In characters: what is kept on each side of a stretch that nobody marked, and the most that cannot wrap.
CONTEXT, LONGEST_CHUNK = 120, 24
CHUNK = re.compile(rf".{{1,{LONGEST_CHUNK}}}(?:\s|\Z)|.{{1,{LONGEST_CHUNK}}}", re.DOTALL)


class Bar(NamedTuple):
    """The part of one span that lies under a chunk of text."""

    letter: str
    # Its labels in words, and the span as the marking tools take it.
    name: str
    span: str
    words: str
    hue: int
    is_first: bool
    is_agreed: bool


class Chunk(NamedTuple):
    text: str
    # One for each lane, or none at all where nobody marked the text.
    bars: list[Bar | None]


def in_lanes(scheme: Question, item: Showing, answers: Mapping[str, Any]) -> list[Chunk]:
    """The shown text in chunks, given each answer by its letter. Empty for no spans, or too many to draw."""
    if not isinstance(scheme, SpanScheme):
        return []
    shown = markable(scheme.text_of(item), item.masks_handles, scheme.snap == "words")
    spans = {letter: in_shown(_bare(answer), shown) for letter, answer in answers.items()}
    lanes = [(letter, lane) for letter, own in spans.items() for lane in _apart(own)]
    if len(lanes) > MAX_LANES or not 0 < sum(map(len, spans.values())) <= MAX_SPANS:
        return []
    text, agreed = shown.text, set.intersection(*map(set, spans.values()))
    labels, follow_ups = scheme.labels(), names_of(scheme.follow_up)

    def bar(letter: str, span: Span, at: int) -> Bar:
        label = labels.get(span.label, span.label) if len(labels) > 1 else ""
        name = " · ".join(filter(None, [label, follow_ups.get(span.follow_up)]))
        place = list(labels).index(span.label) if span.label in labels else 0
        # As span-tools.js colours a label.
        hue = int(172.5 + place * 137.5) % 360
        taken, words = json.dumps(as_answer([span])[0]), text[span.start : span.end][:80]
        return Bar(letter, name, taken, words, hue, at == span.start, span in agreed)

    edges = {0, len(text)} | {
        min(at, len(text)) for _, lane in lanes for s in lane for at in (s.start, s.end)
    }
    chunks = []
    for start, end in pairwise(sorted(edges)):
        over = [(letter, next((s for s in lane if s.start <= start < s.end), None)) for letter, lane in lanes]
        if not any(span for _, span in over):
            chunks.append(Chunk(_shortened(text[start:end]), []))
            continue
        for part in CHUNK.finditer(text[start:end]):
            bars = [bar(letter, span, start + part.start()) if span else None for letter, span in over]
            chunks.append(Chunk(part[0].replace("\n", " "), bars))
    return chunks


def agreed_spans(scheme: Question, answers: Sequence[Any]) -> Any:
    """The spans that every answer has, to start from. None where there are none, or the item brings its own."""
    if not isinstance(scheme, SpanScheme) or scheme.fixed or not answers:
        return None
    agreed = set.intersection(*(set(_bare(answer)) for answer in answers))
    return as_answer(sorted(agreed, key=lambda span: (span.start, span.end, span.label))) or None


def _bare(answer: Any) -> list[Span]:
    """An answer's spans without their links and chains."""
    return [Span(span.start, span.end, span.label, span.follow_up) for span in spans_in(answer)]


def _apart(spans: Sequence[Span]) -> Iterator[list[Span]]:
    """The spans in as few lanes as keep them from overlapping."""
    left = sorted(spans, key=lambda span: (span.start, -span.end))
    while left:
        lane: list[Span] = []
        rest: list[Span] = []
        for span in left:
            (rest if lane and lane[-1].end > span.start else lane).append(span)
        yield lane
        left = rest


def _shortened(text: str) -> str:
    if len(text) <= 3 * CONTEXT:
        return text
    return f"{text[:CONTEXT].rsplit(' ', 1)[0]} […] {text[-CONTEXT:].split(' ', 1)[-1]}"
