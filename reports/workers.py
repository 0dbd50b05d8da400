"""A study's workers, with their figures and, in words, why one deserves a look."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd
from django.db.models import Count, Sum

from agreement import Votes
from agreement.workers import lopsided, near_chance, too_few, worker_profiles
from annotation.checks import ATTENTION
from annotation.frames import frame_of
from annotation.models import Study, Vote, Worker
from crowds.models import Entry, Submission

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


def worker_rows(study: Study) -> list[dict[str, Any]]:
    """Flagged workers first. A flag asks for a look: it changes nothing, and is no ground for not paying."""
    people = list(study.workers.exclude(crowd=Worker.EXPERTS).order_by("id"))
    table = _figures(study).reindex([worker.id for worker in people])
    counts = ["votes", "n", "shuffled", "gold_right", "gold_seen", "attention_failed", "attention_seen"]
    table[counts] = table[counts].fillna(0).astype(int)
    flags: dict[int, list[str]] = defaultdict(list)
    for worker_id, words in [*_quality_flags(study, table), *_identity_flags(people), *_pay_flags(study)]:
        flags[worker_id].append(words)
    figures = table[FIGURES].astype(object).where(table[FIGURES].notna(), None).to_dict("index")
    work, paid = _work(study), _paid(study)
    rows = [
        {
            "id": worker.id,
            "worker": worker.pseudonym,
            "outside_id": worker.outside_id,
            "crowd": worker.crowd,
            "simulated": worker.simulated,
            "stage": worker.stage,
            "consented_at": worker.consented_at and worker.consented_at.isoformat(timespec="seconds"),
            "pages": worker.pages_done,
            **figures[worker.id],
            "submissions": work.get(worker.id, {}),
            "earned": worker.pages_done * study.reward,
            "paid": paid.get(worker.id, 0),
            "blocked": worker.blocked,
            "excluded": worker.excluded,
            "flags": flags[worker.id],
        }
        for worker in people
    ]
    return sorted(rows, key=lambda row: not row["flags"])


def _figures(study: Study) -> pd.DataFrame:
    judged = frame_of(
        study.votes.filter(status__in=JUDGED),
        item="item_id",
        worker="worker_id",
        label="label",
        shown="shown",
        seconds="seconds",
    )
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


def _identity_flags(people: list[Worker]) -> Iterator[tuple[int, str]]:
    by_device = defaultdict(list)
    for worker in people:
        if worker.device and worker.pages_done:
            by_device[worker.device].append(worker)
    for group in (group for group in by_device.values() if len(group) > 1):
        for worker in group:
            twin = group[worker is group[0]]
            others = f"{twin} and {len(group) - 2} more" if len(group) > 2 else twin
            yield (
                worker.id,
                f"Has the same network address and browser as {others}: "
                "perhaps one person, or a shared room.",
            )


def _pay_flags(study: Study) -> Iterator[tuple[int, str]]:
    work = Submission.objects.filter(publication__study=study)
    for worker_id, remote_id, set_aside, warning in work.exclude(set_aside="", warning="").values_list(
        "worker_id", "remote_id", "set_aside", "warning"
    ):
        yield worker_id, f"Submission {remote_id} is set aside. {set_aside}" if set_aside else warning
    sessions = work.filter(hit=None).values_list("worker_id", "status", "worker__pages_done")
    for worker_id, status, pages in sessions:
        if status == Submission.Status.SUBMITTED and not pages:
            yield worker_id, "Submitted to their crowd, but did no page here."
        if status in (Submission.Status.RETURNED, Submission.Status.TIMED_OUT) and pages:
            yield (
                worker_id,
                f"Did {pages} page{'s' * (pages > 1)}, but their crowd has them as {status}, "
                "so the reward cannot be approved.",
            )


def _work(study: Study) -> dict[int, dict[str, int]]:
    work: dict[int, dict[str, int]] = defaultdict(dict)
    submissions = Submission.objects.filter(publication__study=study)
    for worker_id, status, count in submissions.values_list("worker_id", "status").annotate(Count("id")):
        work[worker_id][status] = count
    return work


def _paid(study: Study) -> dict[int, int]:
    payments = Entry.objects.filter(
        action__in=Entry.PAYMENTS, publication__study=study, state=Entry.State.DONE
    )
    return dict(payments.values_list("submission__worker_id").annotate(Sum("amount")))
