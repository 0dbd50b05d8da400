"""Each type of question, through a worker's page without a script."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.questions.showing import Showing
from annotation.studies.design import checked
from annotation.words import ENGLISH
from annotation.work.answering import BadAnswers, as_form, read_answers
from tests.support.every_type import (
    ANSWERS,
    QUESTIONS,
    answer,
    every_type_study,
    form_for,
    random_answers,
    rows,
)
from tests.support.forms import FormReader
from tests.support.studies import Visitor, study_of

pytestmark = pytest.mark.django_db
TASK = checked({"title": "T", "questions": QUESTIONS})


def ask(question, row=None, **design):
    """A worker on a study of one question, whose key is `q`."""
    design.setdefault("show", ["text"])
    study = study_of(
        [{"text": "A text", **(row or {})}], {"key": "q", "prompt": "Well?", **question}, **design
    )
    return study, Visitor(study)


def send(visitor, **fields):
    return visitor.send({"assignment": visitor.assignment, **fields})


def test_a_vote_has_every_answer_as_what_was_chosen_wherever_it_stood():
    study = every_type_study(1, votes_per_item=12)
    firsts = set()
    for _ in range(12):
        visitor = Visitor(study)
        page = visitor.reply.text
        # Chosen by the texts on the page alone.
        form = form_for(visitor) | {
            "q1-5": re.search(r'name="q1-5" value="(\d)"[^>]*><span[^>]*>Berry', page)[1]
        }
        for place, colour in enumerate(["Blue", "Red", "Green"], 1):
            form[re.search(rf'for="(q1-6_\d)"><span[^>]*>{colour}', page)[1]] = place
        firsts.add(page.index("Apple") < page.index("Berry"))
        assert visitor.send(form).status_code == 200
        vote = study.votes.latest("id")
        assert vote.answers == ANSWERS
        assert vote.traces["better"] == ("AB" if page.index("Apple") < page.index("Berry") else "BA")
    assert len({vote.traces["order"] for vote in study.votes.all()}) > 1


def test_a_page_names_no_column_that_it_shuffles_and_shows_none_that_it_was_not_given():
    page = Visitor(every_type_study()).reply.text
    assert "Article" in page and not re.search(r"Hidden|secret|\bours\b|theirs|title_\d", page)


def test_a_question_that_does_not_apply_is_not_stored_and_a_blank_one_is_null():
    study = every_type_study(2)
    visitor = answer(Visitor(study), ANSWERS | {"fluency": "2", "why": None})
    assert "faults" not in study.votes.get().answers and study.votes.get().answers["why"] is None
    assert "Only if you answered “How fluent?” with “not at all” or “1”." in visitor.reply.text
    assert visitor.send(form_for(visitor, ANSWERS | {"faults": None})).status_code == 422


def test_a_refused_page_marks_each_fault_and_keeps_every_other_answer():
    study = every_type_study()
    visitor = Visitor(study)
    form = form_for(visitor) | {"q1": "", "q1-4": "101"}
    refused = visitor.send(form)
    assert refused.status_code == 422 and not study.votes.exists()
    assert (
        "This one needs an answer.</p>" in refused.text and "The most that it can be is 100." in refused.text
    )
    kept = {name: values[0] for name, values in FormReader(refused.text).forms[0].fields.items()}
    assert kept.items() >= {name: value for name, value in form.items() if value}.items()


@pytest.mark.parametrize(
    ("question", "fields", "stored"),
    [
        ({"type": "scale", "options": ["0 - not at all", "1 - a bit", "2 - very"]}, {"q1": "0"}, "0"),
        ({"type": "scale", "options": ["Bad", "Good"]}, {"q1": "2"}, "2"),
        ({"type": "number", "step": 0.1, "min": 0}, {"q1": "0.3"}, 0.3),
        ({"type": "number"}, {"q1": "0"}, 0),
        ({"type": "multi", "options": ["b", "a"], "none": True}, {"q1_none": "none"}, []),
        ({"type": "multi", "options": ["b", "a"]}, {"q1_1": "a", "q1_2": "b"}, ["b", "a"]),
        ({"type": "multi", "options": ["b", "a"], "required": False}, {}, []),
        ({"type": "text"}, {"q1": "\r\n  if x:\r\n    y\0 \r\n"}, "  if x:\n    y"),
        ({"type": "rank", "options": ["x", "y"], "shuffle": False}, {"q1_1": "2", "q1_2": "1"}, ["y", "x"]),
    ],
)
def test_what_a_form_stores(question, fields, stored):
    study, visitor = ask(question)
    assert send(visitor, **fields).status_code == 200
    assert study.votes.get().answers == {"q": stored}


@pytest.mark.parametrize(
    ("question", "fields", "words"),
    [
        ({"type": "number"}, {"q1": "nan"}, "Please give a number"),
        ({"type": "number"}, {"q1": "1e999"}, "The most that it can be"),
        ({"type": "number", "step": 5}, {"q1": "7"}, "steps of 5"),
        ({"type": "multi", "options": [*"abc"], "max": 1}, {"q1_1": "a", "q1_2": "b"}, "Tick up to 1."),
        ({"type": "multi", "options": [*"abc"], "min": 2}, {"q1_1": "a"}, "Tick at least 2."),
        (
            {"type": "multi", "options": [*"ab"], "none": True},
            {"q1_1": "a", "q1_none": "none"},
            "cannot go with",
        ),
        ({"type": "multi", "options": [*"ab"]}, {"q1_1": "z"}, "not one of its choices"),
        ({"type": "multi", "options": [*"ab"]}, {"q1_none": "none"}, "needs an answer"),
        ({"type": "text", "min_length": 5}, {"q1": "  ab  "}, "At least 5"),
        ({"type": "text", "max_length": 2}, {"q1": "abc"}, "At most 2"),
        ({"type": "rank", "options": [*"abc"]}, {"q1_1": "1", "q1_2": "1", "q1_3": "2"}, "a different place"),
        ({"type": "rank", "options": [*"abc"], "required": False}, {"q1_1": "1"}, "a different place"),
    ],
)
def test_what_a_form_may_not_store(question, fields, words):
    study, visitor = ask(question)
    reply = send(visitor, **fields)
    assert reply.status_code == 422 and not study.votes.exists()
    assert words in re.search(r'unanswered">([^<]*)', reply.text)[1]


@pytest.mark.parametrize(
    ("row", "source", "stored"),
    [
        ({"right": "Paris", "wrong": "Rome"}, ["right", "wrong", "more"], "right"),
        ({"all": '["Rome", "Paris"]'}, "all", "2"),
    ],
)
def test_options_from_the_item_are_blind_and_shuffled(row, source, stored):
    question = {"key": "q", "type": "choice", "prompt": "Which?", "options_from": source, "shuffle": True}
    study = study_of([{"more": "", **row}], question | {"options": ["Neither"]}, show=[], votes_per_item=30)
    orders = set()
    for _ in range(30):
        visitor = Visitor(study)
        assert not re.search("right|wrong", str(visitor.choices))
        orders.add(tuple(text for _, text in visitor.choices["q1"]))
        visitor.vote(lambda choices: next(choice for choice in choices if choice[1] == "Paris"))
    assert orders == {("Paris", "Rome", "Neither"), ("Rome", "Paris", "Neither")}
    assert {vote.answers["q"] for vote in study.votes.all()} == {stored}


def test_questions_on_the_same_texts_share_their_panes():
    compare = {"type": "compare", "prompt": "Which?", "fields": ["ours", "theirs"]}
    graded = compare | {"key": "safer", "grades": ["A little", "Much"], "tie": "No difference"}
    study = study_of(
        rows(1), compare | {"key": "better"}, graded, show=["ours", "article"], votes_per_item=10
    )
    for _ in range(10):
        visitor = Visitor(study)
        page = visitor.reply.text
        assert page.count("Apple") == 1 and "ours" not in page
        first = "A" if page.index("Apple") < page.index("Berry") else "B"
        send(visitor, **{"q1": "1", "q1-2": "1+"})
        assert study.votes.latest("id").answers == {"better": first, "safer": f"{first}+"}


def test_a_question_about_a_field_that_the_item_lacks_is_not_asked():
    questions = [
        {"key": f"p{n}", "type": "choice", "prompt": f"Is “{{{{part {n}}}}}” true?", "options": ["Yes", "No"]}
        for n in (1, 2)
    ]
    study = study_of([{"part_1": "<b>@ann</b>", "part_2": ""}], *questions, show=[], mask_handles=True)
    visitor = Visitor(study)
    assert "Is “&lt;b&gt;@user&lt;/b&gt;” true?" in visitor.reply.text and "q1-2" not in visitor.reply.text
    assert send(visitor, q1="No").status_code == 200 and study.votes.get().answers == {"p1": "No"}


@pytest.mark.parametrize(
    ("text", "keys", "trace"),
    [
        ("x" * 100, "100,0,0", "typed"),
        ("x" * 100, "10,90,0", "pasted"),
        ("x" * 100, "0,0,0", "pasted"),
        ("x" * 100, "-", "unseen"),
        ("The draft.", "-", "typed"),
    ],
)
def test_a_text_says_how_it_was_entered(text, keys, trace):
    study, visitor = ask({"type": "text", "prefill": "draft"}, {"draft": "The draft."})
    assert "pasting is noted" in visitor.reply.text and ">\nThe draft.</textarea>" in visitor.reply.text
    send(visitor, q1=text, q1_keys=keys)
    assert study.votes.get().traces == {"q": trace}


def test_skipping_asks_first_only_if_the_worker_has_changed_a_prefilled_text():
    study, visitor = ask({"type": "text", "prefill": "draft"}, {"draft": "The draft."})
    assert send(visitor, q1="My draft.", skip="1").status_code == 422
    assert send(visitor, q1="The draft.", skip="1").status_code == 200
    assert study.assignments.get().state == "skipped"


def test_a_study_can_replace_the_pages_words():
    words = {name: f"§{name}" for name in ENGLISH} | {"progress": "{done} von {total} {total|Seite|Seiten}"}
    visitor = Visitor(every_type_study(words=words, language="de"))
    pages = [visitor.reply.text, visitor.send({"assignment": visitor.assignment}).text]
    pages += [answer(visitor.reload()).reply.text for _ in range(3)]
    assert '<html lang="de">' in pages[0] and "0 von 3 Seiten" in pages[0]
    for english in (text for text in ENGLISH.values() if len(text) > 5 and "{" not in text):
        assert not any(
            f">{english}<" in page or f'="{english}"' in page.replace("class=", "") for page in pages
        ), english


def test_a_plain_study_loads_neither_widgets_nor_rich_styles(client):
    _, visitor = ask({"type": "choice", "options": ["a", "b"]})
    assets = re.findall(r'"(/static/[^"]+)"', visitor.reply.text)
    assert not re.search("widgets|fields", str(assets))
    sizes = [len(b"".join(client.get(path).streaming_content)) for path in assets]
    assert len(visitor.reply.content) + sum(sizes) < 60_000


@given(st.randoms(use_true_random=False), st.text("0123456789abcdef", max_size=12))
def test_answers_come_back_from_their_form_whatever_the_draw(draw, seed):
    answers, item = random_answers(draw), Showing(rows(1)[0], ENGLISH, seed)
    [read] = read_answers(TASK.questions, {"q1": item}, as_form(TASK.questions, item, "q1", answers))
    assert read.answers == {
        key: value for key, value in answers.items() if key != "faults" or answers["fluency"] != "2"
    }


FIELDS = [
    f"q1{n}{end}"
    for n in ("", *(f"-{n}" for n in range(2, 8)))
    for end in ("", "_1", "_2", "_3", "_none", "_keys")
]


@given(
    st.dictionaries(st.sampled_from(FIELDS), st.text(max_size=6) | st.sampled_from(["1", "2", "Food", "tie"]))
)
def test_any_form_is_refused_in_words_or_gives_answers_that_can_be_stored(form):
    item = Showing(rows(1)[0], ENGLISH, "seed")
    good = as_form(TASK.questions, item, "q1", ANSWERS)
    try:
        [read] = read_answers(TASK.questions, {"q1": item}, good | form)
    except BadAnswers as bad:
        assert bad.problems and "{" not in "".join(bad.problems.values())
    else:
        assert "\\u0000" not in json.dumps(read, allow_nan=False).replace("\\\\", "")
