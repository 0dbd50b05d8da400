"""A span, and the one form in which a text's spans are stored."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from tabular.nested import parsed

MAX_SPANS = MAX_LINKS = 5000
EXAMPLE = 'a list such as [{"start": 0, "end": 5, "label": "Person"}]'


class Link(msgspec.Struct, frozen=True, order=True):
    """A relation from one span to another. `to` is the other's place in the list, counted from 0."""

    to: int
    label: str = ""


class Span(msgspec.Struct, frozen=True, omit_defaults=True):
    start: int
    end: int
    label: str
    # The answer to the follow-up choice, such as a severity.
    follow_up: str = ""
    # Spans with the same number refer to one thing. 0 is none.
    chain: int = 0
    links: tuple[Link, ...] = ()


def spans_in(given: Any, text: str | None = None) -> list[Span]:
    """The spans in a list or a cell, as objects or as [start, end, label]. Raises ValueError with what would be right.

    With the `text`, each must lie in it, and one that quotes its words as `text` must stand on them.
    """
    entries = parsed(given.strip()) if isinstance(given, str) else given
    if not isinstance(entries, list):
        raise ValueError(EXAMPLE)
    if len(entries) > MAX_SPANS:
        raise ValueError(f"a list of at most {MAX_SPANS:,} spans")
    tables = list(map(_as_table, entries))
    try:
        spans = msgspec.convert(tables, list[Span], strict=False)
    except msgspec.ValidationError:
        raise ValueError(EXAMPLE) from None
    for span, table in zip(spans, tables, strict=True):
        _check_place(span, table.get("text"), text)
    links = [(place, link.to) for place, span in enumerate(spans) for link in span.links]
    if len(links) > MAX_LINKS:
        raise ValueError(f"a list with at most {MAX_LINKS:,} links")
    if any(to == place or not 0 <= to < len(spans) for place, to in links):
        raise ValueError("a list in which each link goes to another of its spans, counted from 0")
    return spans


def in_order(spans: Sequence[Span], two_way: Collection[str] = ()) -> list[Span]:
    """The spans by position, each once, so that equal answers are equal lists.

    Chains are numbered by their first span, and a span alone is no chain. A link whose label is `two_way`
    starts from the earlier of its spans.
    """
    keys = [(span.start, span.end, span.label, span.follow_up) for span in spans]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    links: list[set[Link]] = [set() for _ in places]
    for key, span in zip(keys, spans, strict=True):
        for link in span.links:
            ends = places[key], places[keys[link.to]]
            source, target = sorted(ends) if link.label in two_way else ends
            if source != target:
                links[source].add(Link(target, link.label))
    chains = _chains([(places[key], span.chain) for key, span in zip(keys, spans, strict=True) if span.chain])
    return [Span(*key, chains.get(place, 0), tuple(sorted(links[place]))) for key, place in places.items()]


def relabelled(spans: Sequence[Span], labels: Mapping[str, str]) -> list[Span]:
    """The spans with other labels. One whose new label is empty goes, and its links with it."""
    kept = [place for place, span in enumerate(spans) if labels[span.label]]
    places = {old: new for new, old in enumerate(kept)}
    return [
        replace(
            span,
            label=labels[span.label],
            links=tuple(Link(places[link.to], link.label) for link in span.links if link.to in places),
        )
        for span in map(spans.__getitem__, kept)
    ]


def as_answer(spans: Sequence[Span]) -> list[dict[str, Any]]:
    """The spans as plain JSON, which is how a vote stores them."""
    return msgspec.json.decode(msgspec.json.encode(spans))


def _as_table(entry: Any) -> dict[str, Any]:
    if isinstance(entry, list) and 2 <= len(entry) <= 3:
        entry = dict(zip(("start", "end", "label"), entry, strict=False))
    if not isinstance(entry, dict):
        raise ValueError(EXAMPLE)
    table = {key: value for key, value in entry.items() if value is not None}
    label = table.get("label", "")
    return table | {"label": str(label).strip() if isinstance(label, str | int) else label}


def _check_place(span: Span, quoted: Any, text: str | None) -> None:
    where = f"{span.start} to {span.end}"
    if not 0 <= span.start < span.end:
        raise ValueError(f"a list of spans that end after they start, as {where} does not")
    if text is None:
        return
    if span.end > len(text):
        raise ValueError(f"a list of spans within the text's {len(text):,} characters, as {where} is not")
    if quoted is not None and str(quoted) != (found := text[span.start : span.end]):
        raise ValueError(
            f"a list of spans that stand on their words: {where} is {found[:40]!r}, not {str(quoted)[:40]!r}"
        )


def _chains(members: list[tuple[int, int]]) -> dict[int, int]:
    """By place, the number of its chain. Chains that share a span are one."""
    group_of: dict[int, set[int]] = {}
    firsts: dict[int, int] = {}
    for place, chain in members:
        ends = (group_of.setdefault(each, {each}) for each in (place, firsts.setdefault(chain, place)))
        smaller, larger = sorted(ends, key=len)
        if smaller is not larger:
            larger |= smaller
            group_of.update(dict.fromkeys(smaller, larger))
    groups = sorted({id(group): group for group in group_of.values() if len(group) > 1}.values(), key=min)
    return {place: number for number, group in enumerate(groups, 1) for place in group}
