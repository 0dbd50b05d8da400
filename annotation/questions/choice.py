"""Choose one option."""

from collections.abc import Collection
from typing import Any

from annotation.questions.listed import Listed
from annotation.questions.showing import Showing
from annotation.questions.systems import Judging
from tabular.labels import as_number
from tabular.table import column_name
from tabular.winners import SAYS_TIE

SIDES_OF_THE_SCREEN = ("left", "right")
SAYS_YES = ("yes", "y", "true", "pass", "correct", "good")


class Choice(Listed, kw_only=True):
    TITLE = "Choose one"

    def judging(self, outputs: Collection[str]) -> Judging | None:
        """A choice between two outputs compares them. Numbers give a scale, and two other options a rate."""
        labels = {value: name for value, name in self.labels().items() if value != self.discard}
        sides = [value for value in labels if column_name(value) in outputs]
        if len(sides) == 2:
            ties = [
                v for v, name in labels.items() if any(SAYS_TIE.fullmatch(column_name(t)) for t in (v, name))
            ]
            scores = dict.fromkeys(ties, 0.5) | {sides[0]: 1, sides[1]: 0}
            return Judging("comparisons", tuple(map(column_name, sides)), scores)
        if len(labels) > 1 and not self.options_from and all(map(as_number, labels.values())):
            numbers = {value: float(as_number(name) or 0) for value, name in labels.items()}
            return Judging("ratings", scores=numbers, note="The options are taken as points on a scale.")
        if len(labels) != 2 or self.options_from:
            return None
        counted = next((v for v, name in labels.items() if column_name(name) in SAYS_YES), next(iter(labels)))
        scores = {value: float(value == counted) for value in labels}
        return Judging(
            "ratings", scores=scores, note=f"A score is the share of answers that are “{labels[counted]}”."
        )

    def places(self, trace: str) -> list[str]:
        if self.options_from:
            return list(filter(None, trace.split("|"))) if self.shuffle else self.options_from
        return list(SIDES_OF_THE_SCREEN)

    def exported(self, answer: Any, item: Showing) -> dict[str, Any]:
        return {"": answer} | ({"_text": self.from_item(item).get(answer)} if self.options_from else {})
