"""Every figure of agreement on spans: among workers, and between two raters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from agreement.estimate import Estimate, ratio
from agreement.raters import NOTHING_SHARED
from agreement.spans.pooling import NO_TEXT, by_label, kappa, of_sums, pooled, word_alpha
from agreement.spans.scores import Backing, Scores
from agreement.spans.table import Spans

NO_SPAN = "nothing is marked on an item with two votes"
NO_PARTNER = "no two votes mark the same words"
NO_FOLLOW_UP = "no two votes give a follow-up for the same words"
NO_LINK = "nothing is linked on an item with two votes"
NO_LINKED_PAIR = "no two votes have both spans of a link"
NO_CHAIN = "there is no chain on an item with two votes"
NO_DIFFERENCE = "no two votes differ in their spans"


@dataclass(frozen=True)
class SpanAgreement:
    span_f1: Estimate
    overlap_f1: Estimate
    word_f1: Estimate
    krippendorff_alpha: Estimate
    label_f1: dict[str, Estimate]
    label_overlap_f1: dict[str, Estimate]
    # Of the spans that another vote lacks, the shares that differ in `place`, in `edges` and in `label`.
    differences: dict[str, Estimate]
    paired_label_agreement: Estimate
    paired_label_kappa: Estimate
    follow_up_agreement: Estimate
    follow_up_kappa: Estimate
    relation_f1: Estimate
    relation_f1_given_spans: Estimate
    relation_label_f1: dict[str, Estimate]
    chain_f1: Estimate


@dataclass(frozen=True)
class SpanComparison(SpanAgreement):
    """The first rater is the reference."""

    # By `span`, `overlap`, `word`, `relation` and `chain`.
    precision: dict[str, Estimate]
    recall: dict[str, Estimate]
    # How many both have answered.
    items: int


def span_f1(
    frame: Spans | pd.DataFrame, texts: pd.Series | None = None, threads: pd.Series | None = None
) -> Estimate:
    """The F1 between two workers on an item, where spans match only in start, end and label alike."""
    spans = Spans.of(frame, texts, threads)
    return pooled(spans, Scores(spans).exact, NO_SPAN)


def span_agreement(
    frame: Spans | pd.DataFrame, texts: pd.Series | None = None, threads: pd.Series | None = None
) -> SpanAgreement:
    """Every figure among the workers."""
    return _agreement(Scores(Spans.of(frame, texts, threads)))


def compare_spans(
    first: pd.Series, second: pd.Series, threads: pd.Series | None = None, texts: pd.Series | None = None
) -> SpanComparison:
    """Two raters' spans on the items that both have, with the second's precision and recall against the first."""
    items = first.dropna().index.intersection(second.dropna().index)
    votes = [
        pd.DataFrame({"item": items, "worker": number, "label": rater[items].to_numpy()})
        for number, rater in enumerate([first, second])
    ]
    spans = Spans.of(pd.concat(votes), texts, threads)
    scores = Scores(spans)
    kinds = {
        "span": scores.exact,
        "overlap": scores.overlap,
        "word": scores.words,
        "relation": scores.relations,
        "chain": scores.chains,
    }

    def of_rater(number: int, lacking: str) -> dict[str, Estimate]:
        return {
            kind: pooled(spans, each.only(spans.answers.worker[each.vote] == number), lacking)
            if kind != "word" or any(spans.texts)
            else Estimate(None, 0, NO_TEXT)
            for kind, each in kinds.items()
        }

    figures: dict[str, Any] = vars(_agreement(scores)) | {
        "chain_f1": _harmonic(spans, kinds["chain"]),
        "precision": of_rater(1, "the rater has none"),
        "recall": of_rater(0, "the reference has none"),
    }
    if not len(items):
        figures = {
            key: dict.fromkeys(found, NOTHING_SHARED) if isinstance(found, dict) else NOTHING_SHARED
            for key, found in figures.items()
        }
    return SpanComparison(**figures, items=len(items))


def _agreement(scores: Scores) -> SpanAgreement:
    spans, exact, overlap = scores.spans, scores.exact, scores.overlap
    return SpanAgreement(
        span_f1=pooled(spans, exact, NO_SPAN),
        overlap_f1=pooled(spans, overlap, NO_SPAN),
        word_f1=pooled(spans, scores.words, NO_SPAN if any(spans.texts) else NO_TEXT),
        krippendorff_alpha=word_alpha(scores),
        label_f1=by_label(spans, exact, spans.labels, NO_SPAN),
        label_overlap_f1=by_label(spans, overlap, spans.labels, NO_SPAN),
        differences=_differences(scores),
        paired_label_agreement=pooled(spans, scores.labels, NO_PARTNER),
        paired_label_kappa=kappa(spans, scores.labels, NO_PARTNER),
        follow_up_agreement=pooled(spans, scores.follow_ups, NO_FOLLOW_UP),
        follow_up_kappa=kappa(spans, scores.follow_ups, NO_FOLLOW_UP),
        relation_f1=pooled(spans, scores.relations, NO_LINK),
        relation_f1_given_spans=pooled(spans, scores.relations_given_spans, NO_LINKED_PAIR),
        relation_label_f1=by_label(spans, scores.relations, spans.links.labels, NO_LINK),
        chain_f1=pooled(spans, scores.chains, NO_CHAIN),
    )


def _differences(scores: Scores) -> dict[str, Estimate]:
    spans, found = scores.spans, scores.partners
    others = scores.others[spans.vote]
    kinds = {
        "place": others - found.any,
        "edges": found.same_label - found.equal,
        "label": found.any - found.same_label,
    }
    return {
        kind: of_sums(spans, spans.vote, [count, others - found.equal], ratio, NO_DIFFERENCE)
        for kind, count in kinds.items()
    }


def _harmonic(spans: Spans, backing: Backing) -> Estimate:
    """The F1 of two raters, where the backing that each gives the other may differ."""
    is_second = spans.answers.worker[backing.vote] == 1

    def statistic(sums: np.ndarray) -> np.ndarray:
        recall, precision = (np.nan_to_num(ratio(half)) for half in np.split(sums, 2, axis=1))
        return np.nan_to_num(2 * recall * precision / (recall + precision))

    columns = [column * own for own in (~is_second, is_second) for column in (backing.hits, backing.tries)]
    return of_sums(spans, backing.vote, columns, statistic, NO_CHAIN)
