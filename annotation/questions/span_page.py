"""Spans as a worker's page has them: its words, its keys, and offsets into the text that it shows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

import msgspec
from msgspec.structs import replace

from annotation.fields.markable import Markable
from annotation.questions.options import Option
from tabular.spans.record import Span, spans_in

WORDS = {
    "nothing_to_mark": "Nothing to mark",
    "nothing_to_link": "Nothing to link",
    "text_to_mark": "The text to mark",
    "select_words": "Select words, then choose their label.",
    "select_to_mark": "Select the words to mark.",
    "tap_words": "Tap the first word and the last, then their label.",
    "pick_span": "Choose a marked span.",
    "pick_partner": "Now choose the other span.",
    "choose_label": "Label",
    "choose_follow_up": "Which kind?",
    "choose_relation": "Relation",
    "link_to": "Link to…",
    "same_as": "Same as…",
    "leave_chain": "Ungroup",
    "remove": "Remove",
    "cancel": "Cancel",
    "undo": "Undo",
    "start_earlier": "Start earlier",
    "start_later": "Start later",
    "end_earlier": "End earlier",
    "end_later": "End later",
    "span_help": "Help",
    "span_keys": (
        "Arrow keys move through the text, and with Shift they select. A label's key marks the selection. "
        "N and P go to the next and the previous span, and Space chooses the one under the cursor. "
        "On a chosen span, Shift and an arrow move its end, Shift with Ctrl its start, and Delete removes it. "
        "Ctrl+Z undoes, and Escape lets go."
    ),
    "needs_script": "Marking needs JavaScript. Please switch it on, or use another browser.",
    "spans_unfinished": "A span with a ? still needs a choice.",
    "spans_unlabelled": "Give the selected words a label, or cancel them.",
    "spans_overlap": "Spans must not overlap here.",
    "spans_unreadable": "These marks do not fit the text. Please mark it again.",
    "mark_number": "To show that you are reading, could you please mark just the number {n} as “{label}”?",
}
# The letters left out are commands, and 0 is for nothing to mark.
KEYS = "123456789qwertyuioasdfghjkzxvbm"


def with_keys(options: Sequence[Option]) -> list[tuple[Option, str]]:
    """Each option with its key on the keyboard, as far as those go."""
    return list(zip(options, chain(KEYS, repeat("")), strict=False))


def in_shown(spans: Sequence[Span], shown: Markable) -> list[Span]:
    return [_placed(span, shown.in_shown(span.start, span.end)) for span in spans]


def form_value(spans: Sequence[Span], shown: Markable) -> str:
    return msgspec.json.encode(in_shown(spans, shown)).decode()


def in_stored(sent: Any, shown: Markable, given: Sequence[Span]) -> list[Span]:
    """The spans that a page sent, snapped and with the stored text's offsets, or ValueError.

    One that stands where the item brought one keeps that place, even within a word or a handle.
    """
    # Two parts of one handle look the same, and are taken in turn.
    brought = defaultdict(list)
    for span in given:
        brought[shown.in_shown(span.start, span.end)].append((span.start, span.end))
    spans = []
    for span in spans_in(sent, shown.text):
        if places := brought.get((span.start, span.end)):
            place = places.pop(0) if len(places) > 1 else places[0]
        elif snapped := shown.snapped(span.start, span.end):
            place = shown.in_stored(*snapped)
        else:
            raise ValueError("spans that each hold a word")
        spans.append(_placed(span, place))
    return spans


def _placed(span: Span, place: tuple[int, int]) -> Span:
    return replace(span, start=place[0], end=place[1])
