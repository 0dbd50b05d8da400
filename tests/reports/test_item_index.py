"""The index of a study's items: its disputes, its final answers, and when it is remade."""

import random
from datetime import timedelta

import pandas as pd
import pytest
from django.db import connection
from django.http import QueryDict

from annotation.adjudication.discussion import add_comment
from annotation.adjudication.final import final_answers
from annotation.adjudication.rulings import adjudicate
from annotation.models import Study, Vote
from annotation.studies.design import changed, design_of
from annotation.studies.frames import counted_answers
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from annotation.studies.scopes import within
from annotation.studies.sharing import Role
from jobs.models import Job
from operations.erasure import erase
from operations.lifecycle import delete_study
from operations.rounds import disputed_items
from reports.items import building, index
from reports.items.answers import as_column
from reports.items.filtering import chosen_ids
from reports.items.table import Table
from reports.models import IndexPart, ItemIndex
from tests.support.every_type import QUESTIONS, every_type_study, random_answers
from tests.support.items import cast, keys_of
from tests.support.spans import TEXT, span_study
from tests.support.studies import Visitor, study_of, text_study

pytestmark = pytest.mark.django_db


def disputed(study, number=None, key=None):
    """The keys of the ties, and of the other disputes."""
    table = Table(study, Role.OWNER, number)
    found = table.disputes(table.source(key or next(iter(table.sources))))
    assert found["is_tie"].is_sorted(descending=True)
    return tuple(keys_of(found.filter(is_tie=is_tie)["id"].to_list()) for is_tie in (True, False))


def one_question(question, *items):
    """A study in which each item has these answers."""
    rows = [{"text": f"Text {n}"} for n in range(len(items))]
    study = study_of(rows, {"key": "q", "prompt": "Which?", **question}, show=["text"], votes_per_item=5)
    return cast(study, *([{"q": answer} for answer in answers] for answers in items))


@pytest.mark.parametrize(
    ("question", "items", "ties", "others"),
    [
        (
            {"type": "choice", "options": ["a", "b"]},
            ["aaaab", "aa", "aab", "ab", "a", ""],
            ["t3"],
            ["t2", "t0"],
        ),
        ({"type": "choice", "options": ["a", "x"], "discard": "x"}, ["ax", "xx"], [], ["t0"]),
        (
            {"type": "scale", "options": [1, 2, 3], "tolerance": 1},
            ["223", "133", "12", "33"],
            ["t2"],
            ["t1", "t0"],
        ),
        ({"type": "number", "tolerance": 2}, [[1, 3], [1, 3.5], [1, 2, 9], [4, 4]], [], ["t2", "t1"]),
        (
            {"type": "multi", "options": ["a", "b"], "none": True},
            [[["a"], ["a", "b"], ["a"]], [[], []], [["a"], []], [["a"], ["b"], ["a"]]],
            ["t2"],
            ["t3", "t0"],
        ),
        (
            {"type": "rank", "options": ["a", "b", "c"]},
            [
                list(map(list, orders.split()))
                for orders in ("abc abc acb", "abc abc cba", "abc bac", "cab cab")
            ],
            ["t2"],
            ["t1", "t0"],
        ),
        (
            {"type": "text", "required": False},
            [["A cat.", "a cat"], ["a cat", "cat a"], ["a cat", "dogs"], ["a cat", None]],
            [],
            ["t2", "t1"],
        ),
    ],
)
def test_ties_come_first_and_then_the_most_divided(question, items, ties, others):
    assert disputed(one_question(question, *items)) == (ties, others)


def test_spans_are_disputed_unless_they_are_the_same():
    study = span_study([TEXT] * 3)
    key, label = study.task.only.key, next(iter(study.task.only.labels()))
    short, long = ({key: [{"start": 0, "end": end, "label": label}]} for end in (3, 12))
    cast(study, [short, short], [short, short, long], [short, {key: []}])
    assert disputed(study) == (["t2"], ["t1"])


def test_a_follow_up_is_disputed_where_people_split_on_its_condition():
    asked, passed_by = {"fluency": "0", "faults": ["Untrue"]}, {"fluency": "2"}
    study = cast(every_type_study(), [asked, asked], [asked, asked, passed_by], [passed_by, passed_by])
    assert disputed(study, key="faults") == ([], ["t1"])
    adjudicate(study, "t1", "2", "ada", question_key="fluency")
    assert disputed_items(study) == []


@pytest.mark.parametrize("seed", range(3))
def test_the_tables_final_answers_are_those_of_the_export(seed):
    """With rulings on every type, follow-ups, and a second round that takes some items again."""
    draw, study = random.Random(seed), every_type_study(12)

    def vote():
        answers = random_answers(draw)
        return {
            key: answer for key, answer in answers.items() if key != "faults" or answers["fluency"] != "2"
        }

    for number in (1, 2):
        ids = sorted(asked_items(study))
        cast(study, *([vote() for _ in range(draw.randint(0, 3))] for _ in ids))
        for item in study.dataset.items.filter(votes__round=number).distinct().order_by("id"):
            for key in draw.sample([question["key"] for question in QUESTIONS], 2):
                adjudicate(
                    study, item.key, draw.choice([None, *[random_answers(draw)[key]] * 3]), "ada", None, key
                )
        study = next_round(study, among=ids[:6]) if number == 1 else study
    table = Table(study, Role.OWNER)
    for source in table.sources.values():
        right = final_answers(counted_answers(source.study), source.question, pd.Index(table.ids.to_list()))
        assert table.verdicts(source)["outcome"].to_list() == right["_outcome"].tolist()
        if not source.question.is_written():
            assert table.verdicts(source)["final"].to_list() == as_column(right[""].tolist()).to_list()


def test_each_round_has_its_own_disputes_and_a_changed_question_starts_afresh():
    def questions(*options):
        return [{"key": "label", "type": "choice", "prompt": "Which?", "options": list(options)}]

    x, y, z = ({"label": label} for label in "xyz")
    study = cast(text_study(2, questions=questions("x", "y")), [x, y], [x, y])
    study = cast(next_round(study, among=asked_items(study)), [x, x], [])
    assert disputed(study) == (["t1"], [])
    assert disputed(study, 2) == ([], [])
    study = next_round(
        study, changed(design_of(study), questions=questions("x", "z")), among=asked_items(study)
    )
    assert disputed(cast(study, [x, z, z], [])) == ([], ["t0"])
    assert disputed(study, 1) == (["t0", "t1"], [])


def test_a_vote_has_the_index_remade_and_a_ruling_or_a_comment_does_not():
    study = text_study(1)
    Visitor(study).vote("RQ"), Visitor(study).vote("IQ")
    assert disputed(study) == (["t0"], [])
    made_at = ItemIndex.objects.get().made_at
    adjudicate(study, "t0", "IQ", "ada")
    add_comment(study, study.dataset.items.get(), "Hard", by="ada")
    assert chosen_ids(study, QueryDict("only=ruled&only=commented&final.label=IQ"), Role.VIEWER)
    assert ItemIndex.objects.get().made_at == made_at
    Visitor(study).vote("RQ")
    assert disputed(study) == ([], ["t0"])


def test_a_large_study_is_indexed_in_a_job_and_its_last_index_serves_meanwhile(staff, monkeypatch):
    def ties_and_freshness():
        return len(disputed(study)[0]), Table(study, Role.OWNER).is_fresh

    def run_the_job():
        job = Job.objects.get(state="waiting")
        index.index_job(**job.arguments, progress=lambda *_: None)
        Job.objects.update(state="done")

    monkeypatch.setattr(index, "ON_THE_SPOT", 1)
    study = text_study(2)
    first, second = Visitor(study).vote("RQ"), Visitor(study).vote("IQ")
    assert not Table(study, Role.OWNER).is_ready
    for page in ("items", "adjudicate"):
        assert "turnout worker quick" in staff.get(f"/studies/study/{page}/").text
    assert "so far" in staff.get(f"/studies/study/adjudicate/{Vote.objects.first().item_id}/").text
    assert "Discussion" in staff.get(f"/studies/study/items/{Vote.objects.first().item_id}/").text
    run_the_job()
    first.vote("RQ"), second.vote("IQ")
    assert ties_and_freshness() == (1, False)
    assert "as they stood" in staff.get("/studies/study/items/").text
    assert not Job.objects.filter(state="waiting").exists()
    monkeypatch.setattr(index, "REST", timedelta())
    assert ties_and_freshness() == (1, False)
    run_the_job()
    assert ties_and_freshness() == (2, True)
    Visitor(study).finish("RQ")
    assert chosen_ids(study, QueryDict("only=tie"), Role.OWNER) == []


def test_nothing_of_an_erased_worker_stays_even_if_they_go_while_the_index_is_made(monkeypatch):
    study = one_question({"type": "text"}, ["My address", "Their secret", "Fine"])
    first, second, _ = study.workers.order_by("id")
    assert chosen_ids(study, QueryDict("q=address"), Role.OWNER)
    erase([first])
    assert not IndexPart.objects.exists()
    vote_parts = building.vote_parts

    def erasing_meanwhile(*arguments):
        yield from vote_parts(*arguments)
        erase([second])

    monkeypatch.setattr(building, "vote_parts", erasing_meanwhile)
    assert chosen_ids(study, QueryDict("q=secret"), Role.OWNER) == []


def test_the_index_goes_with_its_study():
    study = text_study(1)
    assert disputed(study) == ([], [])
    delete_study(study)
    assert not (Study.objects.exists() or IndexPart.objects.exists())


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans from its statistics")
def test_a_later_rounds_votes_are_sought_by_the_item_and_not_among_all_the_studys():
    view = within(next_round(text_study(2, design_items=1)), [1, 2])
    for rows in (view.votes, view.rulings):
        assert "U0 USING INDEX annotation_vote_item_id" in rows.explain()
