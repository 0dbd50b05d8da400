import json
import random

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.models import Dataset
from modeling.examples import examples_of
from modeling.models import Run
from modeling.predicting import load_model
from pairs.reddit.corpus import Part
from pairs.reddit.history import with_facts
from tests.modeling.planted import FILLER, planted_questions

in_database = pytest.mark.django_db(transaction=True)


def comment(id_, at, author="guest", parent=None, thread="t", body="Why?"):
    parent_id = f"t1_{parent}" if parent else f"t3_{thread}"
    return {
        "id": id_,
        "created_utc": at,
        "author": author,
        "link_id": f"t3_{thread}",
        "parent_id": parent_id,
        "body": body,
    }


def facts_of(comments):
    posts = pl.DataFrame(comments).select(
        "id",
        thread=pl.col("link_id").str.slice(3),
        parent=pl.col("parent_id").str.extract("t1_(.*)"),
        asked_at=pl.col("created_utc").cast(pl.Float64),
        first_tier=pl.col("parent_id") == pl.col("link_id"),
        by_host=pl.col("author") == "host",
    )
    part = Part(pl.DataFrame({"thread": ["t"], "started_at": [0.0]}), posts)
    return {
        key: json.loads(facts) for key, facts in with_facts(posts, part).select("id", "facts").iter_rows()
    }


def test_the_facts_count_only_what_came_before_in_the_same_thread():
    facts = facts_of(
        [
            comment("answered", 10),
            comment("answered-later", 20),
            comment("reply", 30, "host", "answered"),
            comment("second-reply", 35, "host", "answered"),
            comment("thanks", 40, parent="reply"),
            comment("waiting", 50),
            comment("elsewhere", 60, thread="other"),
            comment("asked", 100),
            comment("same-second", 100, "host", "answered-later"),
            comment("own-reply", 110, "host", "asked"),
        ]
    )
    assert facts["asked"] == {
        "thread_age": 100,
        "questions": 3,
        "posts": 6,
        "host_posts": 2,
        "host_idle": 65,
        "answers": 1,
        "seen_questions": 2,
    }


@given(
    st.lists(
        st.tuples(st.integers(1, 20), st.sampled_from(["host", "guest"]), st.integers(0, 20)), min_size=1
    ),
    st.integers(0, 100),
)
def test_later_posts_do_not_change_a_questions_facts(posts, chosen):
    comments = [
        comment(f"c{n}", at, author, f"c{parent}" if parent < n else None)
        for n, (at, author, parent) in enumerate(sorted(posts))
    ]
    question = comments[chosen % len(comments)]
    earlier = [each for each in comments if each["created_utc"] < question["created_utc"]]
    assert facts_of(comments)[question["id"]] == facts_of([*earlier, question])[question["id"]]


def import_threads(turnout, folder, shuffled=False):
    """Hosts answer the first four questions of ten, or if shuffled, any question by chance."""
    draw, lines = random.Random(0), []
    for thread in map(str, range(60)):
        lines.append({"id": thread, "created_utc": 0, "author": "host", "title": "AMA"})
        lines.append(comment(f"bye{thread}", 9000, "host", thread=thread))
        for n in range(10):
            body = f"What of {' and '.join(draw.sample(FILLER, 2))}?"
            lines.append(comment(f"q{thread}x{n}", 100 * n + 1, thread=thread, body=body))
            if draw.random() < 0.4 if shuffled else n < 4:
                lines.append(comment(f"a{thread}x{n}", 100 * n + 9, "host", f"q{thread}x{n}", thread))
    (folder / "dump.jsonl").write_text("\n".join(map(json.dumps, lines)))
    turnout("import_reddit", "ama", folder / "dump.jsonl", "--min-first-tier", 0)


@in_database
def test_it_learns_a_planted_signal_reloads_and_scores_a_plain_file(turnout, tmp_path):
    import_threads(turnout, tmp_path)
    trained = turnout("train", "ama", "--model", "best")
    assert trained["model"] == "timing" and trained["metrics"]["auc"] > 0.95
    assert "plain file" in trained["notes"][0]

    examples = examples_of(Dataset.objects.get()).frame
    scores = load_model(Run.objects.get()).scores(examples.drop(columns="label"))
    assert scores.argmax(axis=1).astype(str).tolist() == examples["label"].tolist()

    (tmp_path / "in.csv").write_text("text\nWhat of cake and river?\nWhat of cloud and violin?\n")
    turnout("predict", trained["run"], tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["score"].tolist() == pytest.approx([0.4, 0.4], abs=0.15)


@in_database
def test_it_stays_at_chance_where_the_host_answers_at_random(turnout, tmp_path):
    import_threads(turnout, tmp_path, shuffled=True)
    assert turnout("train", "ama", "--model", "timing")["metrics"]["auc"] == pytest.approx(0.5, abs=0.08)


@in_database
def test_without_times_it_learns_from_words_and_says_so(turnout):
    planted_questions()
    trained = turnout("train", "planted", "--model", "timing")
    assert trained["metrics"]["auc"] > 0.95 and "no times" in trained["notes"][0]


@in_database
@pytest.mark.parametrize(
    ("column", "facts", "note"),
    [
        ("question_time", {"thread_age": 180, "questions": 3}, "when the host replied"),
        ("other", {}, "no times"),
    ],
)
def test_a_tables_answers_never_become_facts(turnout, tmp_path, column, facts, note):
    rows = [(t, f"What of {FILLER[n]}?", n % 2, 1_600_000_000 + 60 * n) for t in range(6) for n in range(4)]
    pd.DataFrame(rows, columns=["thread", "question", "answered", column]).to_csv(tmp_path / "table.csv")
    turnout("import_reddit", "ama", tmp_path / "table.csv")
    assert Dataset.objects.get().questions.latest("id").facts == facts
    assert note in turnout("train", "ama", "--model", "timing")["notes"][0]
