"""One rule for how a file may spell an answer."""

import pytest

from annotation.questions.compare import winner_named
from annotation.questions.known import KnownReader
from annotation.questions.showing import Showing
from annotation.studies.design import checked


def read(cell, type_, **settings):
    """The known answer in a cell, or "unmatched"."""
    design = checked({"title": "T", "questions": [{"key": "q", "prompt": "?", "type": type_, **settings}]})
    known = KnownReader(design.only).read(cell, Showing({"x": "One", "y": "Two"}, design.said, key="i"))
    return "unmatched" if known.unmatched else known.answer


@pytest.mark.parametrize(
    ("options", "cell", "answer"),
    [
        *(([0, 1], cell, "1") for cell in ("1.0", "1E+00", "TRUE", "[1]", "[true]", "['1']")),
        ([0, 1, 2], "TRUE", "unmatched"),
        (["True", "False"], "0.0", "False"),
        (["No", "Yes"], "true", "Yes"),
        (["No", "Yes"], "1", "unmatched"),
        ([{"value": 1, "name": "False"}, {"value": 2, "name": "True"}], "0", "unmatched"),
        ([2, 2.5], "2,5", "2.5"),
        (["pos", "neg"], '["POS"]', "pos"),
        (["pos", "neg"], '["pos", "neg"]', "unmatched"),
        (["[x]", '["a"]', "a"], '["a"]', '["a"]'),
        (["us", "US"], "US", "US"),
        (["us", "US"], "Us", "unmatched"),
        (["1", "1.0"], "1.00", "unmatched"),
        *((["pos", "neg"], cell, None) for cell in ("NA", "-1", "-1.0", "[]", "['NA']", "nan")),
        ([-1, 1], "-1.0", "-1"),
        (["NA", "EU"], "na", "NA"),
    ],
)
def test_a_choice(options, cell, answer):
    assert read(cell, "choice", options=options) == answer


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        *(
            (cell, ["a", "b"])
            for cell in ('["b", "a"]', "['a', 'B']", "['a' 'b']", "a|b", "a; b", "b, a", "a|x")
        ),
        ("c, d", ["c, d"]),
        ("a, c, d", ["a", "c, d"]),
        ("['a', \"it's\"]", ["a", "it's"]),
        ("a|gone", ["a"]),
        ("gone", None),
        ("[]", []),
        ("none", []),
        ("NA", None),
        ("a|z", "unmatched"),
        ("['a', ", "unmatched"),
    ],
)
def test_ticks(cell, answer):
    assert read(cell, "multi", options=["a", "b", "c, d", "it's"], match={"x": "b", "gone": ""}) == answer


def test_numbers_and_scores():
    assert [read(cell, "number") for cell in ("2,5", "-1", "NA", "1,500")] == [2.5, -1, None, "unmatched"]
    assert read("-1", "number", min=0) is None
    scores = [read(cell, "scale", options=[1, 2, 3]) for cell in ("2.0", "2,5", "0", "3.5")]
    assert scores == ["2", "2.5", "unmatched", "unmatched"]


def test_a_comparison_and_an_import_name_winners_alike():
    winners = {"A": "A", "Model B": "B", "model_a": "A", "Y": "B", '["b"]': "B", "NA": "", "1": None}
    winners |= dict.fromkeys(["tie", "tie (bothbad)", "both_bad", "Both are bad", "equal"], "tie")
    for label, winner in winners.items():
        assert winner_named(label, ["x", "y"]) == winner
        expected = {"": None, None: "unmatched"}.get(winner, winner)
        assert read(label, "compare", fields=["x", "y"], tie=True) == expected
    assert read("tie (bothbad)", "compare", fields=["x", "y"]) == "unmatched"
