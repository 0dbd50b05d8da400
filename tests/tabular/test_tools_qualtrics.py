"""Qualtrics's exports. The surveys are made up."""

import json

import pytest

from tabular.reading import Unclear
from tests.tabular.test_tools import Read, delimited


def survey(*columns, legacy=False, separator=","):
    """Each column is its heading, text and import id, and the answers of two people. A third is a preview."""
    own = [
        ("StartDate", "Anfangsdatum", "startDate", "2024-03-01", "2024-03-02"),
        ("ResponseId", "Antwort-ID", "_recordId", "R_a", "R_b"),
        ("Status", "Antworttyp", "status", "0", "0"),
    ]
    if legacy:
        own = [
            ("V1", "ResponseID", *own[1][2:]),
            ("V8", "StartDate", *own[0][2:]),
            ("V7", "Status", *own[2][2:]),
        ]
    headings, texts, ids, *rows = zip(*own, *columns, strict=True)
    ids = [json.dumps(id_ if isinstance(id_, dict) else {"ImportId": id_}) for id_ in ids]
    preview = [*rows[0][:2], "1", *rows[0][3:]]
    return delimited(headings, texts, *([] if legacy else [ids]), *rows, preview, separator=separator)


ITEMS = [("Q2", "The lamp", "QID2", "1", "2"), ("Q3", "The desk", "QID3", "2", "-99")]
VOTES = [("Q2", "R_a", "1"), ("Q2", "R_b", "2"), ("Q3", "R_a", "2")]
NO_ITEMS = [
    ("Q3_4_TEXT", "The desk - Other", "QID3_4_TEXT", "1", "2"),
    ("Q4_Click Count", "Timing - Click Count", "QID4_CLICK_COUNT", "1", "2"),
    ("Q2_DO_1", "The lamp - Display Order", "QID2_DO", "1", "2"),
    ("group", "group", "group", "1", "2"),
    ("Q9", "Anything else?", "QID9_TEXT", "It was too long for me", ""),
]


@pytest.mark.parametrize(
    "content",
    [
        survey(*ITEMS, *NO_ITEMS),
        survey(*ITEMS, *NO_ITEMS, legacy=True),
        survey(*ITEMS, *NO_ITEMS, separator="\t").encode("utf-16"),
        {"a.csv": survey(*ITEMS), "b.csv": survey(*[(*item[:3], "", "") for item in ITEMS])},
    ],
    ids=["today", "legacy", "utf-16", "two files"],
)
def test_only_the_answers_of_respondents_are_votes(tmp_path, content):
    file = Read(tmp_path, content)
    assert file.votes == {"answer": VOTES}
    assert file.export.fields["text"] == ["The lamp", "The desk", "The lamp"]


@pytest.mark.parametrize(
    "other", [("Q1", "Do you consent?", "QID1", "1", "1"), ("Q1", "Where from?", "QID1", "Peru", "Chad")]
)
def test_a_question_about_the_person_does_not_pass_for_an_item(tmp_path, other):
    with pytest.raises(Unclear) as asked:
        Read(tmp_path, survey(other, *ITEMS))
    for label in (next(iter(asked.value.choices)), "Q2,Q3", "q2-q3", "Q2..Q3"):
        assert Read(tmp_path, survey(other, *ITEMS), label=label).votes == {label: VOTES}


def looped(*headings):
    return [(name, f"Text {name}", name.replace("Q", "QID"), "x", "y") for name in headings]


def test_a_loop_asks_several_questions_of_each_item(tmp_path):
    file = Read(
        tmp_path, survey(("Age", "Age?", "QID9", "30", "41"), *looped("1_Q1", "1_Q2", "2_Q1", "2_Q2"))
    )
    votes = [("1", "R_a", "x"), ("1", "R_b", "y"), ("2", "R_a", "x"), ("2", "R_b", "y")]
    assert file.votes == {"Q1": votes, "Q2": votes}


def test_two_loops_do_not_share_items(tmp_path):
    content = survey(*looped("1_Q1", "2_Q1", "1_Q2", "2_Q2"))
    with pytest.raises(Unclear) as asked:
        Read(tmp_path, content)
    assert list(asked.value.choices) == ["Q#", "Q1", "Q2"]
    assert len({item for item, *_ in Read(tmp_path, content, label="Q#").votes["Q#"]}) == 4


def test_matrices_with_the_same_rows_read_two_ways(tmp_path):
    rows = {1: "Fluent", 2: "True"}
    content = survey(
        *((f"Q{q}_{n}", f"Text {q} - {rows[n]}", f"QID{q}_{n}", "1", "2") for q in (1, 2) for n in rows)
    )
    with pytest.raises(Unclear) as asked:
        Read(tmp_path, content)
    assert {"Q#_1", "Q#_2", "Q1_#", "Q2_#"} < set(asked.value.choices)
    assert {item for item, *_ in Read(tmp_path, content, label="Q#_2").votes["Q#_2"]} == {"Q1_2", "Q2_2"}


def test_ticks_in_one_cell_or_in_a_column_each(tmp_path):
    boxes = [
        (f"Q1_{n}", f"The lamp - {name}", {"ImportId": "QID1", "choiceId": n}, name, name if n == 2 else "")
        for n, name in ((1, "red"), (2, "old, worn"))
    ]
    expected = {"answer": [("Q1", "R_a", '["old, worn", "red"]'), ("Q1", "R_b", '["old, worn"]')]}
    one_cell = survey(("Q1", "The lamp", "QID1", "red,old, worn", "old, worn"))
    for content in (one_cell, survey(*boxes), survey(*boxes, legacy=True)):
        assert Read(tmp_path, content).votes == expected


def test_two_surveys_may_use_one_heading_for_different_items(tmp_path):
    files = {"a.csv": survey(ITEMS[0]), "b.csv": survey(("Q2", "The rug", "QID2", "1", "2"))}
    assert {item for item, *_ in Read(tmp_path, files).votes["answer"]} == {"a.csv:Q2", "b.csv:Q2"}


def test_legacy_boxes_in_a_loop_that_one_person_answered(tmp_path):
    cells = {"Q1_1(1)": "red", "Q1_1(2)": "", "Q1_2(1)": "", "Q1_2(2)": "old"}
    content = survey(*((heading, "Is it", "", cell, "") for heading, cell in cells.items()), legacy=True)
    assert Read(tmp_path, content).votes == {"Q1": [("1", "R_a", "red"), ("2", "R_a", "old")]}
