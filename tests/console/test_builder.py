"""Building a study without scripts, and changing it on its Settings page."""

import json
import re
from html import unescape
from typing import Literal

import pytest

from annotation.models import Study, Vote, Worker
from annotation.questions import TYPES
from annotation.questions.text import Text
from annotation.studies.design import design_of
from console.builder.cards import key_from
from console.builder.deriving import controls_of
from tests.support.every_type import QUESTIONS, answer, every_type_study, rows
from tests.support.forms import Tab
from tests.support.studies import Visitor, dataset_of, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db

SETTINGS = "/studies/study/settings/"
AGE = {"key": "age", "type": "number", "prompt": "How old are you?"}
MOOD = {"key": "mood", "type": "choice", "prompt": "How was it?", "options": ["Fun", "Dull"]}


def do(tab, action, typed=None):
    """Press the button that has this action."""
    form, _ = tab.find("Refresh")
    assert any(given.get("value") == action for _, given in form.buttons), action
    return Tab(tab.client, reply=tab.client.post(tab.path, form.fields | (typed or {}) | {"do": action}))


def previewed(tab):
    return unescape(re.search(r'srcdoc="([^"]*)"', tab.text)[1])


def problem(tab, place):
    return unescape(re.search(rf'id="{place}-problem"[^>]*>([^<]*)', tab.text)[1])


def task():
    return Study.objects.get().task


@pytest.fixture
def new(staff):
    dataset_of("data", rows(3), text="article")
    return Tab(staff, "/datasets/data/design/classify/")


def test_a_question_of_each_type_is_built_and_nothing_is_stored_until_the_end(new):
    tab = do(new, "add questions scale", {"questions-0-options-more": "Food\nSport\tS\tAny game"})
    typed = {"prompt": "How fluent is it?", "options-name": ["0 - not at all", "1 - very"]}
    steps = [
        (
            "multi",
            {"prompt": "Which faults?", "options-name": ["Dull", ""], "none": "on", "when": ["label S"]},
        ),
        ("number", {"prompt": "How much is true?", "min": "0", "max": "1", "step": "0.25"}),
        ("compare", {"prompt": "Which is better?", "fields.0": "theirs", "fields.1": "ours", "tie": "on"}),
        ("rank", {"prompt": "Rank them", "fields.0": "title_1", "fields.1": "title_2"}),
        ("text", {"prompt": "Why?", "required": [], "max_length": "80"}),
    ]
    for number, (type_, then) in enumerate(steps, 1):
        tab = do(tab, f"add questions {type_}", {f"questions-{number}-{k}": v for k, v in typed.items()})
        typed = then
    tab = do(tab, "add survey_after number", {f"questions-6-{k}": v for k, v in typed.items()})
    tab = do(tab, "refresh", {"survey_after-0-prompt": "Your age"})
    assert "Your age" in previewed(tab) and not Study.objects.exists()
    tab.press("Continue")
    made = task().by_key
    assert list(made) == ["label", "fluent", "faults", "true", "better", "rank", "why"]
    assert made["label"].labels() == {"Yes": "Yes", "No": "No", "Food": "Food", "S": "Sport"}
    assert made["fluent"].labels() == {"0": "not at all", "1": "very"}
    assert (made["faults"].when, made["faults"].none, made["true"].step) == ({"label": ["S"]}, True, 0.25)
    assert made["better"].fields == ["theirs", "ours"] and not made["why"].required
    assert task().survey_after[0].key == "age"


def test_rows_and_questions_are_moved_copied_retyped_and_removed(new):
    tab = do(new, "down questions-0-options 0", {"show-more": "ours"})
    tab = do(do(tab, "up show 1"), "copy questions 0")
    tab = do(tab, "up questions 1", {"questions-1-type": "multi", "questions-1-prompt": "Any others?"})
    tab = do(do(tab, "add questions text"), "remove questions 2")
    tab.press("Continue", **{"show-title": ["Ours", ""], "show-as.0": "markdown"})
    assert [(q.key, q.type, list(q.labels())) for q in task().questions] == [
        ("others", "multi", ["No", "Yes"]),
        ("label", "choice", ["No", "Yes"]),
    ]
    assert [(f.column, f.heading, f.format) for f in task().show] == [
        ("ours", "Ours", "markdown"),
        ("article", "", "text"),
    ]


@pytest.mark.parametrize(
    ("typed", "place", "words"),
    [
        ({"questions-0-options-name": ["Same", "Same"]}, "questions-0-options", "Two of them are the same."),
        ({"questions-0-prompt": " "}, "questions-0-prompt", "Write what to ask."),
        ({"questions-0-key": "1 a"}, "questions-0-key", "Use up to 60 letters"),
        ({"questions-0-reference": "article"}, "show", "workers must not see it"),
        ({"show-as.0": "chat"}, "show", "is no chat"),
    ],
)
def test_a_mistake_is_told_at_its_control_and_the_last_good_preview_stays(new, typed, place, words):
    tab = do(new, "next item", {"questions-0-prompt": "Is it good?"}).press("Continue", **typed)
    assert words in problem(tab, place) and not Study.objects.exists()
    assert (
        "Is it good?" in previewed(tab) and "Article 1" in previewed(tab) and "Hidden" not in previewed(tab)
    )
    assert "regex" not in tab.text and "The setting" not in tab.text


def test_a_condition_follows_its_question_and_is_never_dropped_unasked(staff):
    every_type_study(stop_early=True, stop_on="fluency")
    tab = do(Tab(staff, SETTINGS), "open questions 1")
    assert "not above it" in problem(do(tab, "down questions 1").press("Save"), "questions-1-when")
    gone = do(tab, "remove questions 1").press("Save")
    assert "a removed question" in gone.text and "Nothing was saved" in gone.press("Save").text
    assert "Saved." in tab.press("Save", **{"questions-1-key": "ease"}).text
    assert (task().by_key["faults"].when, task().stop_on) == ({"ease": ["0", "1"]}, "ease")


def test_what_the_form_does_not_show_survives_and_an_untouched_form_changes_nothing(staff):
    odd = [
        QUESTIONS[4] | {"names": ["Us", "Them"], "tie": "Alike", "tie_help": "Or both bad"},
        {
            "key": "long",
            "type": "choice",
            "prompt": "Two\nlines",
            "options": [f"No. {n}" for n in range(900)],
        },
        {
            "key": "own",
            "when": {"fluency": [2, 0]},
            "type": "choice",
            "prompt": "Which?",
            "options_from": ["list"],
            "show": ["article"],
        },
    ]
    study = study_of(
        [row | {"list": '["a", "b"]'} for row in rows(3)],
        *QUESTIONS[:4],
        *odd,
        show=[{"column": "title_1", "as": "code", "language": "sql"}],
        survey_before=[AGE],
        language="de",
        words={"submit": "Absenden"},
        checks=[{"id": "t0", "answers": {"topic": "Food"}}],
    )
    before, tab = design_of(study), Tab(staff, SETTINGS)
    assert "Nothing had changed" in do(tab, "open questions 6").press("Save").text
    for number in range(1, 6):
        tab = do(tab, f"open questions {number}")
        assert "Nothing had changed" in tab.press("Save").text
    tab = do(tab, "open questions 0")
    assert "Saved." in tab.press("Save", **{"questions-0-prompt": "Topic?"}).text
    after = design_of(Study.objects.get())
    assert after.questions[0].prompt == "Topic?" and after.questions[1:] == before.questions[1:]
    after.questions = before.questions
    assert after == before


def test_the_names_of_two_columns_go_when_the_columns_change(staff):
    study_of(rows(2), QUESTIONS[4] | {"names": ["Us", "Them"]}, show=["article"])
    Tab(staff, SETTINGS).press("Save", **{"questions-0-fields.0": "theirs", "questions-0-fields.1": "ours"})
    assert task().only.labels()["A"] == "theirs"


@pytest.mark.parametrize("make", [text_study, pair_study, every_type_study])
def test_a_vote_locks_the_questions_whatever_is_sent(staff, make):
    study = make(name="study")
    old = Tab(staff, SETTINGS)
    answer(Visitor(study)) if make is every_type_study else Visitor(study).vote(lambda choices: choices[0])
    tab = Tab(staff, SETTINGS)
    assert not tab.find("Edit") and "Nothing had changed" in tab.press("Save").text
    refused = do(old, "copy questions 0").press("Save", title="New")
    assert "locked since" in problem(refused, "questions")
    assert "Saved." in do(refused, "reset questions").press("Save").text
    assert Study.objects.values_list("task_json", "title").get() == (study.task_json, "New")


def test_an_older_tab_does_not_undo_newer_questions(staff):
    text_study()
    older = Tab(staff, SETTINGS)
    Tab(staff, SETTINGS).press("Save", **{"questions-0-prompt": "Newer?"})
    assert "Saved." in do(older, "next item").press("Save", seconds_per_item=9).text
    clash = do(older, "refresh", {"questions-0-prompt": "Older?"}).press("Save")
    assert "Someone has changed this" in problem(clash, "questions") and task().only.prompt == "Newer?"
    clash.press("Save")
    assert task().only.prompt == "Older?"


def test_a_repeated_form_makes_one_study(new):
    new.press("Continue")
    assert "sent more than once" in new.press("Continue").text and Study.objects.count() == 1


@pytest.mark.parametrize(
    "typed",
    [
        {"questions": "{"},
        {"questions": json.dumps({"id": "x", "type": "choice", "values": {"prompt": []}, "kept": {"x": 1}})},
        {"questions": []},
        {"questions-0-type": "other"},
        {"questions-0-prompt": "a\0b", "previewed": "[", "item": "-9" * 30},
        {"questions-0-type": "number", "do": "remove questions 7"},
        {"show-column": ["nowhere"], "show-as.0": "video", "do": "up show x"},
        {"stop_on": "nothing", "stop_early": "on"},
    ],
)
def test_a_broken_form_stores_nothing(new, typed):
    assert new.press("Continue", **typed).reply.status_code == 200 and not Study.objects.exists()


def test_a_new_type_gets_its_controls_from_its_fields(monkeypatch):
    class Sketch(Text, kw_only=True):
        line_width: float = 1.5
        pen: Literal["ink", "chalk"] = "ink"

    monkeypatch.setitem(TYPES, "sketch", Sketch)
    controls = controls_of("sketch")
    assert (controls["line_width"].label, controls["line_width"].TEMPLATE) == ("Line width", "number")
    assert dict(controls["pen"].choices) == {"ink": "Ink", "chalk": "Chalk"}


@pytest.mark.parametrize(
    ("prompt", "key"),
    [
        ("How clear is the summary?", "clear_summary"),
        ("Why?", "why_2"),
        ("Status", "status_2"),
        ("1?", "question"),
    ],
)
def test_a_key_is_made_from_the_prompt(prompt, key):
    assert key_from(prompt, {"why"}) == key


def test_trying_a_study_goes_through_its_surveys_and_stores_nothing(staff):
    every_type_study(1, consent="Agree?", survey_before=[AGE], survey_after=[MOOD])
    tab = Tab(staff, "/studies/study/preview/").press("I agree").press("Start")
    assert "How old are you?" in tab.text
    tab = tab.press("Continue")
    assert all(question["prompt"] in tab.text for question in QUESTIONS) and "0 of 1" in tab.text
    assert "How was it?" in tab.press("Submit").text
    assert "Thank you" in tab.press("Submit").press("Continue").text
    assert not Vote.objects.exists() and not Worker.objects.exists()
    assert "Rank the titles" in previewed(Tab(staff, "/studies/study/crowds/mturk/publish/"))
