"""Which votes a study stands for."""

import pytest

from annotation.models import Study
from annotation.studies.design import changed, design_of
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from annotation.studies.scopes import final_scopes, of_round, within
from tests.support.studies import Visitor, labels, text_study

pytestmark = pytest.mark.django_db


def test_a_later_round_replaces_an_items_votes_once_it_has_one():
    study = text_study(6, design_items=3, votes_per_item=1)
    worker = Visitor(study).finish("RQ")
    study = next_round(study, among=asked_items(study))
    worker.reload().vote("IQ")
    assert labels(of_round(study, 1).votes) == ["RQ"] * 3 and labels(study.votes) == ["IQ"]
    assert labels(within(study, [1, 2]).votes) == ["RQ", "RQ", "IQ"]


def test_a_page_that_is_held_as_its_round_closes_is_read_by_that_rounds_questions():
    study = text_study(6, design_items=3)
    worker = Visitor(study)
    questions = [{"key": "label", "type": "choice", "prompt": "Polite?", "options": ["Yes", "No"]}]
    study = next_round(study, changed(design_of(study), questions=questions))
    worker.vote("RQ").vote("Yes")
    assert labels(of_round(study, 1).votes) == ["RQ"] and labels(study.votes) == ["Yes"]
    assert asked_items(study).isdisjoint(asked_items(of_round(study, 1)))


def test_final_labels_take_each_question_from_the_rounds_that_asked_it_alike():
    def choice(key, *options):
        return {"key": key, "type": "choice", "prompt": "Which?", "options": list(options)}

    study = text_study(9, design_items=3, questions=[choice("a", "x", "y"), choice("b", "x", "y")])
    second = [choice("a", "x", "y"), choice("b", "x", "z"), choice("c", "x", "y")]
    next_round(study, changed(design_of(study), questions=second))
    scopes = final_scopes(Study.objects.get())
    assert {view.round_numbers: [q.key for q in questions] for view, questions in scopes} == {
        (1, 2): ["a"],
        (2,): ["b", "c"],
    }
