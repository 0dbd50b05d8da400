from collections import Counter

import pandas as pd
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Study
from annotation.studies.design import preset, preset_names
from annotation.work import adaptive, exclusion
from tests.support.studies import Visitor, expire_leases, text_study

pytestmark = pytest.mark.django_db


def stopping_study(items, **design):
    return text_study(items, **{"stop_early": True, "method": "best", "votes_per_item": 5, **design})


def vote(visitor, *labels):
    for label in labels:
        visitor.vote(label)
    return visitor


def votes_by_page(study):
    counted = Counter(study.votes.filter(status="counted").values_list("item_id", flat=True))
    return [counted[page.item_ids[0]] for page in study.work_pages.order_by("id")]


def two_agreed_and_one_split(**design):
    study = stopping_study(3, **design)
    vote(Visitor(study), "RQ", "IQ", "RQ")
    vote(Visitor(study), "RQ", "IQ", "IQ")
    return study


def test_only_the_disputed_item_gets_another_vote():
    study = two_agreed_and_one_split()
    assert Visitor(study).vote("IQ").assignment is None
    assert Visitor(study).assignment is None
    assert votes_by_page(study) == [2, 2, 3]


def test_no_item_gets_more_than_the_most(monkeypatch):
    monkeypatch.setattr("agreement.stopping.SETTLED_AT", 2)
    study = stopping_study(2, votes_per_item=4)
    for label in ["RQ", "IQ"] * 3:
        Visitor(study).finish(label)
    assert votes_by_page(study) == [4, 4]


@pytest.mark.parametrize("most", [1, 2])
def test_a_study_of_few_votes_just_takes_them(most):
    study = stopping_study(1, votes_per_item=most)
    for label in ("RQ", "IQ", "RQ"):
        Visitor(study).finish(label)
    assert votes_by_page(study) == [most]


def test_one_doubtful_item_reopens_its_whole_page():
    study = stopping_study(6, items_per_page=3)
    for last in ("RQ", "IQ"):
        visitor = Visitor(study)
        visitor.send(visitor.form() | {"q1": "IQ", "q2": "IQ"})
        visitor.send(visitor.form() | {"q1": "IQ", "q3": last})
    Visitor(study).vote()
    assert votes_by_page(study) == [2, 3]


def test_a_waiting_worker_gets_the_seat_that_a_split_opens():
    study = stopping_study(1)
    first, second, waiting = Visitor(study), Visitor(study), Visitor(study)
    first.vote("RQ")
    assert waiting.reload().assignment is None
    second.vote("IQ")
    assert waiting.reload().assignment
    expire_leases()
    assert Visitor(study).assignment and not Visitor(study).assignment


def test_an_exclusion_unsettles_a_page():
    study = two_agreed_and_one_split()
    Visitor(study).finish("IQ")
    exclusion.exclude(study, [study.workers.earliest("id")])
    vote(Visitor(study), "IQ", "IQ", "IQ")
    Visitor(study).finish("IQ")
    assert votes_by_page(study)[:2] == [3, 2]


def test_every_block_is_judged(monkeypatch):
    monkeypatch.setattr(adaptive, "BLOCK_ITEMS", 3)
    study = stopping_study(9)
    vote(Visitor(study), *["RQ", "IQ", "RQ"] * 3)
    vote(Visitor(study), *["RQ", "IQ", "IQ"] * 3)
    Visitor(study).finish()
    assert votes_by_page(study) == [2, 2, 3] * 3


def test_a_vote_takes_no_more_queries_than_in_any_study():
    counts = []
    for study in (stopping_study(3), text_study(3, name="fixed")):
        Visitor(study).finish()
        visitor = Visitor(study)
        with CaptureQueriesContext(connection) as queries:
            visitor.vote("IQ")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_agreement_uses_each_items_first_two_votes():
    frame = pd.DataFrame({"item": [7, 3, 7, 7, 3, 3], "worker": range(6), "label": "RQ"})
    assert list(adaptive.agreement_sample(Study(stop_early=True), frame)) == [1, 1, 1, 0, 1, 0]
    assert list(adaptive.agreement_sample(Study(), frame)) == [1] * 6


def test_it_is_off_unless_asked_for(turnout):
    assert not any(preset(name).stop_early for name in preset_names())
    options = "--dataset", text_study().dataset.name, "--preset", "tweets"
    for name, flags, expected in [
        ("plain", [], (False, "majority")),
        ("early", ["--stop-early"], (True, "best")),
        ("counted", ["--stop-early", "--method", "majority"], (True, "majority")),
    ]:
        made = turnout("create_study", name, *options, *flags)
        assert (made["stop_early"], made["method"]) == expected
