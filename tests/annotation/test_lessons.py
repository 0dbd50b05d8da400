"""Rulings that become practice items, or examples in the instructions."""

import json
from html import escape

import pytest

from annotation.adjudication.lessons import teach, withdraw
from annotation.adjudication.rulings import adjudicate, undo
from annotation.models import Item, Page, Study
from annotation.studies.design import changed, design_of
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round, undo_round
from annotation.work.framing import markdown
from errors import UserError
from tests.support.every_type import ANSWERS, answer, every_type_study
from tests.support.studies import Visitor, expire_leases, study_of, text_study

pytestmark = pytest.mark.django_db


def ruled_study(**design):
    """Round 1 has two of six items, and the first of those has a ruling."""
    study = text_study(6, design_items=2, **design)
    Visitor(study).finish("RQ")
    item = study.dataset.items.get(id=min(asked_items(study)))
    adjudicate(study, item.key, "IQ", "ada", reason="@bob wants to know")
    return study, item


def practice(study):
    pages = study.round_pages.filter(purpose=Page.Purpose.PRACTICE).values_list("item_ids", flat=True)
    items = Item.objects.filter(id__in=set().union(*pages)).order_by("id")
    return [(item.references, item.explanation) for item in items]


@pytest.mark.parametrize("kind", ["practice", "example"])
def test_a_lesson_waits_for_the_next_round_which_does_not_ask_its_item(kind):
    study, item = ruled_study()
    before = design_of(study)
    assert [teach(study, item.key, kind).round for _ in range(2)] == [None, None]
    assert design_of(Study.objects.get()) == before and not practice(study)
    for _ in range(2):
        study = next_round(study, among=asked_items(study))
        assert item.id not in asked_items(study)
        assert study.instructions.count("@user wants to know") == (kind == "example")
        assert practice(study) == ([({"label": "IQ"}, "@user wants to know")] if kind == "practice" else [])
        study = undo_round(study)


def test_a_lesson_from_an_earlier_round_reaches_the_running_one_once():
    study, item = ruled_study()
    study = next_round(study)
    for kind in ["practice", "example"] * 2:
        assert teach(study, item.key, kind).round == 2
    undo(study, item.key)
    study = Study.objects.get()
    assert (
        len(practice(study)) == len(design_of(study).checks) == study.instructions.count("**Example**") == 1
    )
    visitor = Visitor(study)
    visitor.send({"start": "1"})
    assert "@user wants to know" in visitor.vote("RQ").reply.text and "Practice" in visitor.reply.text
    with pytest.raises(UserError, match="workers have it"):
        withdraw(study, item.key, "example")


def test_a_held_lesson_goes_with_its_ruling_or_its_question():
    study, item = ruled_study()
    teach(study, item.key, "example")
    undo(study, item.key)
    assert not study.lessons.exists()
    adjudicate(study, item.key, "IQ", "ada")
    teach(study, item.key, "practice")
    questions = [{"key": "label", "type": "choice", "prompt": "Polite?", "options": ["Yes", "No"]}]
    study = next_round(study, changed(design_of(study), questions=questions))
    assert not study.lessons.exists() and study.events.filter(what__startswith="Dropped").exists()


def test_practice_leaves_the_gold_as_it_was():
    def gold(study):
        return sorted(study.rounds.get(number=study.round).given_away)

    study, item = ruled_study(gold=2)
    before = gold(study)
    study = next_round(study)
    assert teach(study, item.key, "practice").round is None
    assert gold(next_round(study)) == sorted([*before, item.id])


@pytest.mark.parametrize("kind", ["practice", "example"])
def test_a_taught_item_is_not_drawn_as_gold(kind):
    study, item = ruled_study()
    teach(study, item.key, kind)
    study = next_round(study, changed(design_of(study), gold=3, seed=1))
    pages = study.round_pages.filter(purpose=Page.Purpose.CHECK).values_list("item_ids", flat=True)
    gold = Item.objects.filter(id__in=set().union(*pages))
    assert [bool(each.references) and each.fields != item.fields for each in gold] == [True] * 3


def test_an_item_that_has_become_a_check_is_not_taught():
    study, item = ruled_study()
    teach(study, item.key, "example")
    study = next_round(study, changed(design_of(study), checks=[{"id": item.key, "label": "IQ"}]))
    assert "**Example**" not in study.instructions
    with pytest.raises(UserError, match="among the study's checks"):
        teach(study, item.key, "practice")


def test_an_example_quotes_its_item_as_text():
    text = "# Hi *you* <b>\n\n1. [a](http://b.c) `x` &amp; \\\n- @ada_l\n==="
    study, item = ruled_study(text=text)
    before = study.instructions
    teach(study, item.key, "example")
    instructions = next_round(study).instructions
    lines = filter(None, escape(text.replace("ada_l", "user")).splitlines())
    assert "<br />\n".join(lines) in markdown(instructions)
    assert all(line.startswith(">") for line in instructions.removeprefix(before).strip().splitlines())


def test_every_type_can_be_taught():
    study = every_type_study(2, items_per_page=1)
    answer(Visitor(study))
    expire_leases()
    key = study.votes.get().item.key
    adjudicate(study, key, ANSWERS["faults"], "ada", question_key="faults")
    with pytest.raises(UserError, match="Rule on fluency first"):
        teach(study, key, "practice", question_key="faults")
    for question, given in ANSWERS.items():
        adjudicate(study, key, given, "ada", question_key=question)
        (
            teach(study, key, "practice", question_key=question),
            teach(study, key, "example", question_key=question),
        )
    study = next_round(study)
    assert {key: given for references, _ in practice(study) for key, given in references.items()} == ANSWERS
    assert study.instructions.count("**Example**") == 7
    assert not any(hidden in study.instructions for hidden in ("Hidden", "theirs", "title 1"))


def test_an_option_from_an_items_list_can_be_practised():
    rows = [{"text": f"Text {n}", "list": json.dumps(["red", "blue"])} for n in range(2)]
    question = {"key": "label", "type": "choice", "prompt": "Which?", "options_from": ["list"]}
    study = study_of(rows, question, show=["text"])
    Visitor(study).vote("#1")
    expire_leases()
    key = study.votes.get().item.key
    adjudicate(study, key, "2", "ada")
    teach(study, key, "practice")
    assert practice(next_round(study)) == [({"label": "2"}, "")]
