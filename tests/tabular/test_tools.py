"""Other tools' exports. The files are made up, in the shapes that the tools write."""

import csv
import io
import json

import polars as pl
import pytest

from errors import UserError
from tabular.loading import read_tables
from tabular.nested import parsed
from tabular.reading import Unclear, VoteReading
from tabular.votes import read_votes
from tabular.votes.columns import ITEM, WORKER
from tabular.votes.tools import TOOLS


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def delimited(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


class Read:
    """What the tool that fits makes of some files. `votes` has each question's (item, worker, answer)."""

    def __init__(self, folder, contents, **parts):
        named = contents if isinstance(contents, dict) else {"export": contents}
        for name, content in named.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read_tables([folder / name for name in named], [*ITEM, *WORKER, "id", "responseid"])
        self.tool = next((tool for tool in TOOLS if tool.fits(table)), None)
        if not self.tool:
            return
        self.export = export = self.tool.read(table, VoteReading(**parts))
        self.kinds, self.notes = export.kinds, " ".join(table.notes)
        items = next(iter(export.items.values()))
        files = [table.row_files[row] if table.row_files else "" for row in export.rows]
        workers = next(iter(export.workers.values()), files)
        self.votes = {
            question: sorted(vote for vote in zip(items, workers, cells, strict=True) if vote[2])
            for question, cells in export.answers.items()
        }


@pytest.fixture
def read(tmp_path):
    return lambda contents, **parts: Read(tmp_path, contents, **parts)


@pytest.mark.parametrize(
    "content",
    [
        "item,worker,label\n1,a,x\n",
        "id,text,label\n1,Why?,x\n",
        "id,text,label,Comments,Ann,Bob\n1,Why?,x,,x,y\n",
        "instance_id,user_id,label,meta.source\n1,a,x,web\n",
        "ResponseId,StartDate,item,label\nR_1,2024-01-01,1,x\n",
        lines({"id": 1, "text": "Why?", "label": ["x"], "pred": ["y"]}),
        lines({"id": 1, "text": "Why?", "label": ["x"], "annotator": "a"}),
        lines({"id": 1, "text": "Why?", "annotations": [{"worker": "a", "label": "x"}]}),
        lines({"external_id": 1, "worker": "a", "responses": ["x"]}),
    ],
)
def test_a_plain_table_is_no_export(read, content):
    assert read(content).tool is None


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("['a' \"it's\"\n 'c']", ["a", "it's", "c"]),
        ("[array(['a', 'b'], dtype=object) array([], dtype=object)]", [["a", "b"], []]),
        (
            "[{'user': UUID('u'), 'is': <Status.draft: 'draft'>, 'x': None}]",
            [{"user": "u", "is": "draft", "x": None}],
        ),
        ("[4. 2.5 nan]", ["4", "2.5", None]),
        ("[removed] by a moderator", "[removed] by a moderator"),
        ("['a' ... 'z']", "['a' ... 'z']"),
    ],
)
def test_lists_as_python_prints_them(cell, value):
    assert parsed(cell) == value


def task(text, who, answer="accept", **more):
    hashes = {"_input_hash": len(text), "_task_hash": len(text) * 100 + len(more.get("label", ""))}
    return {"text": text, **hashes, "answer": answer, "_session_id": who, **more}


def test_prodigy_choices_and_inputs(read):
    form = {"options": [{"id": 1}, {"id": 2}], "_view_id": "blocks"}
    file = read(
        lines(
            task("a", "ann", accept=[1], user_input="hard", sure="yes", **form),
            task("a", "bob", accept=[2], sure="no", **form),
            task("a", "cy", "ignore", accept=[2], **form),
            task("a", "di", "reject", accept=[2], **form),
            task("bb", "ann", accept=[], **form),
        )
    )
    assert file.votes["accept"] == [("1", "ann", "1"), ("1", "bob", "2")]
    assert file.kinds == {"accept": "choice", "user_input": "text", "sure": "choice"}
    assert "Ignored tasks were left out: 1. Rejected tasks were left out: 1." in file.notes


def test_prodigy_ticks(read):
    file = read(lines(task("a", "ann", accept=["y", "x"], id="i"), task("a", "bob", accept=[], id="i")))
    assert file.votes == {"accept": [("i", "ann", '["x", "y"]'), ("i", "bob", "[]")]}


def test_prodigy_asks_each_label_of_a_text_apart(read):
    content = lines(task("a", "ann", label="JOY"), task("a", "ann", "reject", label="FEAR"))
    assert read(content).votes == {"JOY": [("1", "ann", "accept")], "FEAR": [("1", "ann", "reject")]}
    assert read(content, label="answer").votes == {
        "answer": [("1:FEAR", "ann", "reject"), ("1:JOY", "ann", "accept")]
    }


def test_prodigy_asks_what_an_item_is_where_an_input_has_several_tasks(read):
    content = lines(*(task("a", "ann", _view_id="ner", _task_hash=number) for number in (7, 8)))
    with pytest.raises(Unclear) as asked:
        read(content)
    assert list(asked.value.choices) == ["_task_hash", "_input_hash"]
    assert read(content, item="_task_hash").export.items["_task_hash"] == ["7", "8"]


def test_a_prodigy_review_gives_its_versions_and_not_the_decision(read):
    versions = [
        task("a", "ann", accept=["x"], sessions=["ann", "bob"]),
        task("a", "cy", accept=["y"], sessions=["cy"]),
    ]
    file = read(lines(task("a", "boss", accept=["y"], _view_id="review", versions=versions)))
    assert file.votes == {"accept": [("1", "ann", "x"), ("1", "bob", "x"), ("1", "cy", "y")]}


@pytest.mark.parametrize("session", [None, "2024-03-01_10-00-00", "tone-default"])
def test_unnamed_prodigy_sessions_are_no_workers(read, session):
    spans = [{"start": 0, "end": 1, "label": "PER"}]
    manual = {"_view_id": "ner_manual"}
    file = read(
        {
            "ann": lines(task("a", session, spans=spans, **manual)),
            "bob": lines(task("a", session, spans=[], **manual)),
        }
    )
    assert file.votes == {"spans": [("1", "ann", '[{"start":0,"end":1,"label":"PER"}]'), ("1", "bob", "[]")]}


@pytest.mark.parametrize(
    "write",
    [
        lambda labels: lines({"id": 1, "text": "Hi", "label": labels, "Comments": []}),
        lambda labels: json.dumps([{"id": 1, "data": "Hi", "label": labels}]),
        lambda labels: f"id,text,source,label,Comments\n1,Hi,web,{'#'.join(labels)},\n",
    ],
)
def test_doccano_has_a_file_for_each_annotator(read, write):
    file = read({"admin": write([]), "ann": write(["x", "y"]), "bob": write(["y"])})
    assert file.votes == {"label": [("1", "ann", '["x", "y"]'), ("1", "bob", '["y"]')]}
    assert file.export.fields["text"] == ["Hi", "Hi"]


def test_early_doccano_names_its_users(read):
    notes = [{"label": 3, "user": 1}, {"label": 4, "user": 1}, {"label": 4, "user": 2}]
    as_lines = lines({"id": 9, "text": "Hi", "annotations": notes, "meta": {}, "annotation_approver": None})
    as_rows = "id,text,label,user,annotation_approver\n9,Hi,3,1,\n9,Hi,4,1,\n9,Hi,4,2,\n"
    expected = {"label": [("9", "1", '["3", "4"]'), ("9", "2", '["4"]')]}
    assert read(as_lines).votes == read(as_rows).votes == expected


def test_doccano_labels_that_were_pooled_are_refused(read):
    with pytest.raises(UserError, match="row 1: the labels of several annotators are pooled"):
        read(lines({"id": 1, "text": "Hi", "label": ["x", "x", "y"], "Comments": []}))


USERS, STATES = ["ann", "bob", "cy"], ["submitted", "submitted", "discarded"]
GIVEN = {"tone": ["pos", "neg", "pos"], "stars": [4, 5, 1], "tags": [["x", "y"], ["y"], ["x"]]}


def argilla_shapes():
    flat = {"id": "i", "text": "Hi", "tone.suggestion": "neg"}
    listed, columnar, nested = {}, {}, {}
    for question, values in GIVEN.items():
        key = f"{question}.responses"
        flat |= {key: values, f"{key}.users": USERS, f"{key}.status": STATES}
        columnar[question] = {"user_id": USERS, "value": values, "status": STATES}
        nested[question] = listed[question] = [
            {"user_id": user, "value": value, "status": state}
            for user, value, state in zip(USERS, values, STATES, strict=True)
        ]
    by_user = [
        {"user_id": user, "status": STATES[n], "values": {q: {"value": own[n]} for q, own in GIVEN.items()}}
        for n, user in enumerate(USERS)
    ]
    hub = {"external_id": "i", "text": "Hi", "tone-suggestion": "neg", "metadata": "{}"}
    own = {"id": "i", "fields": {"text": "Hi"}, "suggestions": {"tone": {"value": "neg"}}}
    parquet = io.BytesIO()
    pl.DataFrame([flat]).write_parquet(parquet)
    records = [flat, hub | listed, hub | columnar, own | {"responses": nested}, own | {"responses": by_user}]
    as_numpy = [str(cell).replace(", ", " ") for cell in flat.values()]
    return [*map(lines, records), parquet.getvalue(), delimited(flat, as_numpy)]


@pytest.mark.parametrize("content", argilla_shapes(), ids=range(7))
def test_every_shape_of_argilla_gives_the_same_votes(read, content):
    file = read(content)
    assert file.votes == {
        "tone": [("i", "ann", "pos"), ("i", "bob", "neg")],
        "stars": [("i", "ann", "4"), ("i", "bob", "5")],
        "tags": [("i", "ann", '["x", "y"]'), ("i", "bob", '["y"]')],
    }
    assert file.kinds == {"tone": "choice", "stars": "scale", "tags": "multi"}
    assert file.export.fields == {"text": ["Hi", "Hi"]}
    assert "discarded were left out: 1. Suggestions for records were left out: 1." in file.notes


@pytest.mark.parametrize(
    "second",
    [
        ["y", "x"],
        {"rank": [2, 1], "value": ["x", "y"]},
        [{"rank": 2, "value": "x"}, {"rank": 1, "value": "y"}],
    ],
)
def test_an_argilla_ranking_keeps_its_order(tmp_path, second):
    record = {"id": "i", "q.responses": [["x", "y"], second], "q.responses.users": ["ann", "bob"]}
    (tmp_path / "records").write_text(lines(record))
    assert list(read_votes(tmp_path / "records").votes["label"]) == ["x|y", "y|x"]


def test_argilla_columns_may_be_named_as_they_are_headed(tmp_path):
    (tmp_path / "records").write_text(argilla_shapes()[0])
    votes = read_votes(tmp_path / "records", worker="tone.responses.users", label="tone.responses").votes
    assert votes[["worker", "label"]].to_numpy().tolist() == [["ann", "pos"], ["bob", "neg"]]


def test_argilla_responses_without_their_users_are_refused(read):
    with pytest.raises(UserError, match="do not match their users"):
        read(lines({"id": "i", "q.responses": ["x", "y"], "q.responses.users": ["ann"]}))


INPUTS = {
    "ann": {
        "tone": {"pos": "pos"},
        "tags": {"x": "true", "y": "true"},
        "clear": {"scale_4": "4"},
        "sure": {"slider": "70"},
        "why": {"text_box": "hard"},
        "rate": {"style": "2", "sense": "2"},
    },
    "bob": {"tone": {"neg": "2"}, "tags": {"y": "true"}, "clear": {"bad_text": "0"}, "rate": {"style": "3"}},
}


def potato_shapes():
    names = list({(s, n): 0 for own in INPUTS.values() for s, inputs in own.items() for n in inputs})
    cells = {user: [own.get(s, {}).get(n, "") for s, n in names] for user, own in INPUTS.items()}
    early = ["user", "instance_id", "displayed_text", *map(":::".join, names), "I consent.:::Yes"]
    survey = ["ann", "consent.html", "consent", *[""] * len(names), "true"]
    states = [
        {
            "user_id": user,
            "instance_id_to_label_to_value": {
                "i": [[{"schema": s, "name": n}, value] for s in own for n, value in own[s].items()]
            },
        }
        for user, own in INPUTS.items()
    ]
    model = states[0] | {"user_id": "gpt", "origin": {"kind": "llm"}}
    return [
        delimited(
            early, *([user, "i", "Hi", *own, ""] for user, own in cells.items()), survey, separator="\t"
        ),
        delimited(
            ["instance_id", "user_id", *map(".".join, names)], *(["i", u, *c] for u, c in cells.items())
        ),
        lines(*({"id": "i", "user_id": user, "label_annotations": own} for user, own in INPUTS.items())),
        lines(
            *(
                {"instance_id": "i", "user_id": u, "labels": own, "spans": {}, "links": {}}
                for u, own in INPUTS.items()
            )
        ),
        lines(*states, model),
    ]


@pytest.mark.parametrize("content", potato_shapes(), ids=range(5))
def test_every_shape_of_potato_gives_the_same_votes(read, content):
    file = read(content)
    assert {question: [vote[1:] for vote in votes] for question, votes in file.votes.items()} == {
        "tone": [("ann", "pos"), ("bob", "neg")],
        "tags": [("ann", '["x", "y"]'), ("bob", '["y"]')],
        "clear": [("ann", "4")],
        "sure": [("ann", "70")],
        "why": [("ann", "hard")],
        "rate.style": [("ann", "2"), ("bob", "3")],
        "rate.sense": [("ann", "2")],
    }
    assert [file.kinds[name] for name in ("clear", "sure", "why")] == ["scale", "number", "text"]


def test_every_question_of_label_studio(read):
    values = {
        "choices": {"choices": ["pos"]},
        "rating": {"rating": 4},
        "number": {"number": 2.5},
        "taxonomy": {"taxonomy": [["animal", "cat"]]},
        "pairwise": {"selected": "left"},
        "textarea": {"text": ["hard"]},
    }
    result = [{"from_name": kind, "type": kind, "value": value} for kind, value in values.items()]
    notes = [{"completed_by": "a@b.c", "result": result}, {"completed_by": "d@b.c", "was_cancelled": True}]
    data = {"image": "/data/upload/3/0a1b2c3d-cat.png"}
    full = read(
        json.dumps([{"id": 9, "data": data, "annotations": notes, "predictions": [{"result": result}]}])
    )
    flat = data | {"id": 9} | {kind: [value] for kind, value in values.items()}
    flat |= {"annotator": "a@b.c", "annotation_id": 1}
    cells = [cell if isinstance(cell, str) else json.dumps(cell) for cell in flat.values()]
    for file in (full, read(json.dumps([flat])), read(delimited(flat, cells))):
        assert [votes[0][2] for votes in file.votes.values()] == [
            "pos",
            "4",
            "2.5",
            "animal > cat",
            "left",
            "hard",
        ]
        assert list(file.kinds.values()) == ["choice", "scale", "number", "choice", "choice", "text"]
        assert file.export.fields == {"image": ["cat.png"]}
        assert (file.export.local_items, file.export.local_workers) == (True, False)


def test_label_studio_data_is_no_question(read):
    rows = [
        (n * 2 + who, who, n, "pos" if n % 3 or who else "neg", "pos") for n in range(20) for who in (0, 1)
    ]
    file = read(delimited(["annotation_id", "annotator", "id", "tone", "label"], *rows))
    assert (list(file.votes), list(file.export.fields)) == (["tone"], ["label"])


MTURK = "HITId,WorkerId,Input.id1,Input.id2,Answer.tone1,Answer.tone2,Answer.tags1,Answer.tags2,Answer."


def test_mturk_asks_several_questions_of_each_item(read):
    file = read(MTURK + "comment\nH,w,a,b,pos,neg,x|y,y,thanks\n")
    assert file.votes == {
        "tone#": [("a", "w", "pos"), ("b", "w", "neg")],
        "tags#": [("a", "w", '["x", "y"]'), ("b", "w", '["y"]')],
    }


def test_mturk_questions_on_other_items_are_a_question(read):
    content = MTURK + "best\nH,w,a,b,pos,neg,x,y,first\n"
    with pytest.raises(Unclear) as asked:
        read(content)
    assert list(asked.value.choices) == ["tone#", "tags#", "best"]
    assert read(content, label="Answer.best").votes == {"Answer.best": [("H", "w", "first")]}
