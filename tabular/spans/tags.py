"""Spans as a tag for each token: BIO, IOB1, BIOES and BILOU."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from tabular.spans.record import Span

TAG = re.compile(r"O|[BIMESLU](?:[-_]\S.*)?")
OPENS, CLOSES = "BSU", "ELSU"
# The phrases of CoNLL-2003's third column, which stands beside its entities.
CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}


def are_tags(cells: Iterable[str]) -> bool:
    return all(map(TAG.fullmatch, set(cells)))


def without_chunks(tags: Mapping[int, Iterable[str]]) -> list[int]:
    """Of several columns of tags, those that are not of phrases, unless all are."""
    labels = {place: {tag[2:] for tag in each} - {""} for place, each in tags.items()}
    return [place for place, own in labels.items() if not own or not own <= CHUNKS] or list(labels)


def tagged_spans(words: Sequence[str], tags: Sequence[str]) -> list[Span]:
    """The spans on the words joined by spaces. An I that follows no tag of its label opens one, as in IOB1."""
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    spans: list[Span] = []
    open_label = None
    for start, after, tag in zip(starts, starts[1:], tags, strict=False):
        label = tag[2:]
        if tag != "O" and after > start + 1:
            goes_on = tag[0] not in OPENS and label == open_label
            spans.append(Span(spans.pop().start if goes_on else start, after - 1, label))
            open_label = None if tag[0] in CLOSES else label
        elif tag == "O":
            open_label = None
    return spans


def as_tag_label(label: str) -> str:
    """A label as it stands in a tag, which has no spaces."""
    return "_".join(label.split())
