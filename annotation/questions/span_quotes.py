"""Spans that are given by their words, as people and language models write them, and not by offsets."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

from tabular.nested import objects, parsed
from tabular.spans.record import MAX_SPANS, Span
from tabular.spans.tokens import tokens


def located(given: Any, text: str) -> Any:
    """The list of spans, with offsets for each that has only its `text`. Raises ValueError where that is in doubt.

    Words that stand there several times need an `occurrence`, counted from 1, unless all of them are listed.
    Where every span has an `id`, links go by that.
    """
    entries = parsed(given.strip()) if isinstance(given, str) else given
    tables = objects(entries)
    if not tables or len(tables) < len(entries) or len(tables) > MAX_SPANS:
        return entries
    unplaced = Counter(str(each["text"]) for each in tables if _is_quote(each) and not each.get("occurrence"))
    seen: Counter[str] = Counter()
    spans = []
    for table in tables:
        if _is_quote(table):
            quote = str(table["text"])
            starts, number = occurrences(quote, text), str(table.get("occurrence") or "")
            if not number and len(starts) in (1, unplaced[quote]):
                seen[quote] += 1
                number = str(min(seen[quote], len(starts)))
            if not (number.isdecimal() and 1 <= int(number) <= len(starts)):
                has = f"has {len(starts)} times, so give its occurrence" if starts else "lacks"
                raise ValueError(
                    f"a list of spans that can be found: {quote[:40]!r} is one that the text {has}"
                )
            table = table | {"start": starts[int(number) - 1], "end": starts[int(number) - 1] + len(quote)}
        spans.append(table)
    return _linked_by_place(spans)


def quoted(span: Span, text: str) -> dict[str, Any]:
    """What `located` finds this span by."""
    quote = text[span.start : span.end]
    starts = occurrences(quote, text)
    if span.start not in starts:
        return {"text": quote, "start": span.start, "end": span.end}
    return {"text": quote} | ({"occurrence": starts.index(span.start) + 1} if len(starts) > 1 else {})


def occurrences(quote: str, text: str) -> list[int]:
    """Where these words start. Those within other words, as "he" is in "the", count only if there are no others."""
    starts = [found.start() for found in re.finditer(f"(?={re.escape(quote)})", text)] if quote else []
    edges = _edges(text)
    return [start for start in starts if start in edges and start + len(quote) in edges] or starts


@lru_cache(maxsize=16)
def _edges(text: str) -> frozenset[int]:
    return frozenset(edge for token in tokens(text) for edge in token)


def _is_quote(table: dict[str, Any]) -> bool:
    return "text" in table and table.get("start") is None


def _linked_by_place(spans: list[dict[str, Any]]) -> list[dict[str, Any]]:
    places = {str(span["id"]): place for place, span in enumerate(spans) if "id" in span}
    if len(places) < len(spans):
        return spans
    return [
        span
        | {
            "links": [
                link | {"to": places.get(str(link.get("to")), -1)} for link in objects(span.get("links"))
            ]
        }
        for span in spans
    ]
