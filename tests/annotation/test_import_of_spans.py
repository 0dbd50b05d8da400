"""Spans from files become a study, join one, and come out again whole."""

import json

import polars as pl
import pytest
from django.core.management.base import CommandError

from annotation.models import Dataset, Study
from modeling.models import Prediction
from tests.console import uploading
from tests.support.forms import Tab
from tests.support.studies import study_of
from tests.tabular.span_shapes import lines, made_votes, saved, write_shape

TEXT = "'=Ada 😀 joined\r\nAcme Labs in Paris "
ADA = {
    "start": 2,
    "end": 5,
    "label": "Person",
    "follow_up": "Sure",
    "chain": 1,
    "links": [{"to": 1, "label": "at"}],
}
ACME = {"start": 16, "end": 25, "label": "Big firm", "chain": 1}
RICH = [
    {"item": "t", "worker": "ann", "text": TEXT, "spans": [ADA, ACME]},
    {"item": "t", "worker": "bob", "text": TEXT, "spans": []},
]


def stored(name):
    """By item, worker and text, the spans."""
    study = Study.objects.get(name=name)
    (question,) = study.task.questions
    rows = study.votes.values_list("item__key", "worker__outside_id", "item__fields", "answers")
    return sorted(
        (item, worker, fields[question.field], answers[question.key])
        for item, worker, fields, answers in rows
    )


@pytest.fixture
def file(tmp_path):
    return lambda name, content: saved(tmp_path / "files", {name: content}) / name


@pytest.mark.parametrize(
    "shape", ["objects", "brat in a zip", "Label Studio", "doccano", "a row for each span"]
)
def test_a_new_study_has_the_texts_untouched(turnout, tmp_path, shape):
    turnout("import_votes", "new", write_shape(shape, votes := made_votes(1), tmp_path / "v"))
    assert stored("new") == votes


@pytest.mark.parametrize("shape", ["csv", "BIO", "a column of tags each", "Prodigy", "brat"])
def test_votes_join_a_study_by_its_texts(turnout, tmp_path, file, shape):
    votes = made_votes(2)
    ids = "{}" if shape == "csv" else "t{}"
    first = [
        {"item": ids.format(i), "worker": "zed", "text": t, "spans": s}
        for i, w, t, s in votes[::-1]
        if w == "ann"
    ]
    turnout("import_votes", "old", file("first.jsonl", lines(first)))
    turnout("import_votes", "old", write_shape(shape, votes, tmp_path / "v"))
    assert [vote for vote in stored("old") if vote[1] != "zed"] == [
        (ids.format(i), *rest) for i, *rest in votes
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_an_export_comes_back_as_the_same_study(turnout, tmp_path, file, suffix):
    more = [dict(zip(("item", "worker", "text", "spans"), vote, strict=True)) for vote in made_votes(3)]
    turnout("import_votes", "first", file("v.jsonl", lines([*RICH, *more])))
    turnout("export", "first", "--real-ids", "--out", out := tmp_path / f"out.{suffix}")
    turnout("import_votes", "second", out)
    first, second = Study.objects.order_by("id")
    assert (stored("second"), second.task) == (stored("first"), first.task)
    (question,) = first.task.questions
    assert (len(question.follow_up), question.relations[0].value, question.chains) == (2, "at", True)
    assert turnout("import_votes", "first", out)["added"] == 0
    assert turnout("agreement", out)["span_f1"] == turnout("agreement", tmp_path / "files")["span_f1"]
    if suffix == "parquet":
        assert pl.read_parquet(out)["label"][0][0] == ADA | {"text": "Ada"}


def test_another_text_or_label_is_refused_until_it_is_matched(turnout, file):
    turnout("import_votes", "old", file("v.jsonl", lines(RICH)))
    vote = {"item": "t", "worker": "cy", "text": TEXT, "spans": [[2, 5, "PER"], [6, 7, "NA"]]}
    with pytest.raises(CommandError, match="'PER', 'NA' are not labels of the study"):
        turnout("import_votes", "old", file("w.jsonl", lines([vote])))
    flags = ["--match", "PER=Person", "--match", "NA="]
    with pytest.raises(
        CommandError, match=r"text for the item t is not the item's text: it has .*Eve.* in place of"
    ):
        turnout(
            "import_votes",
            "old",
            file("w.jsonl", lines([vote | {"text": TEXT.replace("Ada", "Eve")}])),
            *flags,
        )
    with pytest.raises(CommandError, match="stand on their words"):
        turnout(
            "import_votes",
            "old",
            file("w.jsonl", lines([{"item": "t", "worker": "cy", "spans": [ACME | {"text": "Ada"}]}])),
        )
    turnout("import_votes", "old", file("w.jsonl", lines([vote])), *flags)
    assert stored("old")[-1][3] == [{"start": 2, "end": 5, "label": "Person"}]


@pytest.mark.parametrize(
    "row",
    [
        {"text": " " + TEXT.replace("\r", ""), "entities": [[16, 25, "Big firm"]]},
        {"spans": [{"text": "Acme Labs", "label": "Big firm"}]},
        {"text": TEXT, "gold": [[2, 5, "Person"]], "pred": [[16, 25, "big firm"]]},
    ],
)
def test_a_models_spans_land_on_the_stored_text(turnout, file, row):
    turnout("import_votes", "old", file("v.jsonl", lines(RICH)))
    turnout("import_predictions", "old", file("gpt.jsonl", lines([{"item": "t"} | row])))
    assert json.loads(Prediction.objects.get().label) == [{"start": 16, "end": 25, "label": "Big firm"}]


def test_bio_says_what_it_lost_and_reads_back(turnout, tmp_path, file):
    turnout("import_votes", "old", file("v.jsonl", lines(RICH)))
    written = turnout("export", "old", "--out", out := tmp_path / "out.conll")
    assert written["lost"] == {"follow_ups": 1, "relations": 1, "chains": 1, "renamed_spans": 1}
    turnout("import_votes", "old", file("again.conll", out.read_text().replace("worker = ", "worker = new ")))
    plain = [{key: span[key] for key in ("start", "end", "label")} for span in (ADA, ACME)]
    assert sorted((vote[3] for vote in stored("old") if vote[1] not in ("ann", "bob")), key=len) == [
        [],
        plain,
    ]
    assert turnout("export", "old", "--table", "labels", "--out", out)["rows"] == 1
    assert turnout("import_predictions", "old", out)["predictions"] == 1
    with pytest.raises(CommandError, match="Only the tables votes and labels"):
        turnout("export", "old", "--table", "workers", "--out", out)


@pytest.mark.parametrize("shape", ["brat", "doccano", "doccano's entities", "Prodigy", "csv", "BIO"])
def test_items_bring_their_spans(turnout, tmp_path, shape):
    votes = [vote for vote in made_votes(4) if vote[1] == "ann"]
    folder = write_shape(shape, votes, tmp_path / "v")
    if shape == "csv":
        (folder / "v.csv").write_bytes((folder / "v.csv").read_bytes().replace(b"worker", b"source"))
    turnout("import_items", "items", *(path for path in folder.iterdir() if path.stem in ("ann", "v")))
    (tmp_path / "study.toml").write_text(
        'title = "T"\n[[questions]]\nkey = "names"\ntype = "spans"\nprompt = "Mark"\nprefill = "spans"\n'
    )
    turnout("create_study", "study", "--file", tmp_path / "study.toml", "--dataset", "items")
    for fields, (*_, text, spans) in zip(
        Dataset.objects.get().items.order_by("id").values_list("fields", flat=True), votes, strict=True
    ):
        assert (fields["text"], json.loads(fields["spans"])) == (text, spans) or shape == "BIO"
        assert len(json.loads(fields["spans"])) == len(spans)


def test_the_console_shows_spans_by_their_words_and_warns_before_bio(staff):
    tab = uploading.votes(staff, ("v.jsonl", lines(RICH)))
    for said in (
        "2 votes, 2 spans, 1 vote with nothing marked",
        "“Ada” Person, Sure · “Acme Labs” Big firm",
        "Relation",
    ):
        assert said in uploading.words(tab)
    uploading.store(tab, name="study")
    warning = uploading.follow(Tab(staff, "/studies/study/report/"), "every worker")
    assert "Relations were left out: 1." in uploading.words(warning)
    assert b"Acme\tB-Big_firm\nLabs\tI-Big_firm\n" in staff.get(f"{warning.path}&anyway=1").content
    tab = uploading.add(
        staff,
        "predictions",
        ("gpt.conll", "'=Ada\tB-Person\n😀\tO\njoined\tO\nAcme\tO\nLabs\tO\nin\tO\nParis\tO\n"),
    )
    assert "1 model, 1 item, 1 prediction, 1 span" in uploading.words(tab)


def test_spans_stand_beside_other_questions_and_known_answers(turnout, tmp_path, file):
    def note(worker, mood):
        region = {"start": 0, "end": 3, "text": "Ada", "labels": ["PER"]}
        parts = [("names", "labels", region), ("mood", "choices", {"choices": [mood]})]
        result = [
            {"from_name": name, "to_name": "text", "type": kind, "value": value}
            for name, kind, value in parts
        ]
        return {"completed_by": worker, "result": result}

    task = {
        "id": 1,
        "data": {"text": "A title", "status": "Ada left"},
        "annotations": [note(1, "glad"), note(2, "sad")],
    }
    turnout("import_votes", "first", export := file("ls.json", json.dumps([task])))
    assert turnout("import_votes", "first", export)["added"] == 0
    turnout("export", "first", "--out", out := tmp_path / "out.csv")
    turnout("import_votes", "second", out)
    for study in Study.objects.all():
        assert study.task.by_key["names"].field == "status"
        assert study.votes.order_by("id")[0].answers == {
            "mood": "glad",
            "names": [{"start": 0, "end": 3, "label": "PER"}],
        }
    turnout(
        "import_votes", "third", file("v.jsonl", lines(vote | {"gold": [[29, 34, "Place"]]} for vote in RICH))
    )
    third = Study.objects.get(name="third")
    assert "Place" in third.task.only.labels()
    assert json.loads(third.dataset.items.get().truth) == [{"start": 29, "end": 34, "label": "Place"}]
    turnout("report", "third")


def test_offsets_without_a_text_count_in_the_stored_one(turnout, file):
    turnout("import_votes", "old", file("v.jsonl", lines(RICH)))
    bare = file("cy.jsonl", lines([{"item": "t", "worker": "cy", "spans": [[17, 26, "Big firm"]]}]))
    turnout("import_predictions", "old", bare, "--offsets", "utf-16")
    pair = [{"schema": "ner", "name": "Big firm", "start": 17, "end": 26}, "true"]
    state = {"user_id": "cy", "instance_id_to_label_to_value": {}}
    state["instance_id_to_span_to_value"] = {"t": [pair]}
    turnout("import_votes", "old", file("user_state.json", json.dumps(state)))
    placed = [{"start": 16, "end": 25, "label": "Big firm"}]
    assert json.loads(Prediction.objects.get().label) == placed == stored("old")[-1][3]
    halved = file("half.jsonl", lines([{"item": "t", "spans": [[0, 7, "Person"]]}]))
    with pytest.raises(CommandError, match="counted as utf-16"):
        turnout("import_predictions", "old", halved, "--offsets", "utf-16")


def test_a_models_spans_go_through_the_studys_match_whatever_stands_beside_them(turnout, file):
    known = [[0, 3, "PER"], [4, 10, "MISC"]]
    question = {"key": "marks", "type": "spans", "prompt": "Mark", "field": "text", "reference": "gold"}
    question |= {"options": ["Person", "Firm"], "match": {"PER": "Person", "MISC": ""}}
    study = study_of([{"text": "Ada joined", "gold": json.dumps(known)}], question, show=["text"])
    row = {"item": study.dataset.items.get().key, "spans": known, "gold": [[0, 3, "Other"]]}
    turnout("import_predictions", "study", file("gpt.jsonl", lines([row])))
    assert json.loads(Prediction.objects.get().label) == [{"start": 0, "end": 3, "label": "Person"}]


def test_the_guard_against_formulas_shifts_no_merged_span(turnout, tmp_path, file):
    turnout("import_votes", "old", file("v.jsonl", lines(RICH[:1])))
    turnout("export", "old", "--table", "labels", "--out", out := tmp_path / "labels.csv")
    assert turnout("import_predictions", "old", out)["predictions"] == 1
    turnout("import_items", "again", out)
    assert Dataset.objects.get(name="again").items.get().fields["text"] == TEXT
