"""How often each label of an upload occurs, as a small table with bars."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tabular.labels import as_number

LABELS_SHOWN = 12


class Bar(NamedTuple):
    label: str
    times: int
    # Its length, beside that of the commonest label.
    percent: int
    is_wrong: bool


@dataclass
class Tally:
    # The headings above the labels, and above their counts.
    title: str
    unit: str
    counts: Mapping[str, int]
    # The labels that are none of their question's options.
    wrong: Collection[str] = ()

    def bars(self) -> list[Bar]:
        """The commonest labels, and before them any wrong ones. A scale's points stand in their own order."""
        labels = sorted(self.counts, key=lambda label: (label not in self.wrong, -self.counts[label]))
        labels, most = labels[:LABELS_SHOWN], max(self.counts.values())
        numbers = {label: number for label in labels if (number := as_number(label)) is not None}
        if len(numbers) == len(labels):
            labels.sort(key=lambda label: float(numbers[label]))
        return [
            Bar(label, self.counts[label], round(100 * self.counts[label] / most), label in self.wrong)
            for label in labels
        ]

    def more(self) -> int:
        """How many labels have no bar."""
        return max(len(self.counts) - LABELS_SHOWN, 0)
