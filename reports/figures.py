"""A study's report, as plain data for the page, the command and the file."""

from dataclasses import asdict
from itertools import combinations
from typing import Any

import pandas as pd

import agreement
from agreement.kappa import ONE_LABEL
from annotation.frames import counted_votes, crowd_labels, study_item_ids
from annotation.models import Study, Vote
from reports.raters import Rater, raters_of

MIN_COMMON_ITEMS = 10
MAX_WORKER_PAIRS = 1000


def build_report(study: Study) -> dict[str, Any]:
    votes = counted_votes(study)
    crowd = crowd_labels(study, votes)
    counted = study.votes.filter(status=Vote.Status.COUNTED)
    simulated = counted.filter(worker__in=study.workers.filter(simulated=True)).count()
    raters = raters_of(study, study_item_ids(study), crowd, simulated > 0)
    return {
        "study": study.name,
        "items": study.item_count,
        "workers": len(votes.workers),
        "votes": len(votes),
        "votes_per_item": study.votes_per_item,
        "votes_wanted": study.item_count * study.votes_per_item,
        "simulated_votes": simulated,
        "late_votes": study.votes.filter(status=Vote.Status.LATE).count(),
        "complete_items": int((crowd["votes"] >= study.votes_per_item).sum()),
        "observed_agreement": asdict(agreement.observed_agreement(votes)),
        "fleiss_kappa": asdict(agreement.fleiss_kappa(votes)),
        "consensus": _consensus(votes, study.votes_per_item),
        "majority": _majority(study, crowd),
        **_worker_pairs(study, votes),
        "raters": [{"name": r.name, "kind": r.kind, "items": len(r.labels), "note": r.note} for r in raters],
        "rater_pairs": [_compare(first, second) for first, second in combinations(raters, 2)],
    }


def _consensus(votes: agreement.Votes, of: int) -> list[dict[str, Any]]:
    """For each size of majority, the share of fully voted items that have it, and that have it or more."""
    splits = agreement.vote_splits(votes, of)
    total, so_far, rows = sum(splits.values()), 0, []
    for agreeing, items in splits.items():
        so_far += items
        if total and (items or agreeing > of / 2):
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


def _majority(study: Study, crowd: pd.DataFrame) -> dict[str, Any]:
    won = crowd["label"].value_counts()
    return {
        "labels": [
            {"label": label["value"], "name": label["name"], "items": int(won.get(label["value"], 0))}
            for label in study.labels
            if label["value"] != study.discard_label
        ],
        "ties": int((crowd["outcome"] == "tie").sum()),
        "discarded": int((crowd["outcome"] == "discarded").sum()),
        "no_votes": study.item_count - len(crowd),
    }


def _worker_pairs(study: Study, votes: agreement.Votes) -> dict[str, Any]:
    least = min(MIN_COMMON_ITEMS, study.item_count)
    pairs = agreement.cohen_pairs(votes, least).sort_values(
        ["n", "first", "second"], ascending=[False, True, True]
    )
    names = dict(study.workers.values_list("id", "pseudonym"))
    rows = [
        {
            "first": names[first],
            "second": names[second],
            "agreement": asdict(agreement.Estimate(raw, n)),
            "kappa": asdict(
                agreement.Estimate(None, n, ONE_LABEL) if pd.isna(kappa) else agreement.Estimate(kappa, n)
            ),
        }
        for first, second, n, raw, kappa in pairs.head(MAX_WORKER_PAIRS).itertuples(index=False)
    ]
    return {"min_common_items": least, "worker_pair_count": len(pairs), "worker_pairs": rows}


def _compare(first: Rater, second: Rater) -> dict[str, Any]:
    raw, kappa = agreement.cohen_kappa(first.labels, second.labels)
    return {"first": first.name, "second": second.name, "agreement": asdict(raw), "kappa": asdict(kappa)}
