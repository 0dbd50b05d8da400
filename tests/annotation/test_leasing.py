import random
from collections import Counter

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.models import Assignment, Page, Study, Vote, Worker
from annotation.sql import insert_rows
from annotation.work.workers import admit, work_path
from tests.support.studies import Visitor, expert, expire_leases, text_study

pytestmark = pytest.mark.django_db


def counted(study):
    return Counter(study.votes.filter(status="counted").values_list("item__key", flat=True))


def test_a_page_stays_open_until_k_different_workers_have_it():
    study = text_study(1, votes_per_item=2)
    first = Visitor(study).vote("IQ")
    assert first.assignment is None
    second = Visitor(study)
    assert second.assignment and "checked" not in second.reply.text
    assert Visitor(study).assignment is None
    second.vote()
    assert first.reload().assignment is None
    assert counted(study) == {"t0": 2}


def test_reloading_gives_back_the_page_held():
    visitor = Visitor(text_study())
    assert visitor.assignment == visitor.reload().assignment
    assert Assignment.objects.count() == 1


@pytest.mark.parametrize("returns", [True, False])
def test_a_seat_that_timed_out_goes_to_its_worker_or_a_new_one(returns):
    study = text_study(1)
    slow = Visitor(study)
    expire_leases()
    Visitor(study).vote(), Visitor(study).vote()
    (slow.reload() if returns else Visitor(study)).vote()
    assert counted(study) == {"t0": 3}


def test_a_late_page_takes_a_free_seat_or_is_kept_uncounted():
    study = text_study(1, votes_per_item=2)
    lucky, late = Visitor(study), Visitor(study)
    expire_leases()
    Visitor(study).vote()
    lucky.vote(), late.vote()
    assert list(study.votes.order_by("id").values_list("status", flat=True)) == ["counted", "counted", "late"]


def test_many_overdue_leases_do_not_hide_the_one_free_page():
    study = text_study(12, votes_per_item=2)
    veteran = Visitor(study)
    for _ in range(11):
        veteran.vote()
    expire_leases()
    Assignment.objects.filter(state="leased").delete()
    Page.objects.filter(ticket=12).update(free_seats=1)
    for _ in range(12):
        Visitor(study)
    Worker.objects.update(cursor=12)
    expire_leases()
    assert veteran.reload().assignment


def test_a_skipped_page_goes_to_others_and_comes_back_only_on_request():
    study = text_study(2, votes_per_item=1)
    skipper = Visitor(study).skip().skip()
    assert skipper.assignment is None and "2 pages I skipped" in skipper.reply.text
    Visitor(study).vote().skip()
    skipper.send({"revisit": "1"})
    skipper.finish()
    assert counted(study) == {"t0": 1, "t1": 1}


def test_a_paused_study_takes_held_pages_and_hands_out_no_more():
    study = text_study()
    visitor = Visitor(study)
    Study.objects.update(state="paused")
    assert visitor.vote().assignment is None
    assert "paused" in visitor.reply.text and study.votes.count() == 1


def test_an_expert_sees_every_page_and_takes_no_seat():
    study = text_study(3, votes_per_item=1)
    ada = expert(study)
    expire_leases()
    Visitor(study).finish()
    ada.reload().finish()
    assert Counter(study.votes.values_list("status", flat=True)) == {"counted": 3, "expert": 3}


def test_the_database_refuses_a_seat_or_a_vote_too_many():
    study = text_study(1, votes_per_item=1)
    Visitor(study).vote()
    with pytest.raises(IntegrityError), transaction.atomic():
        Page.objects.update(free_seats=F("free_seats") - 1)
    twin = Vote.objects.get()
    twin.id = None
    with pytest.raises(IntegrityError), transaction.atomic():
        twin.save()


@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_skips_timeouts_and_repeats_ends_at_the_quota(seed):
    draw = random.Random(seed)
    k = draw.randint(1, 4)
    study = text_study(9, items_per_page=2, votes_per_item=k)
    crowd, stale = [Visitor(study) for _ in range(k + draw.randint(0, 2))], []
    for _ in range(50):
        visitor, move = draw.choice(crowd), draw.random()
        if move < 0.15:
            expire_leases()
        elif move < 0.3 and stale:
            owner, form = draw.choice(stale)
            assert owner.send(form).status_code == 200
        elif visitor.reload().assignment:
            stale.append((visitor, visitor.form()))
            visitor.skip() if move < 0.5 else visitor.vote()
        assert max(counted(study).values(), default=0) <= k
    for visitor in crowd * 2:
        visitor.send({"revisit": "1"})
        visitor.finish()
    assert counted(study) == {f"t{n}": k for n in range(9)}


def work_of_one_vote(pages):
    """Queries, and SQLite's count of steps, for a worker who has done all but the last hundred pages."""
    study = text_study(2, name=f"of-{pages}")
    first, second = study.dataset.items.values_list("id", flat=True)
    study.pages.all().delete()
    rows = [(study.id, str([second if n == pages - 98 else first]), n, 2) for n in range(1, pages + 1)]
    insert_rows(
        Page, ["study_id", "item_ids", "ticket", "free_seats", "votes_wanted"], [(*row, 3) for row in rows]
    )
    worker = admit(study, "link", "veteran")
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO annotation_assignment
               (study_id, page_id, worker_id, state, seated, draws, leased_at, expires_at)
               SELECT study_id, id, %s, 'submitted', TRUE, '[]', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP
               FROM annotation_page WHERE study_id = %s AND ticket <= %s""",
            [worker.id, study.id, pages - 100],
        )
    Worker.objects.filter(id=worker.id).update(cursor=pages - 100)
    visitor, steps = Visitor(path=work_path(worker)), []
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    with CaptureQueriesContext(connection) as queries:
        assert visitor.vote().assignment
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(None, 1)
    return len(queries), len(steps)


def test_a_vote_costs_no_more_after_100_000_pages_than_after_1000():
    (few_queries, few_steps), (many_queries, many_steps) = work_of_one_vote(1000), work_of_one_vote(100_000)
    assert many_queries == few_queries <= 16
    assert many_steps <= few_steps * 1.2
