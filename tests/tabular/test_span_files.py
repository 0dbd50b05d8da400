"""Files of spans give the same spans in every shape, or an error or a question that names the cause."""

import json
import os

import pytest

from errors import UserError
from tabular import read_tables
from tabular.reading import Unclear, Unmatched, VoteReading
from tabular.spans.bio import Marking, as_bio
from tabular.spans.offsets import moved
from tabular.spans.record import Link, Span, as_answer, spans_in
from tabular.votes import read_votes
from tests.tabular.span_shapes import EXACT, TOKENISED, WRITTEN, lines, made_votes, saved, write_shape

SEEDS = int(os.environ.get("SPAN_SEEDS", "4"))
TEXT = "Ada joined Acme in Paris"
ADA, ACME = {"start": 0, "end": 3, "label": "PER"}, {"start": 11, "end": 15, "label": "ORG"}


@pytest.fixture
def read(tmp_path):
    def run(files, kind=None, **parts):
        return read_votes(saved(tmp_path / "files", files), kind=kind, reading=VoteReading(**parts))

    return run


def spans_of(file):
    return {
        (item, worker): json.loads(cell)
        for item, worker, cell in file.votes[["item", "worker", "label"]].to_numpy()
    }


def vote(worker="ann", text=TEXT, spans=(ADA,), item="1", **more):
    return {"item": item, "worker": worker, "text": text, "spans": spans, **more}


@pytest.mark.parametrize("shape", [*EXACT, *WRITTEN, *TOKENISED])
def test_every_shape_gives_the_same_spans(tmp_path, shape):
    for seed in range(SEEDS):
        votes = made_votes(seed)
        file = read_votes(write_shape(shape, votes, tmp_path / str(seed)), kind=None)
        found = {(row.item, row.worker): (row.text, spans_in(row.label)) for row in file.votes.itertuples()}
        assert (file.kind, len(found)) == ("spans", len(votes)), seed
        for item, worker, text, spans in votes:
            own_text, own = found[item, worker]
            assert own_text == text or shape in TOKENISED, seed
            assert as_answer(moved(own, own_text, text)) == spans, seed


def test_the_pico_crowd_reads_unasked(real_data):
    file = read_votes(real_data / "spans" / "pico_crowd.jsonl", kind=None)
    assert (file.kind, file.votes["worker"].nunique(), file.votes["item"].nunique()) == ("spans", 91, 191)


@pytest.mark.parametrize(
    ("votes", "cause"),
    [
        (
            [vote(), vote("bob", " " + TEXT)],
            "item 1 has one text in v.jsonl, row 1 and another in v.jsonl, row 2",
        ),
        ([vote(spans=[[20, 30, "X"]])], "row 1: the span 20 to 30 is not within the text's 24 characters"),
        ([vote(spans=[ADA | {"end": 2, "text": "Ada"}])], "is on 'Ad', and quotes 'Ada'"),
        ([vote(), vote("bob", spans=[[3, 3, "X"]])], "row 2: the span 3 to 3 does not end after it starts"),
        ([vote(), vote("bob", spans="PER")], "row 2: 'PER' is not a list such as"),
        ([vote(), vote("bob", spans=[[0.5, 3, "X"]])], "whole numbers, as '0.5' is not"),
        ([vote(relations=[{"from_id": 0, "to_id": 7}])], "both ends of each relation"),
        ([vote(sentiment="pos", label="pos")], "not clear what holds the label"),
        ([{"worker": "a", "id": 1, "tokens": ["a"], "ner_tags": [3]}], "gives its tags as numbers"),
    ],
)
def test_faults_are_named(read, votes, cause):
    with pytest.raises(UserError, match=cause):
        read({"v.jsonl": lines(votes)})


@pytest.mark.parametrize(
    "span", [ADA | {"start": 0.0}, ADA | {"start": "0"}, ["0", "3", "PER"], {"more": {}} | ADA]
)
def test_offsets_may_be_written_as_text_or_with_a_point(read, span):
    assert spans_of(read({"v.jsonl": lines([vote(spans=[span])])})) == {("1", "ann"): [ADA]}


def test_a_faulty_offset_in_a_row_for_each_span_is_named(read):
    rows = f"item,worker,text,start,end,label\n1,ann,{TEXT},0,3,PER\n1,bob,{TEXT},NA,NA,NA\n"
    assert spans_of(read({"v.csv": rows})) == {("1", "ann"): [ADA], ("1", "bob"): []}
    with pytest.raises(UserError, match=r"row 4: .* as 'about 0' is not"):
        read({"v.csv": f"{rows}1,cy,{TEXT},about 0,3,PER\n"})


def test_a_nul_keeps_its_place(read):
    rows = 'item,worker,text,spans\n1,ann,"a\0 Ada","[[3, 6, ""PER""]]"\n'
    for files in ({"v": rows}, {"v": lines([vote(text="a\0 Ada", spans=[[3, 6, "PER"]])])}):
        assert read(files).votes["text"].tolist() == ["a\ufffd Ada"]


def test_a_plain_file_whose_offsets_seem_to_count_an_emoji_twice_is_a_question(read):
    files = {
        "v.jsonl": lines([vote(text="😀 Ada joined Acme today", spans=[[3, 6, "PER"], [14, 18, "ORG"]])])
    }
    with pytest.raises(Unclear, match="--offsets utf-16"):
        read(files)
    assert [span["start"] for span in spans_of(read(files, offsets="utf-16"))["1", "ann"]] == [2, 13]


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("😀 Ada left", [3, 6], "Ada"),
        ("😀 Ada left", [2, 5], "Ada"),
        ("😀北京大学", [2, 4], "北京"),
        ("👩🏽‍🚀 Ada left us", [2, 5], "Ada"),
    ],
)
def test_doccano_counts_as_a_browser_does_unless_its_words_say_otherwise(read, text, given, expected):
    file = read({"ann.jsonl": lines([{"id": 1, "text": text, "label": [[*given, "X"]]}])}, worker="file")
    (span,) = spans_of(file)["1", "ann"]
    assert text[span["start"] : span["end"]] == expected


def test_texts_that_someone_seems_not_to_have_reached_are_a_question(read):
    def export(done):
        return lines(
            {"id": n, "text": f"{TEXT} {n}", "label": [[0, 3, "PER"]] * (n in done)} for n in range(20)
        )

    files = {
        "ann.jsonl": export(set(range(20)) - {4}),
        "bob.jsonl": export(range(12)),
        "admin.jsonl": export([]),
    }
    with pytest.raises(Unmatched, match=r"bob has no spans, .., in 8 of 20 texts"):
        read(files)
    assert len(read(files, match={"[]": ""}).votes) == 31
    file = read(files | {"bob.jsonl": export(range(20))})
    assert (len(file.votes), spans_of(file)["4", "ann"]) == (40, [])
    assert "marked nothing at all, and were left out: admin" in " ".join(file.notes)


def test_the_text_is_the_column_that_fits_or_a_question(read):
    row = {"item": 1, "worker": "ann", "source": "Ada ging zu Acme", "target": TEXT, "spans": [ACME]}
    with pytest.raises(Unclear, match="--text, from source, target"):
        read({"v.jsonl": lines([row])})
    assert read({"v.jsonl": lines([row])}, text="target").votes["text"][0] == TEXT
    assert read({"v.jsonl": lines([row | {"spans": [ACME | {"text": "Acme"}]}])}).votes["text"][0] == TEXT


def test_brat_says_what_it_cannot_hold(read):
    standoff = (
        "R1\tWorks Arg1:T1 Arg2:T2\nT1\tPER 0 3\tAda\nT2\tORG 11 15\tAcme\nT3\tLOC 4 10;19 24\tjoined Paris\n"
        "*\tEquiv T1 T3\nE1\tLOC:T3 Who:T1\nA1\tSure T1 High\nA2\tSure T2 Low\nA3\tOld T2\nA4\tNegated E1\n"
    )
    file = read(
        {"ann/a.txt": TEXT, "ann/a.ann": standoff, "bob/a.txt": TEXT, "bob/a.ann": "T1\tPER 0 3\tAda\n"}
    )
    assert spans_of(file)["a", "ann"] == [
        ADA | {"follow_up": "High", "chain": 1, "links": [{"to": 2, "label": "Works"}]},
        {"start": 4, "end": 24, "label": "LOC", "chain": 1},
        ACME | {"follow_up": "Low"},
    ]
    for said in (
        "left out: Old (1)",
        "between the pieces: 1",
        "stay as spans: 1",
        "of events were left out: 1",
    ):
        assert said in " ".join(file.notes)
    with pytest.raises(UserError, match=r"bob/a.ann, line 1: there is no span 'T1'"):
        read({"bob/a.ann": "R1\tWorks Arg1:T1 Arg2:T2\n"})


@pytest.mark.parametrize("path", ["{who}/{batch}/doc", "{batch}/{who}/doc"])
def test_brat_finds_the_annotators_among_other_folders(read, path):
    places = [(path.format(who=who, batch=batch), batch) for who in ("ann", "bob") for batch in ("b1", "b2")]
    files = {f"{at}.txt": f"{TEXT} {batch}" for at, batch in places} | {
        f"{at}.ann": "T1\tPER 0 3\tAda" for at, _ in places
    }
    assert set(spans_of(read(files))) == {(f"{b}/doc", who) for who in ("ann", "bob") for b in ("b1", "b2")}


def test_label_studio_has_relations_with_their_direction_and_choices_as_the_follow_up(read):
    def region(id_, name, span, **value):
        place = {"start": span["start"], "end": span["end"], "text": TEXT[span["start"] : span["end"]]}
        return {
            "id": id_,
            "from_name": name,
            "to_name": "text",
            "type": next(iter(value)),
            "value": place | value,
        }

    def note(worker, direction):
        parts = [region("a", "who", ADA, labels=["PER"]), region("b", "what", ACME, labels=["ORG"])]
        parts += [region("a", "how", ADA, choices=["Sure"]), region("b", "why", ACME, textarea=["So"])]
        relation = {
            "type": "relation",
            "from_id": "a",
            "to_id": "b",
            "direction": direction,
            "labels": ["at"],
        }
        return {"completed_by": worker, "result": [*parts, relation]}

    notes = [note(1, "right"), note(2, "left"), note(3, "bi"), {"completed_by": 4, "result": []}]
    file = read({"v.json": json.dumps([{"id": 1, "data": {"text": TEXT}, "annotations": notes}])})
    ada, there, back = ADA | {"follow_up": "Sure"}, *({"links": [{"to": n, "label": "at"}]} for n in (1, 0))
    assert list(spans_of(file).values()) == [
        [ada | there, ACME],
        [ada, ACME | back],
        [ada | there, ACME | back],
        [],
    ]
    assert "Answers to why about single spans were left out: 3." in file.notes


def test_regions_of_sound_stay_labels(read):
    part = {
        "from_name": "label",
        "to_name": "audio",
        "type": "labels",
        "value": {"start": 0, "end": 2, "labels": ["Dog"]},
    }
    task = {"id": 1, "data": {"audio": "/a.wav"}, "annotations": [{"completed_by": 1, "result": [part]}]}
    assert read({"v.json": json.dumps([task])}).votes["label"].tolist() == ["Dog"]


def test_relations_of_doccano_and_prodigy_reach_votes_and_items(read, tmp_path):
    offsets = [
        {"id": 7, "start_offset": 11, "end_offset": 15, "label": "ORG"},
        {"id": 9, "start_offset": 0, "end_offset": 3, "label": "PER"},
    ]
    doccano = {
        "id": 1,
        "text": TEXT,
        "entities": offsets,
        "relations": [{"from_id": 9, "to_id": 7, "type": "at"}],
    }
    prodigy = {"text": TEXT, "_input_hash": 1, "_view_id": "relations", "answer": "accept", "spans": [ADA]}
    prodigy["relations"] = [{"head": 0, "child": 2, "head_span": ADA, "child_span": ACME, "label": "at"}]
    expected = [ADA | {"links": [{"to": 1, "label": "at"}]}, ACME]
    for record in (doccano, prodigy):
        assert spans_of(read({"ann.jsonl": lines([record])}, worker="file")) == {("1", "ann"): expected}
        table = read_tables([tmp_path / "files"])
        assert (table.column("text"), json.loads(table.column("spans")[0])) == ([TEXT], expected)
    assert read({}, "multi", worker="file").votes["label"].tolist() == ['["ORG", "PER"]']


def test_mqm_has_a_vote_for_each_rater_and_translation(read):
    rows = [
        "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity",
        "A\td\t1\tr1\tA cat\tEin <v>Hund</v> da\tAccuracy\tMajor",
        "A\td\t1\tr1\tA <v>cat</v>\tEin Hund da\tOmission\tMinor",
        "A\td\t1\tr2\tA cat\tEin Hund da\tNo-error\tNo-error",
    ]
    file = read({"mqm.tsv": "\n".join(rows)})
    assert spans_of(file) == {
        ("A:1", "r1"): [{"start": 4, "end": 8, "label": "Accuracy", "follow_up": "Major"}],
        ("A:1", "r2"): [],
    }
    assert "no span in the translation, such as omissions, were left out: 1" in file.notes[0]


def test_conll_files_may_cut_a_sentence_differently_and_repeat_one(read):
    file = read(
        {
            "ann.conll": "Ada's\tB-PER\n\nHi\tO\n\nHi\tB-X\n",
            "bob.conll": "Ada\tB-PER\n's\tO\n\nHi\tO\n\nHi\tO\n",
        }
    )
    assert (len(file.votes), file.votes["text"][3], spans_of(file)["1", "bob"]) == (6, "Ada's", [ADA])


def test_conll_names_a_faulty_line_and_asks_about_columns_that_share_nothing(read):
    with pytest.raises(UserError, match=r"a.conll, line 9: column 2 has 'PER' in place of a tag"):
        read({"a.conll": "a\tO\n" * 8 + "Ada\tPER\n"})
    with pytest.raises(Unclear, match="several columns of spans"):
        read({"a.conll": "1\tBank\tB-ORG\tO\n2\tBern\tI-ORG\tB-LOC\n"})


def test_a_table_of_votes_on_tokens_is_no_conll(read):
    rows = "item\tworker\tlabel\n1\ta\tB-PER\n1\tb\tO\n2\ta\tO\n2\tb\tO\n"
    assert read({"v.tsv": rows}).kind == "choice"


def test_bio_counts_what_it_cannot_hold_and_reads_back(read):
    text = "Acme Labs  unkind #x"
    spans = [
        Span(0, 4, "A", "Major", 1),
        Span(0, 10, "Big firm", "", 1, (Link(0, "at"),)),
        Span(9, 11, "A"),
        Span(11, 13, "A"),
    ]
    bio = as_bio(
        [
            Marking({"item": "t", "worker": "ann"}, text, spans),
            Marking({"item": "t", "worker": "bob"}, text, []),
        ]
    )
    assert bio.lost == dict.fromkeys(
        [
            "overlapping_spans",
            "blank_spans",
            "trimmed_spans",
            "follow_ups",
            "relations",
            "chains",
            "renamed_spans",
        ],
        1,
    )
    file = read({"v.conll": bio.content})
    assert set(file.votes["text"]) == {"Acme Labs un kind # x"}
    assert spans_of(file) == {
        ("t", "ann"): as_answer([Span(0, 9, "Big_firm"), Span(10, 12, "A")]),
        ("t", "bob"): [],
    }


def test_potatos_spans_stay_spans_beside_a_sign_that_is_no_markup(read):
    marked = [{"start": 3, "end": 6, "span": "Ada", "annotation": "PER"}]
    page = {"id": "1", "displayed_text": "😀 Ada, p < 1", "label_annotations": {}}
    files = {
        f"{who}.jsonl": lines([page | {"span_annotations": own}]) for who, own in [("a", marked), ("b", [])]
    }
    assert spans_of(read(files, worker="file")) == {
        ("1", "a"): [ADA | {"start": 2, "end": 5}],
        ("1", "b"): [],
    }


@pytest.mark.parametrize("own", [[[ADA | {"schema": "ner"}, "true"]], {"ner": [ADA]}])
def test_potatos_state_has_spans_without_their_text(read, own):
    state = {
        "user_id": "ann",
        "instance_id_to_label_to_value": {},
        "instance_id_to_span_to_value": {"1": own},
    }
    file = read({"user_state.json": json.dumps(state | {"instance_id_to_link_to_value": {"1": [{}]}})})
    assert spans_of(file) == {("1", "ann"): [ADA]}
    assert file.notes == ["Links between spans were left out: 1."]


@pytest.mark.parametrize("address", ["https://example.org/a", "/data/upload/1/0a1b2c3d-a.txt"])
def test_label_studios_spans_on_a_text_that_it_fetches(read, address):
    value = {"start": 0, "end": 3, "text": "Ada", "labels": ["PER"]}
    result = [{"id": "a", "from_name": "label", "to_name": "text", "type": "labels", "value": value}]
    task = {"id": 1, "data": {"text": address}, "annotations": [{"completed_by": 7, "result": result}]}
    file = read({"export.json": json.dumps([task])})
    assert spans_of(file) == {("1", "7"): [ADA]}
    assert "text" not in file.votes
