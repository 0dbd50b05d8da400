"""How well each worker works, by their votes, and in words why one deserves a look."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from agreement import Votes
from agreement.workers import leans, lopsided, near_chance, too_few, worker_profiles
from annotation.models import Study, Vote
from annotation.plurals import counted
from annotation.questions.text import PASTED, UNSEEN
from annotation.studies.scopes import of_round, stored
from annotation.work.answering import graded
from annotation.work.checks import ATTENTION
from reports.figures.judged import Asked, judged_answers
from reports.figures.span_workers import add_span_quality
from reports.figures.splits import chose_first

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
COUNTS = ["votes", "n", "shuffled", "gold_right", "gold_seen", "gold_items", "attention_failed"]
COUNTS += ["attention_seen", "written", "pasted", "unseen"]
FEWEST_REPEATS = 10


def worker_quality(study: Study) -> dict[str, dict[str, Any]]:
    """By worker id, as JSON keeps it: the FIGURES, and `flags`. They are of every round."""
    rounds = [of_round(study, number) for number in range(1, stored(study).round + 1)]
    votes, asked = judged_answers(rounds)
    table = _figures(rounds, votes, asked)
    rows = table[FIGURES].astype(object).where(table[FIGURES].notna(), None).to_dict("index")
    quality = {str(worker_id): {**row, "flags": []} for worker_id, row in rows.items()}
    for worker_id, words in [*_quality_flags(table, len(asked) == 1), *_repeating(asked)]:
        quality[str(worker_id)]["flags"].append(words)
    add_span_quality(asked, quality)
    return quality


def _figures(rounds: list[Study], votes: pd.DataFrame, asked: list[Asked]) -> pd.DataFrame:
    """A row of figures for each worker."""
    columns = {
        "votes": votes.groupby("worker").size(),
        "seconds": votes["seconds"].astype(float).groupby(votes["worker"]).median(),
        **_checks(rounds),
        **_sides(asked),
        **_entries(asked),
    }
    table = pd.DataFrame(columns).astype(float).join(_profiles(asked), how="outer")
    table[COUNTS] = table[COUNTS].fillna(0).astype(int)
    return table


def _checks(rounds: list[Study]) -> dict[str, pd.Series]:
    """Gold is marked answer by answer, as the quiz is. An attention check is passed or failed as a whole."""
    rows = []
    for study in rounds:
        votes = study.votes.filter(status=Vote.Status.CHECK)
        for worker, key, given, right in votes.values_list(
            "worker_id", "item__key", "answers", "item__references"
        ):
            marks = graded(study.task.by_key, given, right or {}).values()
            rows.append((worker, key.startswith(ATTENTION), sum(marks), len(marks)))
    checks = pd.DataFrame(rows, columns=["worker", "is_attention", "right", "seen"], dtype=int)
    gold, attention = (checks[checks["is_attention"] == which] for which in (0, 1))
    failed = (attention["right"] < attention["seen"]).groupby(attention["worker"])
    return {
        "gold_right": gold.groupby("worker")["right"].sum(),
        "gold_seen": gold.groupby("worker")["seen"].sum(),
        "gold_items": gold.groupby("worker").size(),
        "attention_failed": failed.sum(),
        "attention_seen": failed.size(),
    }


def _sides(asked: list[Asked]) -> dict[str, pd.Series]:
    """How often each chose the text that stood first. Questions may share their panes, so a vote is one try."""
    first = pd.concat([chose_first(frame) for _, frame in asked]).astype(float)
    workers = pd.concat([frame["worker"] for _, frame in asked])
    by_worker = first.groupby(level=0).mean().groupby(workers[~workers.index.duplicated()])
    return {"shuffled": by_worker.size(), "first_share": by_worker.mean()}


def _entries(asked: list[Asked]) -> dict[str, pd.Series]:
    """How many texts each wrote, and how many of those were not seen to be typed."""
    written = [frame for question, frame in asked if question.is_written()]
    rows = pd.concat(written) if written else pd.DataFrame(columns=["worker", "trace"], dtype=int)
    return {
        "written": rows.groupby("worker").size(),
        "pasted": rows[rows["trace"] == PASTED].groupby("worker").size(),
        "unseen": rows[rows["trace"] == UNSEEN].groupby("worker").size(),
    }


def _profiles(asked: list[Asked]) -> pd.DataFrame:
    """Agreement with the others over the questions that have labels, and the label that each leans to most."""
    each = []
    for question, frame in asked:
        if question.is_categorical() and len(frame):
            profiles = worker_profiles(Votes.of(frame))
            names = profiles["top_label"].map(question.labels()).fillna(profiles["top_label"])
            each.append(profiles.assign(top_name=names, top_key=question.key, leans=_leans(profiles)))
    if not each:
        none = worker_profiles(Votes.of(pd.DataFrame(columns=["item", "worker", "label"], dtype=int)))
        return none.assign(top_name="", top_key="", leans=False)
    if len(asked) == 1:
        return each[0]
    every = pd.concat(each).assign(excess=lambda rows: rows["top_share"] - rows["others_share"])
    table = every.sort_values(["leans", "excess"], ascending=False, kind="stable")
    table = table[~table.index.duplicated()].copy()
    weights = every["n"].groupby(level=0)
    for figure in ("agreement", "chance", "spread"):
        table[figure] = (every[figure] * every["n"]).groupby(level=0).sum() / weights.sum()
    # A worker's answers on one item go together, so the tests count items and not answers.
    table["n"] = weights.max()
    table["top_label"] = table["top_key"] + ": " + table["top_label"].astype(str)
    return table


def _leans(profiles: pd.DataFrame) -> pd.Series:
    """Who gives one label nearly always, where the others do not."""
    return leans(profiles["top_share"], profiles["n"], profiles["others_share"])


def _repeating(asked: list[Asked]) -> Iterator[tuple[int, str]]:
    """A flag for each worker who nearly always gives one number, list or text, where the others do not."""
    for question, frame in asked:
        if question.is_categorical() or question.marked_column():
            continue
        counts = pd.DataFrame({"worker": frame["worker"], "answer": frame["label"].map(str)}).value_counts()
        if counts.empty:
            continue
        top = counts.groupby("worker").head(1).rename("times").reset_index("answer")
        top["n"], given_by_all = counts.groupby("worker").sum(), counts.groupby("answer").sum()
        top["top_share"] = top["times"] / top["n"]
        top["others_share"] = (top["answer"].map(given_by_all) - top["times"]) / (len(frame) - top["n"])
        top = top[top["n"] >= FEWEST_REPEATS].dropna()
        for row in top[_leans(top)].itertuples():
            yield row.Index, f"Gave the same answer to {question.key} {row.top_share:.0%} of the time."


def _quality_flags(table: pd.DataFrame, has_one_question: bool) -> Iterator[tuple[int, str]]:
    """A worker's id and a sentence, for each test that they fail."""
    gold_share = table["gold_right"] / table["gold_seen"]
    gold = "gold items" if has_one_question else "answers to gold items"
    # Capped, so that where nearly everyone is perfect, one slip is not remarkable.
    usual_gold = min(gold_share.median(), 0.9)
    usual_seconds, usual_agreement = table["seconds"].median(), table["agreement"].median()
    side = table["first_share"].combine(1 - table["first_share"], max)
    failed = table["attention_failed"]
    tests = [
        (
            (failed >= 2) | ((failed == 1) & (table["attention_seen"] <= 2)),
            lambda w: f"Failed {w.attention_failed} of {w.attention_seen} attention checks.",
        ),
        (
            too_few((gold_share.fillna(0) * table["gold_items"]).round(), table["gold_items"], usual_gold),
            lambda w: f"Got {w.gold_right} of {w.gold_seen} {gold} right, far fewer than most.",
        ),
        (
            lopsided(side, table["shuffled"], 0.5),
            lambda w: (
                f"Chose whichever stood {'first' if w.first_share > 0.5 else 'second'} "
                f"{side[w.Index]:.0%} of the time."
            ),
        ),
        (
            table["leans"].eq(True),
            lambda w: (
                f"Chose “{w.top_name}”{'' if has_one_question else f' for {w.top_key}'} "
                f"{w.top_share:.0%} of the time, where others chose it {w.others_share:.0%}."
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
        (
            table["pasted"] > 0,
            lambda w: f"Pasted, or otherwise did not type, {w.pasted:,} of {counted(w.written, 'text')}.",
        ),
        (
            table["unseen"] > 0,
            lambda w: (
                f"Sent {w.unseen:,} of {counted(w.written, 'text')} without the page's script, "
                "so it is not known whether they were typed."
            ),
        ),
    ]
    for flagged, words in tests:
        yield from ((row.Index, words(row)) for row in table[flagged].itertuples())
