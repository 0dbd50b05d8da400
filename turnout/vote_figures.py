"""The labels and figures that `agreement` gives for each type of label."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

import pandas as pd
from msgspec.json import decode

import agreement
from agreement.spans import Spans
from annotation.studies.counting import Recoding, undone
from annotation.studies.frames import recode
from errors import UserError
from reports.figures.span_raters import of_fixed
from reports.render.span_findings import how_they_differ

Found = tuple[pd.DataFrame, dict[str, Any]]
NOMINAL = ("observed_agreement", "fleiss_kappa", "cohen_kappa", "krippendorff_alpha", "gwet_ac1")


class Given(NamedTuple):
    # All votes, for the labels by item, and the sample of them for the figures.
    frame: pd.DataFrame
    sample: pd.DataFrame
    method: str
    discard: str | None
    recoding: Recoding
    # Only where spans were fixed: the item, start and end of those that came without a label.
    unlabelled: set[tuple[Any, int, int]] | None = None

    def counted(self, votes: pd.DataFrame) -> pd.DataFrame:
        return votes.assign(label=recode(self.recoding, votes["label"], votes["item"]))

    def rated(self, votes: pd.DataFrame) -> pd.DataFrame:
        """Without the items that were discarded, as the point that discards one is no rating."""
        return votes[~votes["item"].isin(self.frame.loc[self.frame["label"] == self.discard, "item"])]


def _choice(given: Given) -> Found:
    votes = agreement.Votes.of(given.counted(given.frame))
    figures = agreement.summarise(votes if given.sample is given.frame else given.counted(given.sample))
    labels = agreement.infer(votes, given.method, given.discard).labels
    return labels.assign(label=recode(undone(given.recoding), labels["label"])), {
        **figures,
        "method": given.method,
    }


def _multi(given: Given) -> Found:
    lists = {cell: json.loads(cell) for cell in given.frame["label"].unique()}
    frame, ticked = (
        votes.assign(label=votes["label"].map(lists.get)) for votes in (given.frame, given.sample)
    )
    counted = given.counted(ticked) if given.recoding else None
    figures = _nominal(given.sample) | agreement.summarise_sets(ticked, counted=counted)
    return agreement.majority_sets(frame), {**figures, "method": "majority"}


def _number(given: Given) -> Found:
    labels = agreement.item_means(given.rated(given.frame))
    labels.insert(1, "outcome", "mean")
    return labels, {**agreement.summarise_numbers(given.rated(given.sample)), "method": "mean"}


def _scale(given: Given) -> Found:
    labels, figures = _number(given)
    return labels, _nominal(given.sample) | figures


def _spans(given: Given) -> Found:
    answers = pd.Series(list(map(decode, given.frame["label"].tolist())), given.frame.index, object)
    frame = given.frame.assign(label=answers)
    spans = Spans.of(frame)
    sample = spans if given.sample is given.frame else Spans.of(frame.loc[given.sample.index])
    figures = agreement.summarise_spans(sample)
    if given.unlabelled is not None:
        figures = of_fixed(figures, frame.loc[given.sample.index], given.unlabelled, None)
    said = how_they_differ(figures["differences"])
    merged = agreement.merge_spans(spans, method=given.method, fixed=given.unlabelled is not None)
    return merged.rename(columns={"label": "spans"}), {**figures, "differ_on": said, "method": given.method}


def _nominal(sample: pd.DataFrame) -> dict[str, Any]:
    """The figures that take each distinct answer as a label, undefined where there are too many."""
    try:
        return agreement.summarise(sample)
    except UserError:
        undefined = agreement.Estimate(None, 0, "there are too many different answers")
        return {key: asdict(undefined) for key in NOMINAL} | {"label_kappa": {}}


FIGURES = {"choice": _choice, "multi": _multi, "scale": _scale, "number": _number, "spans": _spans}
