"""Study files with questions: what they may say, and what they are told when it cannot work."""

import re

import pytest
from django.core.management import CommandError

from annotation.models import Item
from annotation.studies.design import design_of
from annotation.studies.editing import create_study, redesign, shortfall
from annotation.studies.study_file import read_study_file, write_study_file
from errors import UserError
from tests.support.every_type import every_type_study
from tests.support.studies import Visitor, dataset_of, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db
CHOICE = {"key": "a", "type": "choice", "prompt": "Well?", "options": ["Yes", "No"]}
NUMBER = {"key": "n", "type": "number", "prompt": "How many?", "step": 1}
COMPARE = {"key": "c", "type": "compare", "prompt": "Which?", "fields": ["x", "y"]}


@pytest.mark.parametrize(
    ("options", "points"),
    [
        (["0 - not at all", "1: a bit", "2 (very)"], {"0": "not at all", "1": "a bit", "2": "very"}),
        (["−1 bad", 0, "+1 good"], {"-1": "−1 bad", "0": "0", "1": "+1 good"}),
        (["Bad", 2, "Good"], {"1": "Bad", "2": "2", "3": "Good"}),
        (["5 - best", 2.5, "0 - worst"], {"5": "best", "2.5": "2.5", "0": "worst"}),
        (["0 - 0 errors", "1 - 1 error"], {"0": "0 - 0 errors", "1": "1 - 1 error"}),
        (["0", "1", "2+"], {"0": "0", "1": "1", "2": "2+"}),
        (["0%", "50%"], {"0": "0%", "50": "50%"}),
        (["Never", "1 time", "30 times"], {"1": "Never", "2": "1 time", "3": "30 times"}),
        (["0-10 years", "10-20 years"], {"1": "0-10 years", "2": "10-20 years"}),
    ],
)
def test_a_scale_keeps_the_numbers_that_were_typed(options, points):
    study = study_of([{"x": "1"}], CHOICE | {"type": "scale", "options": options}, show=["x"])
    assert study.task.only.labels() == points
    assert read_study_file(write_study_file(study), "s").design == design_of(study)


@pytest.mark.parametrize("make", [every_type_study, text_study, pair_study])
def test_a_studys_own_file_makes_the_same_study(make):
    study = make(
        attention=2, words={"submit": 'Los "jetzt"'}, survey_after=[CHOICE | {"prompt": "Two\nlines"}]
    )
    design = read_study_file(write_study_file(study), "study.toml").design
    assert create_study("twin", study.dataset, design).task == study.task
    assert redesign(study, design) is False


@pytest.mark.parametrize(
    ("questions", "design", "message"),
    [
        ([CHOICE | {"key": "my key"}], {}, "questions[0].key is not valid: use up to 60 letters"),
        ([CHOICE | {"key": "worker"}], {}, "exports have a column worker"),
        ([CHOICE, CHOICE], {}, "questions[1].key is not valid: an earlier question"),
        ([CHOICE | {"type": "radio"}], {}, "choose choice, multi"),
        ([CHOICE | {"required": "yes"}], {}, "it must be true or false"),
        ([CHOICE | {"slider": True}], {}, "questions[0].slider is not valid: there is no such setting"),
        (
            [CHOICE | {"type": "scale", "options": ["0 - none", "some"]}],
            {},
            "give every point its number",
        ),
        (
            [CHOICE | {"type": "scale", "options": ["0 Not at all", "Very"]}],
            {},
            "give every point its number",
        ),
        ([CHOICE | {"type": "multi"}], {"checks": [{"id": "t0", "label": "none"}]}, "no worker could give"),
        (
            [CHOICE | {"type": "multi", "max": 1}],
            {"checks": [{"id": "t0", "label": "Yes;No"}]},
            "no worker could",
        ),
        ([NUMBER], {"checks": [{"id": "t0", "label": "2.5"}]}, "no worker could give"),
        (
            [NUMBER | {"show": ["y"]}],
            {"checks": [{"fields": {"x": "?"}, "label": "2"}]},
            "lacks the columns y",
        ),
        ([CHOICE | {"when": {"b": "Yes"}}, CHOICE | {"key": "b"}], {}, "no earlier question with the key b"),
        ([CHOICE, CHOICE | {"key": "b", "when": {"a": "yes"}}], {}, "a has no option 'yes'"),
        ([COMPARE, CHOICE | {"when": {"c": "A"}}], {}, "would give its columns away"),
        ([NUMBER | {"reference": "x"}], {}, "the column x holds the answer to n"),
        ([COMPARE | {"ids": ["y", "z"]}], {}, "so workers must not see it"),
        ([CHOICE | {"options_from": "y"}], {}, "in item t0 it does not"),
        ([CHOICE], {"show": ["nope"]}, "has no column nope, only x, y, z"),
        ([CHOICE], {"show": None}, "list the columns that workers see"),
        ([CHOICE], {"show": [{"column": "x", "as": "chat"}]}, "the x of item t0 is no chat"),
        ([CHOICE, COMPARE], {"stop_early": True}, "name the question to stop early on"),
        ([CHOICE | {"required": False}], {"stop_early": "a"}, "always asked, and required"),
        ([CHOICE], {"survey_before": [COMPARE]}, "a survey has no item"),
        ([CHOICE], {"words": {"sumbit": "Los"}}, "words.sumbit"),
        ([CHOICE], {"currency": "usd"}, "three capital letters"),
        ([CHOICE], {"votes_per_item": 0}, "it must be at least 1"),
    ],
)
def test_a_mistake_is_named_in_plain_words(questions, design, message):
    with pytest.raises(UserError, match=re.escape(message)) as raised:
        study_of([{"x": "1", "y": "2", "z": "3"}], *questions, **{"show": ["x"], **design})
    assert not re.search("regex|[Ee]xpected|`str`", str(raised.value))


def test_a_mistake_in_a_question_has_its_own_line():
    question = '[[questions]]\nkey = "{}"\ntype = "number"\nprompt = "How many?"\nstep = {}\n'
    with pytest.raises(UserError, match=r"s.toml, line 11: The setting questions\[1\].step"):
        read_study_file('title = "T"\n' + question.format("a", 1) + question.format("b", 0), "s.toml")


def test_the_datasets_label_cannot_be_shown_to_those_who_are_asked_for_it():
    dataset = dataset_of("d", [{"x": "1", "label": "Yes"}], ["Yes"], label="label")
    file = 'title = "T"\nshow = ["x", "label"]\nkind = "label"\nquestion = "Q"\nlabels = {}'
    with pytest.raises(UserError, match="holds the answer"):
        create_study("leak", dataset, read_study_file(file.format(["Yes", "No"]), "s").design)
    judged = create_study("judge", dataset, read_study_file(file.format(["Right", "Wrong"]), "s").design)
    assert not judged.task.only.reference


def test_long_texts_get_the_wide_layout():
    assert study_of([{"x": "word " * 400}], CHOICE, show=["x"]).task.layout == "wide"
    assert text_study(name="short").task.layout == "narrow"


def test_a_column_that_the_dataset_lacks_is_named_with_its_line(turnout, tmp_path):
    dataset_of("d", [{"x": "1"}])
    (file := tmp_path / "s.toml").write_text(
        'title = "T"\nshow = ["y"]\nkind = "scale"\nquestion = "Q"\nlabels = [1, 2]'
    )
    with pytest.raises(CommandError, match=r"s.toml, line 2: .* has no column y"):
        turnout("create_study", "s", "--dataset", "d", "--file", file)


def test_a_compared_text_that_is_also_rated_does_not_stand_under_its_columns_name():
    study = study_of(
        [{"gpt4": "1", "y": "2"}], NUMBER | {"show": ["gpt4"]}, COMPARE | {"fields": ["gpt4", "y"]}, show=[]
    )
    assert "gpt4" not in Visitor(study).reply.text


def test_known_answers_that_cannot_be_read_are_noted():
    question = CHOICE | {"options": [], "options_from": "x", "reference": "y"}
    study = study_of([{"x": '["a", "b"]', "y": "0"}] * 2, question, show=[])
    assert "“0” on 2 items" in shortfall(study, design_of(study))[0]


def test_a_row_with_nothing_to_ask_about_is_put_to_nobody():
    rows = [{"z": "Why?", "x": "1", "y": ""}, {"z": "Total", "x": "", "y": ""}]
    study = study_of(rows, COMPARE, show=["z"])
    assert study.item_count == 1 and "were left out: 1." in shortfall(study, design_of(study))[0]


def test_a_known_answer_may_name_a_column_by_its_heading():
    question = CHOICE | {"options": [], "options_from": ["Option-1", "Option-2"], "reference": "known"}
    study_of([{"option_1": "a", "option_2": "b", "known": "Option-2"}] * 2, question, show=[], gold=1)
    assert Item.objects.get(dataset=None).references == {"a": "option_2"}
