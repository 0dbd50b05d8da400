"""`turnout rank` on files of votes from elsewhere."""

import csv
import io
import json
import os
import subprocess

import pytest
from django.core.management import CommandError, call_command

from tests.support.processes import TURNOUT

RATINGS = [
    ("prompt", "system", "worker", "topic", "fluency", "slips", "bleu", "output"),
    *(
        (
            p,
            system,
            worker,
            "news" if p < 4 else "law",
            place + (p + w) % 2,
            3 - place,
            10 * place + p,
            "x" * (p + 1),
        )
        for p in range(8)
        for place, system in enumerate(["poor", "fair", "=good"], 1)
        for w, worker in enumerate(["ann", "bob"])
    ),
]


def rank(*arguments):
    """It runs without the fixture `db`, so any query fails."""
    out = io.StringIO()
    call_command("rank", *map(str, arguments), stdout=out)
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


def scores(result):
    return {system["name"]: system["score"] for system in result["systems"]}


def written(path, rows, **dialect):
    with path.open("w", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.fixture
def ratings(tmp_path):
    return written(tmp_path / "ratings.csv", RATINGS)


def test_each_score_gives_a_ranking_and_the_first_stands_at_the_top(ratings):
    result = rank(ratings, "--score", "fluency,slips", "--lower-is-better-in", "slips", "--json")
    assert scores(result) == {"=good": 3.5, "fair": 2.5, "poor": 1.5}
    assert list(scores(result["questions"]["slips"]).items()) == [("=good", 0), ("fair", 1), ("poor", 2)]
    assert {"low", "high", "rank_low", "rank_high"} <= set(result["systems"][0])
    assert len(result["comparisons"]) == 3
    chosen = rank(ratings, "--score", "fluency,slips", "--question", "slips", "--lower-is-better", "--json")
    assert chosen["systems"] == result["questions"]["slips"]["systems"]


def test_fields_metrics_and_judges_reach_the_analysis(ratings, tmp_path):
    rows = [
        (p, s.upper(), m, n * sign)
        for p in range(8)
        for n, s in enumerate(["poor", "fair", "=good"], 2)
        for m, sign in (("like", 1), ("unlike", -1))
    ]
    judge = written(tmp_path / "models.csv", [("prompt", "system", "model", "fluency"), *rows])
    result = rank(
        ratings, "--score", "fluency", "--by", "topic", "--metric", "bleu", "--judge", judge, "--json"
    )
    assert {judge["name"] for judge in result["judges"]} == {"like", "unlike", "bleu"}
    assert [len(breakdown["groups"]) for breakdown in result["breakdowns"]] == [2]
    assert result["reading"]["output"] == "output"


def test_the_printed_reading_gives_the_same_ranking(ratings):
    text = rank(ratings, "--score", "fluency")
    flags = text.splitlines()[0].removeprefix("Read with ").split()
    assert "--worker" in flags
    assert rank(ratings, *flags) == text


@pytest.mark.parametrize("suffix", ["html", "tex", "md", "json", "csv"])
def test_it_writes_each_format(ratings, tmp_path, suffix):
    rank(ratings, "--score", "fluency", "--out", out := tmp_path / f"out.{suffix}")
    assert ("'=good" if suffix == "csv" else "=good") in out.read_text()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--out", "ranking.pdf"], "ends in .html"),
        (["--weight", "major=3"], "--weight is for MQM files"),
        (["--lower-is-better-in", "fluncy"], "fluncy is no score"),
        (["--question", "other"], "no ranking named other"),
        (["--metric", "chrf"], "no column named chrf"),
        (["--by", "genre"], "no column named genre"),
        (["--judge", "absent.csv"], "no file named absent.csv"),
        (["--winner", "topic"], "different kinds of votes"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(ratings, flags, said):
    with pytest.raises(CommandError, match=said):
        rank(ratings, "--score", "fluency", *flags)


def test_the_votes_are_not_overwritten(ratings):
    with pytest.raises(CommandError, match="one of the files that are read"):
        rank(ratings, "--score", "fluency", "--out", ratings)


def test_a_mistyped_file_is_told_its_nearest(ratings):
    with pytest.raises(CommandError, match=r"no file named .*rating\.csv; the nearest is .*ratings\.csv"):
        rank(ratings.with_name("rating.csv"))


def test_mqm_is_the_mean_penalty_of_a_segment_by_the_weights(tmp_path):
    rows = [
        ("system", "doc", "seg_id", "rater", "target", "category", "severity"),
        ("one", "d", 1, "r1", "a", "Accuracy/Omission", "Major"),
        ("one", "d", 1, "r1", "a", "Fluency/Punctuation", "Minor"),
        ("one", "d", 1, "r2", "a", "No-error", "no-error"),
        ("one", "e", 1, "r1", "a", "Non-translation!", "Major"),
        ("one", "e", 1, "r2", "a", "Missed", "HOTW-test"),
        *(("two", doc, 1, rater, "b", "Style/Awkward", "minor") for doc in "de" for rater in ("r1", "r2")),
    ]
    path = written(tmp_path / "mqm.tsv", rows, delimiter="\t")
    for flags in ([], ["--worker", "none"], ["--prompt", "doc"]):
        assert scores(rank(path, *flags, "--json")) == pytest.approx({"two": 1, "one": 30.1 / 4})
    weighted = rank(path, "--weight", "major=10", "--weight", "minor/punctuation=0,5", "--json")
    assert scores(weighted)["one"] == pytest.approx(35.5 / 4)


def test_a_file_makes_no_database(ratings, tmp_path):
    env = {**os.environ, "TURNOUT_HOME": str(home := tmp_path / "home"), "DATABASE_URL": ""}
    ratings.rename(tmp_path / "votes")
    subprocess.run([*TURNOUT, "rank", "votes", "--score", "fluency"], env=env, cwd=tmp_path, check=True)
    assert not list(home.rglob("*.sqlite3"))


def test_real_comparisons_give_evalicas_scores(real_data):
    flags = ["--prompt", "prompt", "--a", "left", "--b", "right", "--winner", "winner", "--json"]
    result = rank(real_data / "systems" / "llmfao_crowd.csv", *flags)
    assert (result["votes"], result["workers"], result["prompts"]) == (8931, 124, 13)
    assert list(scores(result).values())[:3] == pytest.approx([0.9909, 0.6473, 0.6342], abs=1e-4)


def test_a_real_mqm_file_needs_no_flag(real_data):
    found = scores(rank(real_data / "systems" / "mqm_ted_ende.tsv", "--json"))
    published = {"ref": 0.91, "Facebook-AI": 1.06, "Online-W": 1.12, "Nemo": 2.14}
    assert {name: round(found[name], 2) for name in published} == published
