"""The items on whose spans workers differ most: the text around the dispute, and who marked what."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from agreement.spans.scores import Scores
from agreement.spans.workers import discord
from annotation.fields.markable import markable
from annotation.questions.span_page import in_shown
from annotation.questions.span_scheme import SpanScheme, names_of
from annotation.work.items import showing
from reports.figures.disputes import described, most_disputed, with_answers
from reports.figures.evidence import Evidence
from reports.figures.span_votes import backings
from tabular.spans.record import Span, spans_in

CLAIMS_LISTED, MEMBERS_NAMED, LONGEST_QUOTE = 8, 5, 60
# In characters: a text that is shown whole, what stands on each side of a span, and the most of one span.
WHOLE, AROUND, OF_A_SPAN = 500, 50, 200
OUTER_SPACE = re.compile(r"^\s+|(?<=\S)\s+$")
Place = tuple[int, int]


class Claim(NamedTuple):
    """A span, a link or a chain that a vote has."""

    places: tuple[Place, ...]
    text: str
    # Its labels, in words.
    about: str = ""


def disputed_spans(evidence: Evidence, scheme: SpanScheme, scores: Scores) -> list[dict[str, Any]]:
    """Each has the text as `pieces`, and as `answers` what only some of its `votes` have."""
    rows = []
    for item, given in with_answers(
        evidence, most_disputed(discord(scores, backings(scheme, scores, "exact")))
    ):
        shown = showing(evidence.study, item)
        text = markable(scheme.text_of(shown), shown.masks_handles, scheme.snap == "words")
        votes = [in_shown(spans_in(answer), text) for answer in given]
        counts = Counter(claim for spans in votes for claim in set(_claims(scheme, spans, text.text)))
        open_ = sorted(claim for claim, count in counts.items() if count < len(votes))
        listed = sorted(sorted(open_, key=lambda claim: abs(2 * counts[claim] - len(votes)))[:CLAIMS_LISTED])
        places = [place for claim in listed for place in claim.places[:MEMBERS_NAMED]]
        pieces = _pieces(text.text, votes, places)
        answers = [{"text": each.text, "about": each.about, "votes": counts[each]} for each in listed]
        if blank := sum(not any(s.links or s.chain or not scheme.is_linking for s in vote) for vote in votes):
            nothing = "Nothing to link" if scheme.is_linking else "Nothing to mark"
            answers.append({"text": "", "about": nothing, "votes": blank})
        rows.append(
            described(evidence, item, False, scheme.field)
            | {"text": "".join(piece["text"] for piece in pieces), "pieces": pieces, "votes": len(votes)}
            | {"answers": answers, "more": len(open_) - len(listed)}
        )
    return rows


def _claims(scheme: SpanScheme, spans: Sequence[Span], text: str) -> Iterator[Claim]:
    labels = scheme.labels() if len(scheme.options) > 1 else {}
    follow_ups, relations = names_of(scheme.follow_up), names_of(scheme.relations)
    places = [(span.start, span.end) for span in spans]
    quotes, chains = [_quote(text[start:end]) for start, end in places], defaultdict(list)
    for n, span in enumerate(spans):
        about = ", ".join(filter(None, [labels.get(span.label), follow_ups.get(span.follow_up)]))
        yield Claim((places[n],), quotes[n], about)
        for link in span.links:
            arrow = "↔" if link.label in scheme.two_way else "→"
            words = f"{quotes[n]} {arrow} {quotes[link.to]}"
            ends = (places[n], places[link.to])
            yield Claim(ends, words, relations.get(link.label, link.label))
        if span.chain:
            chains[span.chain].append(n)
    for members in chains.values():
        more = f"Chain of {len(members)}"
        words = " = ".join(quotes[n] for n in members[:MEMBERS_NAMED])
        yield Claim(
            tuple(places[n] for n in members), words + (" = …" if members[MEMBERS_NAMED:] else ""), more
        )


def _quote(words: str) -> str:
    """A space at either end is shown, since it makes another span."""
    words, half = " ".join(OUTER_SPACE.sub("␣", words).split()), LONGEST_QUOTE // 2
    if len(words) <= LONGEST_QUOTE:
        return words
    return f"{words[:half].rsplit(' ', 1)[0]} … {words[-half:].split(' ', 1)[-1]}"


def _pieces(text: str, votes: list[list[Span]], places: list[Place]) -> list[dict[str, Any]]:
    """The text around these places, cut wherever the number of `votes` that mark it changes."""
    counts, is_shown = np.zeros(len(text), int), np.full(len(text), len(text) <= WHOLE)
    for spans in votes:
        marked = np.zeros(len(text), bool)
        for span in spans:
            marked[span.start : span.end] = True
        counts += marked
    for start, end in places:
        for first, past in (
            (start, min(start + OF_A_SPAN // 2, end)),
            (max(end - OF_A_SPAN // 2, start), end),
        ):
            is_shown[_between_words(text, first - AROUND, past + AROUND)] = True
    pieces, done = [], 0
    for count, run in groupby(np.where(is_shown, counts, -1).tolist()):
        size = len(list(run))
        words = " […] " if count < 0 else text[done : done + size]
        # The count is written after a piece, and belongs before its last space.
        parts = [words.rstrip(), words[len(words.rstrip()) :]] if count > 0 else [words]
        pieces += [{"text": part, "votes": max(count, 0)} for part in parts if part]
        done += size
    return pieces


def _between_words(text: str, start: int, end: int) -> slice:
    """The same stretch, cut at spaces where any are near."""
    first = text.find(" ", start, start + AROUND // 2) + 1 if start > 0 else 0
    past = text.rfind(" ", end - AROUND // 2, end) if end < len(text) else end
    return slice(first or max(start, 0), past if past > 0 else end)
