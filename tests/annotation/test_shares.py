"""How a team's work is shared, and moved."""

import random
import re
from collections import Counter
from itertools import combinations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from annotation import sql
from annotation.models import Share, Study
from annotation.studies.design import changed, design_of
from annotation.studies.editing import add_items, add_votes
from annotation.studies.locking import locked
from annotation.studies.rounds import next_round
from annotation.work import ahead, invitations, shares
from annotation.work.dealing import Hand, deal
from annotation.work.exclusion import exclude
from annotation.work.invitations import invite
from annotation.work.roster import roster
from crowds.decisions import block
from operations.erasure import erase
from operations.invariants import broken_invariants
from tests.support.studies import Visitor, expire_leases, free_seats, text_study
from tests.support.team import pages_by_name, started, team_of

pytestmark = pytest.mark.django_db


@given(st.integers(2, 9), st.integers(2, 4), st.integers(0, 90), st.integers(0, 90))
def test_totals_are_equal_and_every_pair_overlaps_about_equally(people, votes, several, single):
    pages = [Hand(n, votes if n < several else 1) for n in range(several + single)]
    dealt = deal(pages, dict.fromkeys(range(people), 999))
    assert all(len(set(dealt[page.id])) == min(page.wanted, people) for page in pages)
    totals = Counter(member for members in dealt.values() for member in members)
    assert max(totals[m] for m in range(people)) - min(totals[m] for m in range(people)) <= 1
    common = Counter(pair for members in dealt.values() for pair in combinations(sorted(members), 2))
    overlaps = [common[pair] for pair in combinations(range(people), 2)]
    assert max(overlaps) - min(overlaps) <= (1 if people <= 3 else 4)


some = st.sets(st.integers(0, 4), max_size=3)


@given(
    st.lists(st.tuples(st.integers(0, 3), some, some), max_size=25),
    st.lists(st.integers(0, 20), min_size=5, max_size=5),
)
def test_work_under_way_is_dealt_within_every_limit_and_as_evenly_as_it_allows(rows, room):
    pages = [Hand(n, *row) for n, row in enumerate(rows)]
    dealt = deal(pages, dict(enumerate(room)))
    new = Counter(member for members in dealt.values() for member in members)
    totals = new + Counter(member for page in pages for member in page.doing)
    assert all(new[member] <= most for member, most in enumerate(room))
    for page in pages:
        chosen = dealt.get(page.id, [])
        assert len(set(chosen) - page.doing - page.barred) == len(chosen) <= page.wanted
        spare = [m for m in range(5) if new[m] < room[m] and m not in {*chosen, *page.doing, *page.barred}]
        assert len(chosen) == page.wanted or not spare
        assert all(totals[giver] <= totals[taker] + 1 for giver in chosen for taker in spare)


def finish(*visitors):
    for visitor in visitors:
        visitor.reload().finish()


def test_three_people_who_come_one_after_another_get_equal_shares():
    study = text_study(12, votes_per_item=2)
    team = team_of(study, "Ada", "Bo", "Cy")
    assert "0 of 8 pages" in team[0].reply.text
    finish(*team)
    assert pages_by_name(study) == {"Ada": 8, "Bo": 8, "Cy": 8} and not any(free_seats(study))
    assert "Keep this link" in team[0].reload().reply.text


def test_a_latecomer_growth_and_the_next_round_are_shared_too():
    study = text_study(30, design_items=9, votes_per_item=1)
    [ada] = team_of(study, "Ada")
    ada.vote().vote()
    team = [ada, *team_of(study, "Bo", "Cy")]
    finish(*team)
    assert set(pages_by_name(study).values()) == {3}
    add_items(study, 3)
    add_votes(study, 1)
    finish(*team)
    assert set(pages_by_name(study).values()) == {8}
    study = next_round(study)
    finish(*team)
    assert len(set(pages_by_name(study).values())) == 1 and not any(free_seats(study))


def test_sharing_again_writes_nothing():
    study = text_study(9, votes_per_item=2)
    team_of(study, "Ada", "Bo", "Cy")[0].vote()
    with locked(study.id) as study:
        shares.share_out(study)
    revision = Study.objects.get().revision
    with locked(study.id) as study:
        shares.share_out(study)
    assert Study.objects.get().revision == revision


@pytest.mark.parametrize(
    "leave",
    [
        lambda study, worker: invitations.revoke(study, [worker]),
        lambda study, worker: invitations.move_work(study, worker),
        lambda study, worker: block(study, [worker], ""),
        lambda study, worker: exclude(study, [worker]),
        lambda study, worker: erase([worker]),
    ],
)
def test_the_work_of_someone_who_goes_is_spread(leave):
    study = text_study(9, votes_per_item=1)
    ada, bo, cy = team_of(study, "Ada", "Bo", "Cy")
    finish(ada, bo)
    leave(study, cy.vote().worker)
    assert not cy.worker.shares.exists() and not cy.reload().assignment
    finish(ada, bo)
    done = pages_by_name(study)
    assert not any(free_seats(study)) and abs(done["Ada"] - done["Bo"]) <= 1


def test_the_work_of_someone_who_fails_the_quiz_is_spread():
    study = text_study(4, votes_per_item=1, checks=[{"role": "quiz", "text": "Why?", "label": "RQ"}])
    ada, bo = team_of(study, "Ada", "Bo")
    finish(ada)
    bo.finish("IQ")
    finish(ada)
    assert pages_by_name(study) == {"Ada": 4}


def test_work_that_is_moved_to_one_person_stays_theirs_until_the_giver_is_back():
    study = text_study(15, design_items=12, votes_per_item=1)
    ada, bo, cy = team_of(study, "Ada", "Bo", "Cy")
    assert invitations.move_work(study, cy.worker, ada.worker) == 4
    finish(ada)
    invite(study, ["Bo"])
    finish(bo, ada, cy)
    assert pages_by_name(study) == {"Ada": 8, "Bo": 4}
    invitations.bring_back(study, [cy.worker])
    add_items(study, 3)
    finish(ada, bo, cy)
    assert pages_by_name(study) == {"Ada": 8, "Bo": 4, "Cy": 3}


@pytest.mark.parametrize("lapsed", [False, True])
def test_a_skipped_page_reaches_someone_else(lapsed):
    study = text_study(4, votes_per_item=1)
    ada, bo = team_of(study, "Ada", "Bo")
    if lapsed:
        expire_leases()
        bo.vote()
    finish(bo)
    assert pages_by_name(study) == {"Bo": 2}
    ada.skip().finish()
    assert "In nobody's share" in roster(study).notes[0]
    finish(bo)
    assert pages_by_name(study) == {"Ada": 1, "Bo": 3}


def test_the_public_link_takes_any_page_and_a_long_list_is_first_come():
    study = text_study(4, votes_per_item=1)
    invite(study, ["Ada"])
    assert Visitor(study).vote().vote().assignment
    [*_, last] = invite(study, [f"Guest {n}" for n in range(shares.USUAL_TEAM)])
    assert not Share.objects.exists() and started(last).assignment
    invitations.choose_handing_out(study, equally=True)
    assert Share.objects.exists()


def test_max_pages_bounds_a_share_and_a_vote_takes_no_more_statements_for_one():
    study = text_study(12, votes_per_item=1, max_pages=4)
    team, counts = team_of(study, "Ada", "Bo"), []
    assert [member.share for member in roster(study).members] == [4, 4]
    for visitor in [team[0], Visitor(study)]:
        with CaptureQueriesContext(connection) as queries:
            visitor.vote()
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("seed", range(5))
def test_any_mix_of_comings_and_goings_ends_at_the_quota(seed):
    draw = random.Random(seed)
    study = text_study(8, votes_per_item=2)
    team = team_of(study, "Ada", "Bo")
    for step in range(30):
        visitor, move = draw.choice(team), draw.random()
        others = [each for each in shares.members(study) if each.id != visitor.worker.id]
        if move < 0.1:
            team += team_of(study, f"New {step}")
        elif move < 0.2:
            expire_leases()
        elif move < 0.3 and len(others) < shares.members(study).count():
            invitations.move_work(study, visitor.worker, draw.choice([None, *others]))
        elif move < 0.4:
            exclude(study, [visitor.worker], draw.random() < 0.5)
        elif visitor.reload().assignment:
            visitor.skip() if move < 0.6 else visitor.vote()
    team += team_of(study, "Last", "Very last")
    finish(*team, *team)
    assert not any(free_seats(study)) and list(broken_invariants()) == []
    assert set(Counter(study.votes.filter(status="counted").values_list("item")).values()) == {2}


def test_a_long_list_stays_first_come_as_people_drop_out():
    study = text_study(4, votes_per_item=1)
    first, *_ = invite(study, [f"Guest {n}" for n in range(shares.USUAL_TEAM + 1)])
    invitations.revoke(study, [first])
    assert not Share.objects.exists()


def test_the_roster_tells_of_someone_who_has_not_come_back_for_a_later_round():
    study = text_study(8, design_items=4, votes_per_item=1)
    ada, bo = team_of(study, "Ada", "Bo")
    finish(ada, bo)
    study = next_round(study)
    finish(ada)
    team = roster(study)
    assert [member.state for member in team.members] == ["done", "not started"]
    assert "kept for Bo" in team.notes[0]


def work_of_a_first_lease(pages):
    """What the database reads for a newcomer to a round, after one that closed with so many pages open."""
    study = text_study(pages + 3, name=f"of-{pages}", design_items=pages, votes_per_item=1)
    study = next_round(study, changed(design_of(study), items=3))
    [ada], steps = invite(study, ["Ada"]), []
    ada.refresh_from_db()
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    with CaptureQueriesContext(connection) as queries:
        assert ahead.open_pages(study, ada, 1)
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(None, 1)
        return len(steps)
    sql.execute("ANALYZE")
    sql.follow_indexes()
    plan = str(sql.rows(f"EXPLAIN ANALYZE {queries[0]['sql']}"))
    assert "hashed" not in plan
    return 1 + sum(map(int, re.findall(r"on annotation_page .*?Removed by Filter: (\d+)", plan)))


def test_a_lease_does_not_read_the_pages_of_a_closed_round():
    assert work_of_a_first_lease(20) * 1.2 + 50 >= work_of_a_first_lease(1000)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no such plans")
def test_growing_from_a_pilot_does_not_check_each_share_by_reading_every_page():
    study = text_study(600, design_items=9, votes_per_item=1)
    sql.execute("ANALYZE")
    invite(study, ["Ada", "Bo"])
    connection.check_constraints()
    add_items(study, 591)
    read = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'annotation_page'"
    [(before,)] = sql.rows(read)
    connection.check_constraints()
    assert sql.rows(read)[0][0] - before < 6000
