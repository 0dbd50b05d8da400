"""A study's report, as plain data for the page, the command and the files."""

from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

import agreement
from agreement import Votes
from agreement.truth import Inference
from agreement.workers import worker_profiles
from annotation.models import Study, Vote
from annotation.questions.pair import OPTIONS, mirror
from annotation.studies.frames import (
    crowd_labels,
    frame_of,
    mirrored,
    mirrored_items,
    study_item_ids,
    votes_frame,
)
from annotation.work import display
from annotation.work.adaptive import agreement_sample
from reports.figures.comparisons import compare_raters
from reports.figures.facts import study_facts
from reports.figures.raters import raters_of
from reports.render import narrative

MIN_COMMON_ITEMS = 10
# The export `pairs` has all of them.
WORKERS_COMPARED, PAIRS_LISTED = 200, 200
WORKERS_CHARTED = 300
DISPUTED_SHOWN = 20


def build_report(study: Study) -> dict[str, Any]:
    """Work out all of a study's figures from its votes."""
    items = frame_of(study.dataset.items.all(), id="id", thread="thread", truth="truth").set_index("id")
    items = items[items.index.isin(study_item_ids(study))]
    frame, votes, sample = study_votes(study, items["thread"])
    crowd, facts = crowd_labels(study, votes), study_facts(study)
    names = dict(study.workers.values_list("id", "pseudonym"))
    raters = raters_of(study, items["truth"], crowd.labels["label"], facts["simulated_votes"] > 0)
    least = min(MIN_COMMON_ITEMS, study.item_count)
    pairs = islice(agreement.worker_pairs(sample, least, WORKERS_COMPARED), PAIRS_LISTED)
    report = {
        **facts,
        "complete_items": int((crowd.labels["votes"] >= study.votes_per_item).sum()),
        **agreement.summarise(sample),
        "consensus": _consensus(sample, study.votes_per_item),
        "majority": _outcomes(study, crowd.labels),
        "position_bias": _position_bias(frame),
        "mirrored_items": bool(mirrored_items(study)),
        "min_common_items": least,
        "worker_pairs": [{"first": names[a], "second": names[b], **asdict(pair)} for a, b, pair in pairs],
        "worker_profiles": _workers(votes, crowd, names),
        **compare_raters(raters, votes, sample, items["thread"]),
        "disputed": _disputed(study, votes, crowd),
    }
    return report | {
        "headline": narrative.headline(report),
        "conclusions": narrative.conclusions(report),
        "methods": narrative.methods(report),
    }


def study_votes(study: Study, threads: pd.Series) -> tuple[pd.DataFrame, Votes, Votes]:
    """The counted votes as a frame and as Votes, and those of them that agreement figures may use."""
    counted = study.votes.filter(status=Vote.Status.COUNTED).order_by("id")
    frame = votes_frame(study, counted, sampled="sampled")
    usable = agreement_sample(study, frame) & (frame["sampled"].astype(float) != 0).to_numpy()
    votes = Votes.of(frame, threads)
    return frame, votes, votes if usable.all() else Votes.of(frame[usable], threads)


def _consensus(votes: Votes, of: int) -> list[dict[str, Any]]:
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


def _outcomes(study: Study, crowd: pd.DataFrame) -> dict[str, Any]:
    """How many items have each label as files have it, are tied, are discarded or have no votes."""
    won = mirrored(crowd["label"], crowd.index, mirrored_items(study)).value_counts()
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


def _position_bias(frame: pd.DataFrame) -> dict[str, Any] | None:
    """The share of votes for whichever stood first. It is a habit of workers, so they are what is resampled."""
    shuffled = frame[frame["shown"].isin(["AB", "BA"]) & frame["label"].isin(list(OPTIONS))]
    if shuffled.empty:
        return None
    first = ((shuffled["shown"] == "AB") == (shuffled["label"] == "A")).to_numpy(float)
    return asdict(agreement.share(first, pd.factorize(shuffled["worker"])[0]))


def _workers(votes: Votes, crowd: Inference, names: dict[int, str]) -> list[dict[str, Any]]:
    """How often the others agree with each of the busiest workers."""
    profiles = worker_profiles(votes).assign(place=np.arange(len(votes.workers))).query("n > 0")
    return [
        {
            "worker": names[row.Index],
            "votes": int(row.n),
            "agreement": float(row.agreement),
            "confusion": crowd.confusion[row.place].round(3).tolist() if len(votes.labels) <= 10 else None,
        }
        for row in profiles.nlargest(WORKERS_CHARTED, "n").itertuples()
    ]


def _disputed(study: Study, votes: Votes, crowd: Inference) -> list[dict[str, Any]]:
    """The items with the least agreement, and those that an adjudicator has ruled on."""
    labels = crowd.labels.assign(support=crowd.labels["agreeing"] / crowd.labels["votes"]).query(
        "support < 1"
    )
    rulings = dict(study.rulings.values_list("item_id", "label"))
    # Items that have a ruling go last, so that an adjudicator works through the list.
    labels = labels.assign(ruled=labels.index.isin(rulings)).sort_values(["ruled", "support"], kind="stable")
    ids = [*labels.index[~labels["ruled"]][:DISPUTED_SHOWN].tolist(), *list(rulings)[-DISPUTED_SHOWN:]]
    rows = []
    for item in display.load_items(ids) if ids else []:
        [card] = display.page_context(study, [item], [OPTIONS])["cards"]
        counts = (
            dict(zip(votes.labels, votes.counts[votes.items.get_loc(item.id)].tolist(), strict=True))
            if item.id in votes.items
            else {}
        )
        choices = [
            {
                "label": c["label"],
                "text": c["text"],
                "votes": counts.get(mirror(c["label"]) if item.mirrored else c["label"], 0),
            }
            for c in card["choices"]
        ]
        rows.append(
            {
                "item": item.key,
                "context": [text for _, text in card["context"]],
                "text": card["text"],
                "outcome": crowd.labels["outcome"].get(item.id, "no votes"),
                "ruling": rulings.get(item.id),
                "choices": [c for c in choices if c["votes"] or len(choices) <= 7],
            }
        )
    return rows
