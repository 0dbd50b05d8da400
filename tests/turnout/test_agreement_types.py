import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from tabular.votes import read_votes


def written(folder, *rows):
    path = folder / "votes.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def long_file(folder, *labels):
    """Two workers vote on each item."""
    rows = [(*divmod(number, 2), label) for number, label in enumerate(labels)]
    return written(folder, ("item", "worker", "label"), *rows)


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ('["b", "a", "a"]', ["a", "b"]),
        ("['b', \"it's\"]", ["b", "it's"]),
        ("['b' 'a']", ["a", "b"]),
        ("[2, 1.0]", ["1", "2"]),
        ("[]", []),
        ("b | a, too", ["a, too", "b"]),
        ("b;a;", ["a", "b"]),
        ("b, a", ["a", "b"]),
        ("a + b", ["a + b"]),
    ],
)
def test_ways_to_write_a_set(tmp_path, cell, options):
    read = read_votes(long_file(tmp_path, cell, "", "c"), kind="multi")
    assert list(map(json.loads, read.votes["label"])) == [options, ["c"]]


def test_a_comma_splits_only_where_nothing_else_does(tmp_path):
    read = read_votes(long_file(tmp_path, "a, too", "b;c"), kind="multi")
    assert read.votes["label"].tolist() == ['["a, too"]', '["b", "c"]']


@pytest.mark.parametrize(("labels", "kind"), [(['["a"]', "[]"], "multi"), (["a|b", "a,b"], "choice")])
def test_only_lists_are_read_as_sets_unasked(turnout, tmp_path, labels, kind):
    assert turnout("agreement", long_file(tmp_path, *labels))["type"] == kind


def test_the_same_set_in_another_order_is_no_conflict(tmp_path):
    path = written(tmp_path, ("item", "worker", "label"), (1, "w", "a|b"), (1, "w", "b|a"))
    assert read_votes(path, kind="multi").conflicts == 0


def test_lists_by_rater_keep_an_empty_answer(tmp_path):
    (path := tmp_path / "votes.json").write_text('{"w": {"1": ["b", "a"]}, "v": {"1": []}}')
    assert read_votes(path, kind="multi").votes["label"].tolist() == ['["a", "b"]', "[]"]


def test_an_mturk_file_of_checkboxes(tmp_path):
    header = ("HITId", "WorkerId", "Input.doc", "Input.part", "Answer.q.a", "Answer.q.b")
    path = written(tmp_path, header, ("h", "w", "d", 1, "true", "true"), ("h", "v", "d", 1, "false", "false"))
    votes = read_votes(path, item="doc,part", kind="multi").votes
    assert votes[["item", "label"]].to_numpy().tolist() == [["d:1", '["a", "b"]'], ["d:1", "[]"]]


def test_majority_sets_are_written(turnout, tmp_path):
    path = long_file(tmp_path, "a", "a", "a", "a|b", "[]", "[]")
    found = turnout("agreement", path, "--type", "multi", "--labels-out", tmp_path / "out.jsonl")
    assert (found["krippendorff_alpha"]["value"], found["ties"]) == (pytest.approx(2 / 3), 1)
    assert "fleiss_kappa" in found
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [(row["label"], row["tied"]) for row in rows] == [(["a"], []), (["a"], ["b"]), ([], [])]
    turnout("agreement", path, "--type", "multi", "--labels-out", tmp_path / "out.csv")
    assert '1,"[""a""]",tie,2,"[""b""]"' in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize("kind", ["scale", "number"])
def test_means_are_written(turnout, tmp_path, kind):
    path = long_file(tmp_path, 1, 2, "2,5", "2.50", -5, 6)
    found = turnout("agreement", path, "--type", kind, "--labels-out", tmp_path / "out.csv")
    assert (found["mean"]["value"], found["ties"], "fleiss_kappa" in found) == (1.5, 0, kind == "scale")
    assert (tmp_path / "out.csv").read_text().split()[1:] == ["0,1.5,mean,2", "1,2.5,mean,2", "2,0.5,mean,2"]


@pytest.mark.parametrize("kind", ["multi", "scale", "number"])
def test_more_answers_than_a_choice_may_have(tmp_path, kind):
    out = io.StringIO()
    call_command("agreement", long_file(tmp_path, *range(1002)), "--type", kind, stdout=out)
    assert "1,002 votes" in out.getvalue() and "Krippendorff's α, " in out.getvalue()


@pytest.mark.parametrize(
    ("label", "flags", "message"),
    [
        ("high", ["--type", "scale"], "row 3: 'high' is not a number"),
        ("inf", ["--type", "number"], "row 3: 'inf' is not a number"),
        ("1,500", ["--type", "number"], "row 3: '1,500' is not a number"),
        ('["a"', ["--type", "multi"], "row 3: .* is not a list of options"),
        ('[["a"]]', ["--type", "multi"], "row 3: .* is not a list of options"),
        ("2", ["--type", "scale", "--method", "dawid_skene"], "--method is for single choices"),
        ("2", ["--item", "item,part"], "no column named part"),
    ],
)
def test_what_cannot_be_read_is_refused(turnout, tmp_path, label, flags, message):
    with pytest.raises(CommandError, match=message):
        turnout("agreement", long_file(tmp_path, 1, label), *flags)


@pytest.mark.parametrize("flags", [["--item", "doc", "--item", "part"], ["--item", "Doc, Part"]])
def test_several_columns_make_one_key(turnout, tmp_path, flags):
    rows = [("a:1", 2, 1, 2), ("a", "1:2", 2, 2), ("a", 1, 1, 1), ("a", 2, 2, 1)]
    found = turnout("agreement", written(tmp_path, ("doc", "part", "ann", "bob"), *rows), *flags)
    assert (found["items"], found["workers"], found["votes"]) == (4, 2, 8)


def test_real_files(turnout, real_data):
    found = turnout("agreement", real_data / "multi" / "video_people.jsonl")
    assert round(found["krippendorff_alpha"]["value"], 6) == 0.270753
    flags = ["--type", "scale", "--item", "article", "--item", "system", "--label", "coherence"]
    found = turnout("agreement", real_data / "systems" / "summeval_people.csv", *flags)
    assert (found["items"], round(found["krippendorff_alpha_interval"]["value"], 6)) == (1600, 0.559128)
