"""The review judges workers on all of a study's questions."""

import random

import pytest

from annotation.models import Item, Remark, Vote
from tests.reports.test_questions import BETTER, FLUENCY, SHARE, TOPIC, WHY
from tests.reports.votes import cast
from tests.support.every_type import rows
from tests.support.studies import study_of

pytestmark = pytest.mark.django_db


def reviewed(turnout):
    return {row["worker"]: row for row in turnout("review", "study")["workers"]}


def test_text_that_was_not_typed_is_flagged(turnout):
    study = study_of(rows(2), WHY, SHARE, show=["article"])
    entries = {"a": ("typed", "typed"), "b": ("typed", "pasted"), "c": ("unseen", "unseen")}
    cast(study, [(n, w, {"why": "So.", "share": 1}, {"why": entries[w][n]}) for w in entries for n in (0, 1)])
    assert [row["flags"] for _, row in sorted(reviewed(turnout).items())] == [
        [],
        ["Pasted, or otherwise did not type, 1 of 2 texts."],
        ["Sent 2 of 2 texts without the page's script, so it is not known whether they were typed."],
    ]


def test_leaning_and_sides_are_found_on_any_question(turnout):
    study, draw, votes = study_of(rows(60), TOPIC, FLUENCY, BETTER, show=["article"]), random.Random(0), []
    for n in range(60):
        for worker in "abcde":
            order = draw.choice(["AB", "BA"])
            answers = {
                "topic": ["Food", "Sport", "Other"][n % 3],
                "fluency": str(n % 3),
                "better": "AB"[n % 2],
            }
            answers |= {"d": {"fluency": "2"}, "e": {"better": order[0]}}.get(worker, {})
            votes.append((n, worker, answers, {"better": order}))
    cast(study, votes)
    found = reviewed(turnout)
    assert found["w-d"]["flags"] == ["Chose “very” for fluency 100% of the time, where others chose it 33%."]
    assert found["w-e"]["flags"] == ["Chose whichever stood first 100% of the time."]
    assert found["w-d"]["agreement"] < found["w-a"]["agreement"] and not found["w-a"]["flags"]


def test_gold_is_marked_by_each_questions_own_rule(turnout):
    study = study_of(rows(1), TOPIC, SHARE | {"tolerance": 5}, show=["article"])
    cast(study, [(0, "a", {"topic": "Food", "share": 1})])
    for key, share in (("gold-1", 54), ("gold-2", 56), ("attention-1", 0)):
        item = Item.objects.create(key=key, references={"topic": "Food", "share": 50})
        answers = {"topic": "Food", "share": share}
        Vote.objects.create(
            study=study, item=item, worker=study.workers.get(), answers=answers, status="check"
        )
    row = reviewed(turnout)["w-a"]
    assert [row[k] for k in ("gold_right", "gold_seen", "attention_failed", "attention_seen")] == [3, 4, 1, 1]


def test_a_remark_shows_the_fields_that_the_worker_saw(staff):
    study = study_of(rows(1), BETTER, show=["article"])
    cast(study, [(0, "a", {"better": "A"})])
    Remark.objects.create(worker=study.workers.get(), item=study.dataset.items.get(), text="Odd")
    page = staff.get("/studies/study/review/").text
    assert "Article 0" in page and "Berry 0" in page and "Hidden" not in page
