"""How the votes on a question with labels split, by item and by worker."""

from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

import agreement
from agreement import Votes
from agreement.truth import Inference
from agreement.workers import worker_profiles
from annotation.questions.compare import MIRROR, SIDES
from reports.figures.evidence import Evidence

MIN_COMMON_ITEMS = 10
# The export `pairs` has all of them.
WORKERS_COMPARED, PAIRS_LISTED = 200, 200
WORKERS_CHARTED = 300


def consensus(votes: Votes, of: int) -> list[dict[str, Any]]:
    """For each size of majority, the share of fully voted items that have it, and that have it or more."""
    splits = agreement.vote_splits(votes, of)
    total, so_far, rows = sum(splits.values()), 0, []
    for agreeing, items in splits.items():
        so_far += items
        if total and (items or (agreeing > of / 2 and of < 10)):
            rows.append(
                {
                    "agreeing": agreeing,
                    "of": of,
                    "items": items,
                    "share": items / total,
                    "at_least": so_far / total,
                }
            )
    return rows


def outcomes(evidence: Evidence, crowd: pd.DataFrame) -> dict[str, Any]:
    """How many items have each label as files have it, are tied, are discarded or have no votes."""
    question = evidence.question
    won = evidence.answers.as_stored(question, crowd["label"].dropna()).value_counts()
    return {
        "labels": [
            {"label": label, "name": name, "items": int(won.get(label, 0))}
            for label, name in question.labels().items()
            if label != question.discard
        ],
        "ties": int((crowd["outcome"] == "tie").sum()),
        "discarded": int((crowd["outcome"] == "discarded").sum()),
        "no_votes": evidence.items_without_votes(),
    }


def chose_first(frame: pd.DataFrame) -> pd.Series:
    """For each row that chose one of two texts in a known order, whether it chose the one that stood first."""
    shuffled = frame[frame["trace"].isin([SIDES, SIDES[::-1]])]
    shuffled = shuffled[shuffled["stored_label"].isin(list(MIRROR))]
    chose_a = shuffled["stored_label"].isin([label for label in MIRROR if label[0] == SIDES[0]])
    return (shuffled["trace"] == SIDES) == chose_a


def position_bias(frame: pd.DataFrame) -> dict[str, Any] | None:
    """The share of votes for whichever stood first. It is a habit of workers, so they are what is resampled."""
    first = chose_first(frame)
    if first.empty:
        return None
    return asdict(agreement.share(first.to_numpy(float), pd.factorize(frame["worker"][first.index])[0]))


def between_workers(evidence: Evidence, votes: Votes, sample: Votes, crowd: Inference) -> dict[str, Any]:
    """Kappa for each two workers, and how often the others agree with each of the busiest."""
    names, least = evidence.whole.names, min(MIN_COMMON_ITEMS, evidence.study.item_count)
    pairs = islice(agreement.worker_pairs(sample, least, WORKERS_COMPARED), PAIRS_LISTED)
    profiles = worker_profiles(votes).assign(place=np.arange(len(votes.workers)))
    return {
        "min_common_items": least,
        "worker_pairs": [{"first": names[a], "second": names[b], **asdict(pair)} for a, b, pair in pairs],
        "worker_profiles": [
            {
                "worker": names[row.Index],
                "votes": int(row.n),
                "agreement": float(row.agreement),
                "confusion": crowd.confusion[row.place].round(3).tolist()
                if len(votes.labels) <= 10
                else None,
            }
            for row in profiles[profiles["n"] > 0].nlargest(WORKERS_CHARTED, "n").itertuples()
        ],
    }
