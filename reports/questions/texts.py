"""Figures for a question whose answer is free: how it was entered, and the first of the answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

import agreement
from agreement.votes import thread_numbers
from annotation.models import Item
from annotation.plurals import counted
from annotation.questions.base import Question
from annotation.questions.text import PASTED, UNSEEN
from reports.figures import distributions
from reports.figures.comparisons import compare_closeness
from reports.figures.evidence import Evidence
from reports.figures.raters import raters_of
from reports.questions.base import Row, Section, Table
from reports.render.items import cut
from reports.render.numbers import listed

# The console's page of answers, and the export, have them all.
TEXTS_LISTED, LONGEST = 50, 1000


@dataclass(frozen=True)
class Matches:
    exact_match: agreement.Estimate


class Figures(Section, kw_only=True):
    CLOSENESS = {"exact_match": ("agreement word for word", "percent")}
    CROWD_IS = "each of its answers in turn"

    distinct: int
    median_length: float | None
    pasted: int
    unseen: int
    # Of the answers' lengths, in characters.
    distribution: list[distributions.Bin]
    texts: list[Row]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        frame = evidence.frame
        texts = list(map(str, frame["label"]))
        lengths = np.fromiter(map(len, texts), float, len(texts))
        first = frame.head(TEXTS_LISTED)
        keys = dict(Item.objects.filter(id__in=first["item"].tolist()).values_list("id", "key"))
        return cls(
            **evidence.basics(),
            **_closeness(evidence),
            distinct=len(set(texts)),
            median_length=float(np.median(lengths)) if texts else None,
            pasted=int((frame["trace"] == PASTED).sum()),
            unseen=int((frame["trace"] == UNSEEN).sum()),
            distribution=distributions.histogram(lengths, evidence.groups(frame)),
            texts=[
                {
                    "item": keys[row.item],
                    "worker": evidence.whole.names[row.worker],
                    "text": cut(str(row.label), LONGEST),
                    "entry": row.trace,
                }
                for row in first.itertuples()
            ],
        )

    def gist(self) -> str:
        return f"{self.distinct:,} different, {self.pasted:,} pasted" if self.answered else ""

    def verdict(self, who: str) -> str:
        if not self.answered:
            return "Nobody has written an answer yet."
        return f"{who} wrote {self._amount()}.{self._untyped()}"

    def for_methods(self) -> str:
        return f"Workers wrote {self._amount()}.{self._untyped()}" if self.answered else ""

    def lines(self) -> list[tuple[str, str]]:
        return [(f"{row['item']:.26}", cut(" ".join(row["text"].split()), 80)) for row in self.texts[:5]]

    def tables(self) -> Iterator[Table]:
        yield from super().tables()
        counts = {"Answers": self.answered, "Different": self.distinct, "Pasted": self.pasted}
        yield Table("Written answers.", list(counts), [[f"{count:,}" for count in counts.values()]])

    def _amount(self) -> str:
        return f"{counted(self.answered, 'answer')}, with a median of {self.median_length:,g} characters"

    def _untyped(self) -> str:
        kinds = {"pasted": self.pasted, "sent without the script that notes typing": self.unseen}
        said = [f"{n:,} {'was' if n == 1 else 'were'} {how}" for how, n in kinds.items() if n]
        return f" Of these, {listed(said)}." if said else ""


def _closeness(evidence: Evidence) -> Row:
    """How often two raters write the same. On an item, the crowd scores the share of its answers that do."""
    crowd: dict[int, list[Any]] = {}
    for item, text in zip(evidence.frame["item"].tolist(), evidence.frame["label"].tolist(), strict=True):
        crowd.setdefault(item, []).append(text)
    first, *others = raters_of(evidence, pd.Series(crowd, dtype=object), lambda label: isinstance(label, str))
    raters = [first, *(rater.with_labels(rater.labels.map(lambda text: [text])) for rater in others)]
    return compare_closeness(raters, lambda *pair: _matches(evidence.question, *pair), evidence.threads)


def _matches(question: Question, first: pd.Series, second: pd.Series, threads: pd.Series) -> Matches:
    items = first.index.intersection(second.index)
    shares = [
        sum(question.is_right(text, other) for text in texts) / len(texts)
        for texts, (other,) in zip(first[items], second[items], strict=True)
    ]
    return Matches(agreement.share(np.array(shares), thread_numbers(items, threads)))
