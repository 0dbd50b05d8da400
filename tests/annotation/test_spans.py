"""Spans on the server: their offsets, what a page may send, and checks, conditions and models."""

import json
import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.fields.handles import mask_handles
from annotation.fields.markable import Markable
from annotation.models import Item
from annotation.questions.base import BadAnswer
from annotation.questions.showing import Showing
from annotation.studies.design import checked
from annotation.words import ENGLISH
from errors import UserError
from tabular.spans.record import Link, Span, in_order
from tests.support.every_type import answer, form_for
from tests.support.spans import ENTITIES, TEXT, span, span_study
from tests.support.studies import Visitor, study_of

PIECES = [
    *(
        "Ada",
        "e\u0301te\u0301",
        "👩‍👩‍👧",
        "🇫🇷",
        "👍🏽",
        "שָׁלוֹם",
        "مرحبا",
        "北京",
        "𠮷",
        "नमस्ते",
        "<b>&amp;",
        "\u200f",
    ),
    *("@a", "@someone_long", "u/some-one", " ", " ", "\r\n", "\r", "\n", "\t", "\x0b", "\x85", ",", "\u0301"),
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)
ADA, ACME, PARIS = span("Ada Lovelace", "Person"), span("Acme Labs", "Firm"), span("Paris", "Place")


def question_of(**settings):
    return checked({"title": "A study", "questions": [ENTITIES | settings]}).only


def item_of(text=TEXT, given=(), masks=False):
    return Showing({"text": text, "given": json.dumps(given)}, ENGLISH, masks_handles=masks)


def read(question, item, spans, **more):
    form = {"": spans if isinstance(spans, str) else json.dumps(spans), **more}
    return question.read(item, lambda ending: form.get(ending, ""))


@settings(max_examples=400)
@given(texts, st.booleans(), st.sampled_from(["words", "characters"]), st.data())
def test_a_span_is_stored_on_what_the_worker_selected(text, masks, snap, data):
    question, item = question_of(snap=snap), item_of(text, masks=masks)
    page = question.context(item, lambda ending: "")
    shown = page["text"]
    assert len(page["units"]) == len(shown) and not re.search("[\r\x0b\x85]", shown)
    units = [found.span() for found in re.finditer(r"w\.*", page["units"])]
    if not units:
        return
    first, last = sorted(data.draw(st.sampled_from(units)) for _ in range(2))
    marked = {"start": first[0], "end": last[1], "label": "Firm"}
    [stored] = read(question, item, [marked])
    before = text[: stored["start"]]
    upto = text[: stored["end"]]
    assert [len(mask_handles(part) if masks else part) for part in (before, upto)] == [first[0], last[1]]
    assert json.loads(question.as_form([stored], item)[""]) == [marked]


@pytest.mark.parametrize(
    ("text", "by_word", "units"),
    [
        ("Ada's 3.5 km", True, ["Ada", "'", "s", "3", ".", "5", "km"]),
        ("我爱Paris了。", True, ["我", "爱", "Paris", "了", "。"]),
        ("hi👩‍👩‍👧🇫🇷🇩🇪 e\u0301te\u0301", True, ["hi", "👩‍👩‍👧", "🇫🇷", "🇩🇪", "e\u0301te\u0301"]),
        ("e\u0301t @someone", False, ["e\u0301", "t", "@user"]),
    ],
)
def test_what_is_selected_as_a_whole(text, by_word, units):
    shown = Markable(text, True, by_word)
    assert [shown.text[slice(*found.span())] for found in re.finditer(r"w\.*", shown.units)] == units


def test_a_page_tells_neither_a_handle_nor_its_length(db):
    pages = []
    for name in ("@al", "@a_very_long_name"):
        text = f"Ask {name} about Acme"
        study = span_study([text], [span("Acme", "Firm", text)], name[1:], {"mask_handles": True})
        pages.append(re.search('<div class="marker".*?<noscript>', Visitor(study).reply.text, re.S)[0])
    assert pages[0] == pages[1] and "@user" in pages[0]


def test_spans_that_an_item_brings_keep_their_place_within_a_word_or_a_handle():
    text = "To @AdaLovelace of Acmeish"
    brought = [span("Ada", "Person", text), span("Lovelace", "Person", text), span("Acme", "Firm", text)]
    question, item = question_of(prefill="given", fixed=True), item_of(text, brought, masks=True)
    assert read(question, item, question.context(item, lambda ending: "")["value"]) == brought


def test_the_server_snaps_to_words_and_puts_the_answer_in_order():
    question = question_of(relations=["Works for", "Near"], two_way=["Near"], chains=True)
    sent = [
        span("aris", "Place", links=[{"to": 1, "label": "Near"}], chain=9),
        span(" Acme La", "Firm"),
        span("She", "Person", chain=4),
        ADA | {"chain": 4, "links": [{"to": 1, "label": "Works for"}] * 2},
        ACME,
    ]
    assert read(question, item_of(), sent) == [
        ADA | {"chain": 1, "links": [{"to": 1, "label": "Works for"}]},
        ACME | {"links": [{"to": 2, "label": "Near"}]},
        PARIS,
        span("She", "Person", chain=1),
    ]


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=8), st.randoms(use_true_random=False))
def test_the_order_in_which_spans_were_made_does_not_matter(made, draw):
    def listed(order):
        return [
            Span(made[n][0], 9, "x", "", made[n][1], (Link(order.index(made[n][2] % len(made)), "r"),))
            for n in order
        ]

    order = list(range(len(made)))
    ordered = in_order(listed(order))
    assert ordered == in_order(listed(draw.sample(order, len(order)))) == in_order(ordered)


@pytest.mark.parametrize(
    ("settings", "sent", "words"),
    [
        ({}, [ADA | {"end": 999}], "spans_unreadable"),
        ({}, [ADA | {"start": -1}], "spans_unreadable"),
        ({}, [ADA | {"end": 0}], "spans_unreadable"),
        ({}, [ADA | {"start": 1.5}], "spans_unreadable"),
        ({}, [span(" ", "Firm")], "spans_unreadable"),
        ({}, [ADA | {"label": "Robot"}], "spans_unreadable"),
        ({}, [ADA] * 5001, "spans_unreadable"),
        ({}, "[" * 100_000, "spans_unreadable"),
        ({"relations": ["r"]}, [ADA | {"links": [{"to": 0}]}], "spans_unreadable"),
        ({"relations": ["r", "s"]}, [ADA | {"links": [{"to": 1}]}, ACME], "spans_unreadable"),
        ({"prefill": "given", "fixed": True}, [ACME], "spans_unreadable"),
        ({"prefill": "given", "fixed": True}, [ADA | {"label": "Firm"}], "spans_unreadable"),
        ({}, [ADA | {"label": ""}], "spans_unfinished"),
        ({"follow_up": ["Minor", "Major"]}, [ADA], "spans_unfinished"),
        ({"overlap": False}, [ADA, span("Lovelace", "Place")], "spans_overlap"),
    ],
    ids=range(15),
)
def test_what_a_page_may_not_send(settings, sent, words):
    with pytest.raises(BadAnswer, match=words):
        read(question_of(**settings), item_of(given=[ADA]), sent)


def test_nothing_to_mark_is_an_answer_and_an_untouched_page_is_not(db):
    study = span_study([TEXT] * 2)
    visitor = Visitor(study)
    assert "This one needs an answer" in visitor.send({"assignment": visitor.assignment, "q1": "[]"}).text
    both = form_for(visitor, {"marks": [ADA]}) | {"q1_none": "none"}
    assert "cannot go with another answer" in visitor.send(both).text and not study.votes.exists()
    assert "Ada Lovelace" in visitor.reply.text and '"Person"' in unescape(visitor.reply.text)
    answer(visitor, {"marks": []})
    assert study.votes.get().answers == {"marks": []}


def test_a_text_stands_once_unless_an_earlier_question_is_about_it(db):
    assert Visitor(span_study()).reply.text.count(TEXT) == 1
    ask = {"key": "any", "type": "choice", "prompt": "Any names?", "options": ["Yes", "No"]}
    study = study_of([{"text": TEXT}], ask, ENTITIES | {"when": {"any": "Yes"}}, name="later", show=["text"])
    assert Visitor(study).reply.text.count(TEXT) == 2
    plain = study_of([{"text": TEXT}], ask, name="plain", show=["text"])
    assert "span" not in "".join(re.findall(r'"/static/[^"]+"', Visitor(plain).reply.text))


def test_a_later_question_can_depend_on_a_label_or_on_none(db):
    why = {"type": "text", "prompt": "Why?"}
    later = [why | {"key": "firm", "when": {"marks": "Firm"}}, why | {"key": "no", "when": {"marks": "none"}}]
    study = study_of([{"text": TEXT}] * 3, ENTITIES, *later, show=[])
    visitor = Visitor(study)
    for marks in ([ADA], [ACME], []):
        answer(visitor, {"marks": marks, "firm": "So.", "no": "So."})
    assert [set(vote.answers) - {"marks"} for vote in study.votes.order_by("id")] == [set(), {"firm"}, {"no"}]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"field": "", "design": {"show": []}}, "name the column to mark"),
        ({"fixed": True}, "name the column that has the spans"),
        ({"two_way": ["Near"]}, "'Near' is none of the relations"),
        ({"brings": [ADA | {"end": 99}]}, "in item t0, given is not .* within the text's 52 characters"),
        ({"brings": [ADA | {"text": "Ada Byron"}]}, "0 to 12 is 'Ada Lovelace', not 'Ada Byron'"),
        ({"brings": [ADA | {"label": "PER"}]}, "one of Person, Firm, Place in place of 'PER'"),
        ({"brings": [ADA], "reference": "given"}, "holds the answer to marks"),
        ({"design": {"survey_after": [ENTITIES | {"field": ""}]}}, "a survey has no item"),
    ],
)
def test_a_design_that_cannot_work_is_refused(db, settings, message):
    with pytest.raises(UserError, match=message):
        span_study(**settings)


def test_labels_come_from_the_spans_that_items_bring(db):
    study = span_study(brings=[[0, 12, "PER"], [33, 38, "LOC"]], options=[])
    assert list(study.task.only.labels()) == ["LOC", "PER"]


@pytest.mark.parametrize(
    ("given", "is_right"),
    [
        ([ADA, ACME], True),
        ([ADA, span("Acme", "Firm")], True),
        ([ADA, ACME | {"label": "Place"}], False),
        ([span(TEXT, "Person"), span(TEXT, "Firm")], False),
        ([], False),
    ],
)
def test_a_check_forgives_an_edge_but_not_marking_everything(given, is_right):
    assert question_of().is_right(given, [ADA, ACME]) == is_right


def test_a_check_grades_follow_ups_links_and_chains_where_it_has_them():
    question, works = question_of(), [ADA | {"links": [{"to": 1, "label": "r"}]}, ACME]
    backwards = [ADA, ACME | {"links": [{"to": 0, "label": "r"}]}]
    assert question.is_right([works[0], span("Acme", "Firm")], works) and not question.is_right(
        backwards, works
    )
    minor, major = ([ADA | {"follow_up": kind}] for kind in ("Minor", "Major"))
    assert question.is_right(minor, [ADA]) and not question.is_right(minor, major)
    grouped = [ADA | {"chain": 1}, ACME, span("She", "Person", chain=1)]
    wrongly = [ADA, ACME | {"chain": 1}, span("She", "Person", chain=1)]
    assert question.is_right(grouped, grouped) and not question.is_right(wrongly, grouped)
    assert not question_of(prefill="given", fixed=True, relations=["r"]).is_right(works, [ADA, ACME])


def test_practice_is_written_by_its_words_and_tells_the_answer(db):
    check = {"role": "practice", "fields": {"text": "Bo met Bo."}}
    right = [{"text": "Bo", "occurrence": 2, "label": "person"}]
    visitor = Visitor(span_study(design={"checks": [check | {"answers": {"marks": right}}]}))
    assert "The answer is “Bo (Person)”" in answer(visitor, {"marks": []}).reply.text
    with pytest.raises(UserError, match="has 2 times, so give its occurrence"):
        span_study(name="other", design={"checks": [check | {"answers": {"marks": [{"text": "Bo"}]}}]})


def test_gold_follows_the_match_and_attention_checks_can_be_met(db):
    known = json.dumps([[0, 12, "PER"], [20, 29, "MISC"]])
    question = ENTITIES | {"reference": "known", "match": {"PER": "Person", "MISC": ""}}
    study = study_of(
        [{"text": TEXT, "known": known}] * 4, question, show=[], gold=1, attention=1, check_every=2
    )
    visitor = Visitor(study)
    while visitor.assignment:
        assert "PER" not in visitor.reply.text
        answer(visitor, lambda item: item.references or {"marks": []})
    gold, attention = (study.votes.get(item__key__startswith=kind) for kind in ("gold", "attention"))
    assert gold.answers == {"marks": [ADA]}
    [number] = attention.answers["marks"]
    assert attention.item.fields["text"][number["start"] : number["end"]].isdecimal()


def test_a_language_model_gets_the_masked_text_and_answers_in_quotes():
    text = "@someone_long says the man saw he who owns Acme"
    question, item = question_of(relations=["Owns"]), item_of(text, masks=True)
    assert "@user says" in question.describe(item) and "someone" not in question.describe(item)
    reply = [
        {"id": 7, "text": "he", "label": "person", "links": [{"to": 1, "label": "owns"}]},
        {"id": 1, "text": "Acme", "label": "Firm"},
    ]
    assert question.read_reply(f"```json\n{json.dumps(reply)}\n```", item) == [
        {"start": 31, "end": 33, "label": "Person", "links": [{"to": 1, "label": "Owns"}]},
        span("Acme", "Firm", text),
    ]
    assert question.read_reply("[]", item) == []
    for unreadable in ("None.", '[{"text": "Bob", "label": "Person"}]', '[{"text": "Acme"}]'):
        with pytest.raises(ValueError, match=r"span|list"):
            question.read_reply(unreadable, item)


def test_a_model_that_returns_the_spans_it_was_given_changes_nothing():
    text = "Bo and Bo like Acmeish Acme"
    brought = [span("Bo", "Person", text) | {"start": 7, "end": 9}, span("Acme", "Firm", text)]
    question, item = question_of(prefill="given", fixed=True, chains=True), item_of(text, brought)
    listed = re.search(r"^\[.*\]$", question.describe(item), re.M)[0]
    assert question.read_reply(listed, item) == brought


def test_a_model_links_by_numbers_from_one_even_where_it_leaves_them_out():
    question, item = question_of(relations=["r"]), item_of()
    ada, acme, paris = (
        {"text": TEXT[s["start"] : s["end"]], "label": s["label"]} for s in (ADA, ACME, PARIS)
    )
    linked = ada | {"links": [{"to": 2, "label": "r"}]}
    for reply in ([linked, acme, paris], [linked, acme | {"id": 2}, paris]):
        assert question.read_reply(json.dumps(reply), item)[0]["links"] == [{"to": 1, "label": "r"}]
    for in_doubt in ([linked, acme, paris | {"id": 2}], [ada | {"links": [2]}, acme], [[1, 14, "Person"]]):
        with pytest.raises(ValueError, match="list"):
            question.read_reply(json.dumps(in_doubt), item)


def test_a_model_that_must_keep_the_spans_is_not_offered_an_empty_list():
    item = item_of(given=[ADA, ACME])
    assert "[]" not in question_of(prefill="given", fixed=True, relations=["r"]).describe(item)


def test_a_link_between_right_to_left_words_keeps_its_direction():
    text = "أحمد في القاهرة"
    marks = [span("أحمد", "Person", text, links=[{"to": 1, "label": "r"}]), span("القاهرة", "Place", text)]
    said = question_of(relations=["r"]).in_words(marks, item_of(text))
    assert said.endswith("\u2066\u2068أحمد\u2069 → \u2068r\u2069 → \u2068القاهرة\u2069\u2069")


def test_a_check_on_part_of_a_word_is_met_by_the_whole_word(db):
    known = [span("ace", "Person")]
    study = study_of(
        [{"text": TEXT, "known": json.dumps(known)}] * 2, ENTITIES | {"reference": "known"}, gold=1
    )
    assert Item.objects.get(key__startswith="gold").references == {"marks": [span("Lovelace", "Person")]}
    assert study.dataset.items.first().fields["known"] == json.dumps(known)


def test_an_attention_check_does_not_bring_the_spans_of_the_text_that_it_replaced(db):
    ask = {"key": "any", "type": "choice", "prompt": "Any names?", "options": ["Yes", "No"]}
    rows = [{"text": TEXT, "given": json.dumps([ADA])}] * 2
    study = study_of(rows, ask, ENTITIES | {"prefill": "given"}, show=["text"], attention=1)
    check = Showing(Item.objects.get(key__startswith="attention").fields, ENGLISH)
    assert study.task.questions[1].brought_by(check) == []


def test_an_optional_question_can_be_left_as_it_came():
    question = question_of(prefill="given", fixed=True, follow_up=["Minor", "Major"], required=False)
    item = item_of(given=[ADA, ACME])
    assert read(question, item, [ADA, ACME]) is None
    with pytest.raises(BadAnswer, match="spans_unfinished"):
        read(question, item, [ADA | {"follow_up": "Minor"}, ACME])
