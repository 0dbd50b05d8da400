"""The studies to start from for a dataset that has images or audio."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.datasets.columns import Columns
from annotation.media.kinds import AUDIO, IMAGE
from annotation.questions.rank import MAX_RANKED
from console.builder import guessing


class Wording(NamedTuple):
    noun: str
    verb: str
    # The gallery's file for a comparison, and what a rating asks.
    comparison: str
    rating: str


WORDING = {
    IMAGE: Wording("image", "Look at", "compare_images", "How good is this image?"),
    AUDIO: Wording("clip", "Listen to", "compare_audio", "How good does this clip sound?"),
}
POINTS = ["1 - bad", "2 - poor", "3 - fair", "4 - good", "5 - excellent"]
LEADS_IN = r"input|source|original|context|prompt|query"


def rivals_among(columns: Columns) -> list[str]:
    """The columns of one kind that may each hold a version of one thing."""
    if columns.pair:
        return columns.pair if set(columns.pair) <= set(columns.media) else []
    free = [name for name in columns.media if not (_leads_in(name) or guessing.TELLING.search(name))]
    groups = [[name for name in free if columns.media[name] == kind] for kind in WORDING]
    group = max(groups, key=len)
    return group[:MAX_RANKED] if len(group) > 1 else []


def media_starts(
    columns: Columns, texts: list[dict[str, str]], labels: list[str], tie: bool
) -> Iterator[tuple[str, str, dict[str, Any], dict[str, Any]]]:
    """For each study: its key, its file in the gallery, its own settings, and those of its first question.

    `texts` are the fields that stand with the media. No file's column has a title, which may be its system's name.
    """
    rivals = rivals_among(columns)
    judged = rivals[0] if rivals else columns.text if columns.text in columns.media else _likeliest(columns)
    kind = columns.media[judged]
    noun, verb, comparison, rating = WORDING[kind]
    lead = [
        {"column": name, "title": "", "as": columns.media[name]}
        for name in columns.media
        if name not in (*rivals, judged) and (name in dict(columns.context) or _leads_in(name))
    ]
    if rivals:
        pair = rivals[:2]
        own = {"fields": pair, "as": kind, "ids": guessing.systems_of(pair, columns.names), "tie": tie}
        yield comparison, comparison, {"show": lead + texts}, own
    if len(rivals) > 2:
        said = _said(f"Put the {noun}s in order", f"{verb} all of the {noun}s, and put the best first.")
        own = {"fields": rivals, "as": kind, "prompt": f"Which {noun} is best, and which is worst?"}
        yield "rank", "rank", said | {"show": lead + texts}, own
    if columns.pair:
        return
    alone = [*lead, {"column": judged, "title": "", "as": kind}]
    said = _said(f"Classify the {noun}", f"{verb} each {noun}, and choose the label that fits it best.")
    yield "classify", "classify", said | {"show": alone + texts}, {"options": labels} if labels else {}
    said = _said(f"Rate the {noun}", f"{verb} each {noun}, and rate it.")
    questions = [{"key": "quality", "type": "scale", "prompt": rating, "options": POINTS}]
    yield f"rate_{kind}", "classify", said | {"show": alone + texts, "questions": questions}, {}
    if kind == AUDIO:
        # A text beside it may be its transcript.
        yield "transcribe", "transcribe", {"show": alone}, {}


def _likeliest(columns: Columns) -> str:
    """Of columns that are no rivals, the one to judge."""
    return min(columns.media, key=lambda name: (bool(guessing.TELLING.search(name)), _leads_in(name)))


def _leads_in(name: str) -> bool:
    return bool(re.search(LEADS_IN, name))


def _said(title: str, sentence: str) -> dict[str, Any]:
    return {"title": title, "description": sentence, "instructions": sentence, "seconds_per_item": 15}
