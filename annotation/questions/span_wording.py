"""Spans in words: for a worker's feedback or a report, and for a language model."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import regex

from annotation.questions.options import Option
from annotation.questions.span_quotes import quoted
from annotation.questions.span_scheme import SpanScheme, names_of
from tabular.nested import objects, parsed
from tabular.spans.record import Span

LONGEST_QUOTE = 80
FENCED = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL)
RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}]")


def in_words(scheme: SpanScheme, spans: Sequence[Span], text: str) -> str:
    """Such as "Ada (Person); Acme (Firm); Ada → Works for → Acme". Empty for no work."""
    quotes = [_shortened(text[span.start : span.end]) for span in spans]
    labels = scheme.labels() if len(scheme.options) > 1 else {}
    follow_ups, relations = names_of(scheme.follow_up), names_of(scheme.relations)
    parts, chains = [], defaultdict(list)
    for span, quote in zip(spans, quotes, strict=True):
        about = ", ".join(filter(None, [labels.get(span.label), follow_ups.get(span.follow_up)]))
        if not scheme.is_linking:
            parts.append(f"{quote} ({about})" if about else quote)
        if span.chain:
            chains[span.chain].append(quote)
    for span, quote in zip(spans, quotes, strict=True):
        for link in span.links:
            arrow = "↔" if link.label in scheme.two_way else "→"
            parts.append(_joined_by(arrow, quote, relations.get(link.label, link.label), quotes[link.to]))
    return "; ".join([*parts, *map(" = ".join, chains.values())])


def for_a_model(scheme: SpanScheme, given: Sequence[Span], text: str) -> str:
    """The text, any spans to start from, and the form of the reply."""
    keys = ['"text": its words, copied exactly']
    keys.append(
        '"occurrence": only where these words stand in the text more than once, which one it is, from 1'
    )
    if len(scheme.options) > 1:
        keys.append(f'"label": one of {_listed(scheme.options)}')
    if scheme.follow_up:
        keys.append(
            f'"follow_up": {scheme.follow_up_prompt or "its kind"}, one of {_listed(scheme.follow_up)}'
        )
    if scheme.chains:
        keys.append('"chain": a number from 1, the same for all spans that refer to one thing')
    if scheme.relations:
        keys.append('"id": its number in your list, from 1')
        keys.append(
            f'"links": its relations, each {{"to": an id, "label": one of {_listed(scheme.relations)}}}'
        )
    parts = [f"The text to mark:\n{text}"]
    if given:
        rule = "Keep these spans, and fill in what they lack" if scheme.fixed else "Correct these spans"
        entries = [_entry(scheme, span, number, text) for number, span in enumerate(given, 1)]
        parts.append(f"{rule}:\n{json.dumps(entries, ensure_ascii=False)}")
    if scheme.fixed:
        rules = "It has all of these spans, and no others."
    else:
        rules = "It is [] if there is nothing to mark." + (
            "" if scheme.overlap else " Spans must not overlap."
        )
    reply = f"Reply with a JSON list, and nothing else. {rules} Each span has:"
    return "\n\n".join([*parts, "\n- ".join([reply, *keys])])


def list_in(reply: str) -> list[dict[str, Any]]:
    """A model's spans, each with its words and the `id` that its links go by, or ValueError."""
    listed = parsed(found[1] if (found := FENCED.fullmatch(reply.strip())) else reply.strip())
    if listed != objects(listed) or not all("text" in span for span in listed):
        raise ValueError("a list of spans that each quote their words")
    spans = [{"id": number} | span for number, span in enumerate(listed, 1)]
    links = [span["links"] for span in spans if span.get("links")]
    has_own_ids = len({str(span["id"]) for span in spans}) == len(spans)
    if links and not (has_own_ids and all(each == objects(each) for each in links)):
        raise ValueError("a list whose links each name one span by its id")
    return spans


def _joined_by(arrow: str, *parts: str) -> str:
    """Held from left to right, since an arrow does not turn round with the words."""
    if not any(map(RIGHT_TO_LEFT.search, parts)):
        return f" {arrow} ".join(parts)
    return "\u2066" + f" {arrow} ".join(f"\u2068{part}\u2069" for part in parts) + "\u2069"


def _entry(scheme: SpanScheme, span: Span, number: int, text: str) -> dict[str, Any]:
    links = [{"to": link.to + 1, "label": link.label} for link in span.links]
    more = {"label": span.label, "follow_up": span.follow_up, "chain": span.chain, "links": links}
    id_ = {"id": number} if scheme.relations else {}
    return id_ | quoted(span, text) | {key: value for key, value in more.items() if value}


def _listed(options: Sequence[Option]) -> str:
    def described(option: Option) -> str:
        notes = "; ".join(filter(None, [option.name if option.name != option.value else "", option.help]))
        return json.dumps(option.value, ensure_ascii=False) + (f" ({notes})" if notes else "")

    return ", ".join(map(described, options))


def _shortened(quote: str) -> str:
    quote = " ".join(quote.split())
    return (
        quote
        if len(quote) <= LONGEST_QUOTE
        else f"{quote[: LONGEST_QUOTE // 2]} … {quote[-LONGEST_QUOTE // 2 :]}"
    )
