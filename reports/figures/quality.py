"""How well each worker works, by their votes, and in words why one deserves a look."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from agreement import Votes
from agreement.workers import lopsided, near_chance, too_few, worker_profiles
from annotation.models import Study, Vote
from annotation.studies.frames import frame_of, votes_frame
from annotation.work.checks import ATTENTION

Status = Vote.Status
# The workers that stay in view once they are excluded or rejected are judged on those votes too.
JUDGED = (Status.COUNTED, Status.LATE, Status.EXCLUDED, Status.REJECTED, Status.RETURNED)
FIGURES = [
    "votes",
    "gold_right",
    "gold_seen",
    "attention_failed",
    "attention_seen",
    "agreement",
    "seconds",
    "first_share",
    "top_label",
    "top_share",
]


def worker_quality(study: Study) -> dict[str, dict[str, Any]]:
    """By worker id, as JSON keeps it: the FIGURES, and `flags`."""
    table = _figures(study)
    counts = ["votes", "n", "shuffled", "gold_right", "gold_seen", "attention_failed", "attention_seen"]
    table[counts] = table[counts].fillna(0).astype(int)
    rows = table[FIGURES].astype(object).where(table[FIGURES].notna(), None).to_dict("index")
    quality = {str(worker_id): {**row, "flags": []} for worker_id, row in rows.items()}
    for worker_id, words in _quality_flags(study, table):
        quality[str(worker_id)]["flags"].append(words)
    return quality


def _figures(study: Study) -> pd.DataFrame:
    """A row of figures for each worker."""
    judged = votes_frame(study, study.votes.filter(status__in=JUDGED), seconds="seconds")
    checks = frame_of(
        study.votes.filter(status=Status.CHECK),
        worker="worker_id",
        label="label",
        truth="item__truth",
        key="item__key",
    )
    checks["right"] = checks["label"] == checks["truth"]
    is_attention = checks["key"].astype(str).str.startswith(ATTENTION)
    gold, attention = (checks[which].groupby("worker")["right"] for which in (~is_attention, is_attention))
    shuffled = judged[judged["shown"].isin(["AB", "BA"]) & judged["label"].isin(["A", "B"])]
    first = ((shuffled["shown"] == "AB") == (shuffled["label"] == "A")).groupby(shuffled["worker"])
    columns = {
        "votes": judged.groupby("worker").size(),
        "seconds": judged["seconds"].astype(float).groupby(judged["worker"]).median(),
        "shuffled": first.size(),
        "first_share": first.mean(),
        "gold_right": gold.sum(),
        "gold_seen": gold.size(),
        "attention_failed": attention.size() - attention.sum(),
        "attention_seen": attention.size(),
    }
    return pd.DataFrame(columns).astype(float).join(worker_profiles(Votes.of(judged)), how="outer")


def _quality_flags(study: Study, table: pd.DataFrame) -> Iterator[tuple[int, str]]:
    """A worker's id and a sentence, for each test that they fail."""
    names = {label["value"]: label["name"] for label in study.labels}
    # Capped, so that where nearly everyone is perfect, one slip is not remarkable.
    usual_gold = min((table["gold_right"] / table["gold_seen"]).median(), 0.9)
    usual_seconds, usual_agreement = table["seconds"].median(), table["agreement"].median()
    side = table["first_share"].combine(1 - table["first_share"], max)
    failed = table["attention_failed"]
    tests = [
        (
            (failed >= 2) | ((failed == 1) & (table["attention_seen"] <= 2)),
            lambda w: f"Failed {w.attention_failed} of {w.attention_seen} attention checks.",
        ),
        (
            too_few(table["gold_right"], table["gold_seen"], usual_gold),
            lambda w: f"Got {w.gold_right} of {w.gold_seen} gold items right, far fewer than most.",
        ),
        (
            lopsided(side, table["shuffled"], 0.5),
            lambda w: (
                f"Chose whichever stood {'first' if w.first_share > 0.5 else 'second'} "
                f"{side[w.Index]:.0%} of the time."
            ),
        ),
        (
            lopsided(table["top_share"], table["n"], table["others_share"].clip(0.05, 0.95))
            & (table["top_share"] > table["others_share"] + 0.2),
            lambda w: (
                f"Chose “{names.get(w.top_label, w.top_label)}” {w.top_share:.0%} of the time, "
                f"where others chose it {w.others_share:.0%}."
            ),
        ),
        (
            near_chance(table),
            lambda w: (
                f"Agrees with others {w.agreement:.0%} of the time, "
                f"near what guessing gives ({w.chance:.0%}); most reach {usual_agreement:.0%}."
            ),
        ),
        (
            (table["seconds"] < usual_seconds / 4) & (usual_seconds >= 2) & (table["votes"] >= 10),
            lambda w: f"Took {w.seconds:.1f} s an item, where most take {usual_seconds:.1f} s.",
        ),
    ]
    for flagged, words in tests:
        yield from ((row.Index, words(row)) for row in table[flagged].itertuples())
