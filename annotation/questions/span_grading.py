"""How near a worker's spans come to those of a check."""

from collections import defaultdict
from collections.abc import Sequence

from tabular.spans.record import Span


def likeness(answer: Sequence[Span], known: Sequence[Span], is_linking: bool = False) -> float:
    """The lowest F1 over the parts that the known answer has: marked characters, relations and chains.

    Characters count, and not spans, so that a word too many costs little and marking everything costs much.
    A follow-up counts only where every known span has one. In `is_linking`, a known lack of links counts too.
    """
    by_follow_up = all(span.follow_up for span in known)
    scores = [_character_f1(_covered(answer, by_follow_up), _covered(known, by_follow_up))]
    counterparts = [_counterpart(span, known) for span in answer]
    if is_linking or any(span.links for span in known):
        scores.append(_f1(_links(answer, counterparts), _links(known, range(len(known)))))
    if is_linking or any(span.chain for span in known):
        scores.append(_chain_f1(answer, known, counterparts))
    return min(scores)


def keeps(spans: Sequence[Span], given: Sequence[Span]) -> bool:
    """Whether the spans stand just where the given ones do, and have any label that those had."""
    labelled = {(span.start, span.end, span.label) for span in spans}
    return (
        len(spans) <= len(given)
        and {(span.start, span.end) for span in spans} == {(span.start, span.end) for span in given}
        and all((span.start, span.end, span.label) in labelled for span in given if span.label)
    )


def _covered(spans: Sequence[Span], by_follow_up: bool) -> dict[tuple[str, str], int]:
    """By label and follow-up, a bit for each character that is marked."""
    covered: dict[tuple[str, str], int] = defaultdict(int)
    for span in spans:
        covered[span.label, span.follow_up if by_follow_up else ""] |= (1 << span.end) - (1 << span.start)
    return covered


def _character_f1(first: dict[tuple[str, str], int], second: dict[tuple[str, str], int]) -> float:
    shared = sum((bits & second.get(kind, 0)).bit_count() for kind, bits in first.items())
    total = sum(bits.bit_count() for each in (first, second) for bits in each.values())
    return 2 * shared / total if total else 1


def _counterpart(span: Span, known: Sequence[Span]) -> int:
    """The place of the known span that is most like this one. Without any, a number that none has."""

    def nearness(place: int) -> tuple[float, bool]:
        other = known[place]
        shared = min(span.end, other.end) - max(span.start, other.start)
        return shared / (max(span.end, other.end) - min(span.start, other.start)), span.label == other.label

    touching = [
        place for place, other in enumerate(known) if other.start < span.end and span.start < other.end
    ]
    return max(touching, key=nearness, default=-1 - span.start)


def _links(spans: Sequence[Span], places: Sequence[int]) -> set[tuple[int, int, str]]:
    return {(places[n], places[link.to], link.label) for n, span in enumerate(spans) for link in span.links}


def _f1(first: set[tuple[int, int, str]], second: set[tuple[int, int, str]]) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1


def _chain_f1(answer: Sequence[Span], known: Sequence[Span], counterparts: Sequence[int]) -> float:
    """The F1 of the pairs of spans that share a chain."""
    members: list[dict[object, set[int]]] = [defaultdict(set), defaultdict(set), defaultdict(set)]
    given, wanted, both = members
    for place, span in enumerate(known):
        if span.chain:
            wanted[span.chain].add(place)
    for place, span in zip(counterparts, answer, strict=True):
        if span.chain:
            given[span.chain].add(place)
            if place >= 0 and known[place].chain:
                both[span.chain, known[place].chain].add(place)
    pairs = [sum(len(chain) * (len(chain) - 1) for chain in each.values()) for each in members]
    return 2 * pairs[2] / (pairs[0] + pairs[1]) if pairs[0] + pairs[1] else 1
