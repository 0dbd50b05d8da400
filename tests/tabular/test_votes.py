import csv
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errors import UserError
from tabular.votes import VoteReading, read_votes
from tabular.writing import Sheet, write_table

VOTES = {("i1", "Ann", "1"), ("i1", "Bob", "1"), ("i2", "Ann", "0"), ("i3", "Ann", "0"), ("i3", "Bob", "0")}


@pytest.fixture
def read(tmp_path):
    def run(content, **options):
        (tmp_path / "votes").write_text(content if isinstance(content, str) else json.dumps(content))
        return read_votes(tmp_path / "votes", **options)

    return run


def triples(file):
    return set(file.votes[["item", "worker", "label"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "content",
    [
        "item,worker,label\ni1,Ann,1\ni1,Bob,1.0\ni2,Ann, 0 \ni2,Bob,\ni3,Ann ,0\ni3,Bob,0\n",
        "Task\tAnnotator ID\tTag\ni1\tAnn\t1\ni1\tBob\t1\ni2\tAnn\t0\ni3\tAnn\t0\ni3\tBob\t0\n",
        "\n".join(json.dumps({"task": i, "rater": w, "answer": int(label)}) for i, w, label in sorted(VOTES)),
        "id;text;Ann;Bob;words;majority\ni1;Why?;1;1.0;7;1\ni2;Who?;0;;8;0\ni3;How?;0;0.0;9;0\n",
        ",Ann,Bob\ni1,1,1.0\ni2,0,\ni3,0,0.0\n",
        "coder,i1,i2,i3\nAnn,1,0,0\nBob,1,,0\n",
        {"Ann": {"i1": 1, "i2": 0, "i3": "0"}, "Bob": {"i1": 1.0, "i2": None, "i3": 0}},
    ],
)
def test_every_shape_gives_the_same_votes(read, content):
    assert triples(read(content)) == VOTES


def test_cells_stay_as_typed(read):
    content = "item,worker,label\n007,NA,None\n7,NA,NA\n1.0,w,007\n1.10,w,1.50\n"
    file = read(content, reading=VoteReading(match={"NA": "NA"}))
    assert triples(file) == {
        ("007", "NA", "None"),
        ("7", "NA", "NA"),
        ("1.0", "w", "007"),
        ("1.10", "w", "1.50"),
    }


def test_a_decimal_comma_is_a_point(read):
    file = read("item;worker;label;seconds\n1;w;a;12,5\n2;w;a;0,125\n3;w;a;1,500\n")
    assert list(file.votes["seconds"]) == ["12.5", "0.125", "1,500"]


def test_a_repeated_vote_counts_once_and_the_later_row_wins(read):
    file = read("item,worker,label\n1,W1,a\n1,W1,b\n2,W1,a\n2,W1,a\n")
    assert (triples(file), file.conflicts) == ({("1", "W1", "b"), ("2", "W1", "a")}, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,worker,label,answer\n1,w,a,b\n", "--label, from label, answer"),
        ("item,task,worker,label\n1,2,w,a\n", "--item, from item, task"),
        ("item,worker,annotator,label\n1,w,v,a\n", "--worker, from worker, annotator"),
        ("id,text,worker,label\n1,Why?,w,a\n2,Why?,v,a\n", "--item, from id, text"),
        ("item,label,count\n1,a,3\n1,b,2\n", "--worker"),
        ("item,yes,no\n1,3,0\n2,1,2\n3,0,3\n", "count the votes"),
        ("item,yes,no,unsure\n1,5,0,0\n2,1,2,1\n3,0,4,1\n4,4,0,0\n", "count the votes"),
        ("item,yes,no\n1,5,0\n2,4,1\n", "count the votes"),
        ("doc,who,tag\n1,1,0\n1,2,1\n2,1,1\n2,2,0\n3,1,0\n", "--rows-are votes"),
        ("0,0,1\n0,1,1\n1,0,0\n1,1,1\n", "columns"),
        ("item,worker,label\n1,w,a\n2,,a\n", "row 3: the vote has no worker"),
        ("item,worker,label\n1.23E+18,w,a\n", "row 2: a spreadsheet has rounded"),
        ("item,worker,label\n1,w,\n", "holds no votes"),
    ],
)
def test_doubt_is_refused(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_named_columns_settle_the_doubt(read):
    assert triples(read("doc,who,tag,x\n1,w,a,b\n", item="Doc", worker="who", label="tag")) == {
        ("1", "w", "a")
    }
    assert len(read("item,yes,no\n1,3,0\n2,1,2\n", worker="yes,no").votes) == 4


def test_mturk_hits_of_several_items(read):
    start = "HITId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.id1,Input.id2,"
    dotted = read(
        start + "Answer.q1.yes,Answer.q1.no,Answer.q2.yes,Answer.q2.no,Answer.comment,Approve,Reject\n"
        "H,w,Approved,10,a,b,true,false,false,true,hi\nH,v,Rejected,2,a,b,true,false,true,false,{}\n"
        "H,u,Submitted,2,a,b,true,false,true,false,{},,careless\n"
    )
    packed = json.dumps([{"q1": {"yes": True, "no": False}, "q2": {"label": "no"}}]).replace('"', '""')
    whole = read(start + f'Answer.taskAnswers\nH,w,Approved,10,a,b,"{packed}"\n')
    assert triples(dotted) == triples(whole) == {("a", "w", "yes"), ("b", "w", "no")}
    assert list(dotted.votes["seconds"]) == ["5.0", "5.0"]


def test_both_label_studio_exports(read):
    def annotation(who, choice, **more):
        result = [{"from_name": "mood", "type": "choices", "value": {"choices": [choice]}}]
        return {"completed_by": who, "result": result, **more}

    notes = [annotation(1, "glad"), annotation({"id": 2}, "sad"), annotation(3, "sad", was_cancelled=True)]
    full = [{"id": 9, "data": {"text": "Hi"}, "annotations": notes, "predictions": [annotation(4, "sad")]}]
    flat = [
        {"id": 9, "text": "Hi", "annotator": 1, "annotation_id": 5, "mood": "glad"},
        {"id": 9, "text": "Hi", "annotator": 2, "annotation_id": 6, "mood": {"choices": ["sad"]}},
    ]
    assert triples(read(full)) == triples(read(flat)) == {("9", "1", "glad"), ("9", "2", "sad")}


names = st.text("ab=+-@'\",;é😀07", min_size=1, max_size=4)


@given(st.dictionaries(st.tuples(names, names), names, min_size=1))
def test_what_is_written_is_read_back(tmp_path_factory, votes):
    rows = [(*key, label) for key, label in votes.items()]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_table(Sheet(["item", "worker", "label"], rows), path)
    as_typed = VoteReading(match={label: label for label in votes.values()})
    assert triples(read_votes(path, reading=as_typed)) == set(rows)


def test_public_crowd_sets(real_data):
    with (real_data / "votes/reference.csv").open() as file:
        for row in csv.DictReader(file):
            path = real_data / "votes" / row["set"] / "label.csv"
            expected = pd.read_csv(path, dtype=str).drop_duplicates(["item", "worker"], keep="last")
            read = read_votes(path)
            assert read.votes.to_numpy().tolist() == expected.to_numpy().tolist()
            assert read.conflicts == int(row["conflicting_repeats"])


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("alt_test/wax/human_annotations.json", None, (1380, 246, 8, 16)),
        ("alt_test/mtbench/llm_annotations.json", None, (720, 120, 6, 3)),
        ("mturk_results/2020_tweet_emotions.csv", None, (180, 90, 31, 6)),
        ("mturk_results/2019_poetry_pairwise_rejected.csv", "isRhyming", (607, 309, 138, 4)),
        ("mturk_results/2019_poetry_pairwise_rejected.csv", "poem#rating", (1214, 618, 138, 10)),
        ("mturk_results/2019_poetry_qc_multi_item.csv", "isGoodPoem", (414, 138, 56, 2)),
        ("mturk_results/2019_poetry_qc_multi_item.csv", "isGoodPoem,isEnglish", (828, 276, 56, 2)),
        ("mturk_results/2023_survey.csv", "Answer.1-e1", (23, 17, 6, 4)),
        ("mturk_results/cast_taskAnswers_small.csv", None, (150, 150, 1, 1)),
        ("label_studio/export.json", None, (1, 1, 1, 1)),
        ("label_studio/export_min.json", None, (1, 1, 1, 1)),
    ],
)
def test_real_files(real_data, name, label, expected):
    votes = read_votes(real_data / name, label=label).votes
    assert (len(votes), *votes[["item", "worker", "label"]].nunique()) == expected
