"""Turns the answers to one question into judgments of systems. It reads no database."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement import systems as ranking
from agreement.systems.judgments import Judgments
from agreement.systems.penalties import Weights
from annotation.questions.ranked import Part
from errors import UserError
from reports.systems.outputs import Outputs

# More than a study has questions, or a question outputs.
MOST_PARTS = 1000
UNKNOWN_IF_EMPTY = ("length", "a_length", "b_length", "a_first", "position")


class Rows(NamedTuple):
    """A frame for a builder of `agreement.systems`. Its column `vote` has each answer's label in the index given."""

    frame: pd.DataFrame
    # Answers that are not in it: those that give no score, and those that lack a system or set one against itself.
    unscored: int = 0
    unnamed: int = 0


def rows_of(part: Part, outputs: Outputs, answers: pd.DataFrame) -> Rows:
    """`answers` has `item`, `label` as it is stored, and perhaps `worker` and `trace`."""
    places = outputs.ids.get_indexer(pd.Index(answers["item"]))
    frame = pd.DataFrame({"vote": answers.index, **outputs.about(places)})
    if "worker" in answers:
        frame["worker"] = answers["worker"].to_numpy()
    return BY_KIND[part.judging.kind](part, outputs, answers, places, frame)


def judgments_of(
    kind: str, frames: Iterable[pd.DataFrame], outputs: Outputs, lower_is_better: bool
) -> Judgments:
    """Where the chosen output is the worse one, each comparison is turned round."""
    frame = pd.concat(
        [each.assign(vote=each["vote"] * MOST_PARTS + n) for n, each in enumerate(frames)], ignore_index=True
    )
    frame = frame.drop(
        columns=[name for name in UNKNOWN_IF_EMPTY if name in frame and frame[name].isna().all()]
    )
    if kind == "ratings":
        return ranking.ratings(frame.drop(columns="vote"), lower_is_better)
    if kind == "errors":
        return ranking.errors(frame, outputs.weights or None)
    if kind == "rankings":
        return ranking.orders(frame.assign(rank=MOST_PARTS - frame["rank"]) if lower_is_better else frame)
    frame = frame.drop(columns="vote")
    return ranking.comparisons(frame.assign(won=1 - frame["won"]) if lower_is_better else frame)


def _ratings(
    part: Part, outputs: Outputs, answers: pd.DataFrame, places: np.ndarray, frame: pd.DataFrame
) -> Rows:
    [output] = part.judging.outputs
    frame = frame.assign(
        system=outputs.system(output)[places],
        length=outputs.length(output)[places],
        score=_scores(part, answers),
    )
    return _usable(frame, frame["score"].notna(), frame["system"] != "")


def _comparisons(
    part: Part, outputs: Outputs, answers: pd.DataFrame, places: np.ndarray, frame: pd.DataFrame
) -> Rows:
    for side, output in zip("ab", part.judging.outputs, strict=True):
        frame[side], frame[f"{side}_length"] = outputs.system(output)[places], outputs.length(output)[places]
    first, second = (_positions(part, answers, output) for output in part.judging.outputs)
    frame["a_first"] = np.where(np.isnan(first + second), np.nan, first < second)
    frame["won"] = _scores(part, answers)
    return _usable(
        frame, frame["won"].notna(), (frame["a"] != "") & (frame["b"] != "") & (frame["a"] != frame["b"])
    )


def _rankings(
    part: Part, outputs: Outputs, answers: pd.DataFrame, places: np.ndarray, frame: pd.DataFrame
) -> Rows:
    """A row for each output in an answer. Of a system that has several there, none is used."""
    orders, each = answers["label"].tolist(), []
    for output in part.judging.outputs:
        ranks = [order.index(output) + 1 if output in order else 0 for order in orders]
        rows = frame.assign(
            system=outputs.system(output)[places],
            length=outputs.length(output)[places],
            rank=np.array(ranks, int),
            position=_positions(part, answers, output),
        )
        each.append(rows[(rows["rank"] > 0) & (rows["system"] != "")])
    rows = pd.concat(each)
    rows = rows[~rows.duplicated(["vote", "system"], keep=False)]
    rows = rows[rows.duplicated("vote", keep=False)]
    return Rows(rows, unnamed=len(frame) - rows["vote"].nunique())


def _errors(
    part: Part, outputs: Outputs, answers: pd.DataFrame, places: np.ndarray, frame: pd.DataFrame
) -> Rows:
    """A row for each span, and one without a category for an answer that marks nothing."""
    [output] = part.judging.outputs
    frame = frame.assign(system=outputs.system(output)[places], length=outputs.length(output)[places])
    marked = [spans or [{}] for spans in answers["label"].tolist()]
    spans = list(chain.from_iterable(marked))
    kinds = [(span.get("follow_up") or "", span.get("label", "")) for span in spans]
    weights = Weights(outputs.weights)
    graded = {kind: _graded(*kind, weights) for kind in set(kinds)}
    rows = frame.iloc[np.repeat(np.arange(len(frame)), list(map(len, marked)))].assign(
        severity=[graded[kind][0] for kind in kinds], category=[graded[kind][1] for kind in kinds]
    )
    return Rows(rows[rows["system"] != ""], unnamed=int((frame["system"] == "").sum()))


def _graded(follow_up: str, label: str, weights: Weights) -> tuple[str, str]:
    """A span's severity and category. Without a follow-up it is minor, unless its label has a weight of its own."""
    if follow_up or not label:
        return follow_up, label
    try:
        weights.of(label)
    except UserError:
        return "minor", label
    return label, ""


def _scores(part: Part, answers: pd.DataFrame) -> np.ndarray:
    codes, labels = pd.factorize(answers["label"].to_numpy(object))
    if part.judging.scores is None:
        return pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce").to_numpy(float)[codes]
    return np.array([part.judging.scores.get(label, np.nan) for label in labels], float)[codes]


def _positions(part: Part, answers: pd.DataFrame, output: str) -> np.ndarray:
    """For each answer, the output's place on the screen, from 1. NaN where that is not on record."""
    if "trace" not in answers:
        return np.full(len(answers), np.nan)
    codes, traces = pd.factorize(answers["trace"].to_numpy(object))
    orders = map(part.question.places, traces)
    return np.array([order.index(output) + 1 if output in order else np.nan for order in orders], float)[
        codes
    ]


def _usable(frame: pd.DataFrame, is_scored: pd.Series, is_named: pd.Series) -> Rows:
    return Rows(frame[is_scored & is_named], int((~is_scored).sum()), int((is_scored & ~is_named).sum()))


BY_KIND = {"ratings": _ratings, "comparisons": _comparisons, "rankings": _rankings, "errors": _errors}
