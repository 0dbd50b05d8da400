"""A study's votes on a question of spans, and which parts of them are the workers' own."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

import agreement
from agreement.spans import Spans
from agreement.spans.scores import Scores
from agreement.spans.workers import span_profiles, vote_figures
from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.showing import Showing
from annotation.questions.span_scheme import SpanScheme
from tabular.spans.record import Span


def scheme_of(question: Question) -> SpanScheme:
    assert isinstance(question, SpanScheme)
    return question


def texts_of(scheme: SpanScheme, items: Mapping[int, Showing]) -> pd.Series:
    return pd.Series({item_id: scheme.text_of(item) for item_id, item in items.items()}, dtype=object)


def crowd_spans(study: Study, scheme: SpanScheme, spans: Spans) -> pd.DataFrame:
    """Each item's merged spans, by the study's method."""
    return agreement.merge_spans(spans, method=study.method, fixed=scheme.fixed)


def parts_given(scheme: SpanScheme, labels_are_open: bool) -> list[str]:
    """What workers gave, the main thing first. `labels_are_open` where some fixed spans came without one."""
    asked = {
        "spans": not scheme.fixed,
        "relations": scheme.relations,
        "chains": scheme.chains,
        "labels": labels_are_open if scheme.fixed else len(scheme.options) > 1,
        "follow_ups": scheme.follow_up,
    }
    return [part for part, is_asked in asked.items() if is_asked]


def backings(scheme: SpanScheme, scores: Scores, spans_by: str) -> list[str]:
    """The names in `Scores` by which votes are set against each other. That of the spans covers their labels."""
    labels_differ = scheme.fixed and bool((scores.labels.hits < scores.labels.tries).any())
    parts = parts_given(scheme, labels_differ)
    return [spans_by if part == "spans" else part for part in parts if part != "labels" or scheme.fixed]


def fixed_spans(scheme: SpanScheme, items: Mapping[int, Showing]) -> Iterator[tuple[int, Span]]:
    """Each span that an item brings and workers must keep, after the item's id."""
    for item_id, item in items.items() if scheme.fixed else ():
        with suppress(ValueError):
            yield from ((item_id, span) for span in scheme.brought_by(item))


def only_at(places: set[tuple[int, int, int]], items: Any, answers: pd.Series) -> pd.Series:
    """The answers with just their spans in these places, and without links."""
    kept = [
        [span | {"links": []} for span in answer if (item, span["start"], span["end"]) in places]
        for item, answer in zip(items, answers, strict=True)
    ]
    return pd.Series(kept, answers.index, object)


def profiles_of(scheme: SpanScheme, frame: pd.DataFrame) -> pd.DataFrame:
    """Each worker against the others. By characters, a word too many costs little, and marking everything much."""
    scores = Scores(Spans.of(frame))
    return span_profiles(vote_figures(scores, backings(scheme, scores, "characters")))
