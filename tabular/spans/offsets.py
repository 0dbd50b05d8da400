"""The ways in which tools count places in a text, and how each becomes a count of code points."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

import regex
from msgspec.structs import replace

from tabular.spans.record import Span
from tabular.spans.shapes import Mark
from tabular.spans.tokens import tokens

CHARACTERS, UTF_16, GRAPHEMES = "characters", "utf-16", "graphemes"
# Its offsets are those of a browser, which has one character for any line end.
DOCCANO = "utf-16-lf"
COUNTINGS = {
    CHARACTERS: "if they count characters, as Python does",
    UTF_16: "if an emoji counts twice, as in JavaScript",
    f"{CHARACTERS}-lf": "if they count characters, and CRLF as one",
    f"{UTF_16}-lf": "if an emoji counts twice, and CRLF once",
    GRAPHEMES: "if all that looks like one character counts once",
}
COUNTED_OTHERWISE = regex.compile(r"[\U00010000-\U0010ffff\p{M}\u200d]|\r\n")
# What a quote may lack or have in another form. Label Studio writes a line end as a backslash and an n.
UNSEEN = re.compile(r"[\s\0\ufeff\ufffd]|\\n")
SEEN = regex.compile(r"[^\s\p{Cc}\p{Cf}\ufffd]")


def recounted(marks: Sequence[Mark], text: str, counting: str) -> list[Mark] | None:
    """The spans in code points, or None if, counted in this way, one is not in the text or not on its words."""
    if counting != CHARACTERS:
        places = _places(text, counting)
        if not all(mark.start in places and mark.end in places for mark in marks):
            return None
        marks = [replace(mark, start=places[mark.start], end=places[mark.end]) for mark in marks]
    return None if any(fault_of(mark, text) for mark in marks) else list(marks)


def fault_of(mark: Mark, text: str) -> str:
    """What is wrong with a span's place, if anything. Without a text, any place will do."""
    if not 0 <= mark.start < mark.end:
        return f"the span {mark.start} to {mark.end} does not end after it starts"
    if text and mark.end > len(text):
        return f"the span {mark.start} to {mark.end} is not within the text's {len(text):,} characters"
    if text and mark.text:
        found = text[mark.start : mark.end]
        if found != mark.text and UNSEEN.sub("", found) != UNSEEN.sub("", mark.text):
            return f"the span {mark.start} to {mark.end} is on {found[:40]!r}, and quotes {mark.text[:40]!r}"
    return ""


def off_words(marks: Sequence[Mark], text: str) -> int:
    """How many of the spans start or end elsewhere than a word does."""
    words = tokens(text)
    starts, ends = {start for start, _ in words}, {end for _, end in words}
    return sum(mark.start not in starts or mark.end not in ends for mark in marks)


def letters_of(text: str) -> str:
    """A text without its spaces, line ends and invisible marks, which tools and tokenisers change."""
    return "".join(SEEN.findall(text))


def moved(spans: Sequence[Span], text: str, other: str) -> list[Span]:
    """The spans of a text, on another that differs only in spaces and line ends. Raises ValueError with the cause."""
    if text == other:
        return list(spans)
    own, theirs = ([found.start() for found in SEEN.finditer(each)] for each in (text, other))
    letters, others = letters_of(text), letters_of(other)
    if letters != others:
        at = next(
            (n for n, pair in enumerate(zip(letters, others, strict=False)) if pair[0] != pair[1]), None
        )
        at = min(len(own), len(theirs)) if at is None else at
        here, there = (
            each[max([*places, len(each)][at] - 15, 0) :][:40]
            for each, places in ((text, own), (other, theirs))
        )
        raise ValueError(f"it has {here!r} in place of {there!r}")
    placed = []
    for span in spans:
        first, last = bisect_left(own, span.start), bisect_right(own, span.end - 1) - 1
        if first > last:
            raise ValueError(f"the span {span.start} to {span.end} is on spaces, and those differ")
        placed.append(replace(span, start=theirs[first], end=theirs[last] + 1))
    return placed


@lru_cache(maxsize=32)
def _places(text: str, counting: str) -> dict[int, int]:
    """By offset in this counting, the offset in code points."""
    if counting == GRAPHEMES:
        return dict(enumerate([0, *(found.end() for found in regex.finditer(r"\X", text))]))
    places, count = {0: 0}, 0
    for place, character in enumerate(text):
        if not (counting.endswith("-lf") and text.startswith("\r\n", place)):
            count += 2 if counting.startswith(UTF_16) and character > "\uffff" else 1
            places[count] = place + 1
    return places
