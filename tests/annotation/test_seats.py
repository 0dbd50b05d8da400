"""Exclusions, imports and late pages, in the orders in which they meet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.models import Study
from annotation.work.seating import Claim, FileVote, allot
from tests.support.forms import Tab
from tests.support.studies import Visitor, expire_leases, free_seats, statuses, text_study

HEADER = "item,worker,label\n"


@pytest.mark.parametrize(
    "leave", [Visitor.skip, lambda holder: (expire_leases(), Visitor(Study.objects.get()))]
)
def test_votes_that_came_back_late_take_the_seat_that_its_holder_leaves(turnout, leave):
    study = text_study(5, items_per_page=5, votes_per_item=1)
    Visitor(study).vote()
    name = study.workers.get().pseudonym
    turnout("review", "study", "--exclude", name)
    holder = Visitor(study)
    turnout("review", "study", "--include", name)
    assert turnout("report", "study")["late_votes"] == 5
    leave(holder)
    assert (statuses(study), free_seats(study)) == ({"counted": 5}, [0])


def test_undoing_an_exclusion_restores_the_seats_of_link_and_imported_votes(turnout, bring):
    study = text_study(3)
    Visitor(study).vote().skip().skip()
    name, done = study.workers.get().pseudonym, study.votes.get().item.key
    bring("study", HEADER + "".join(f"t{n},{name},RQ\n" for n in range(3) if f"t{n}" != done))
    for action, seats in [("--exclude", [3, 3, 3]), ("--include", [2, 2, 2])] * 2:
        turnout("review", "study", action, name)
        assert free_seats(study) == seats and turnout("doctor")["problems"] == []
    assert statuses(study) == {"counted": 3}


def test_more_votes_count_the_late_ones_first(staff):
    study = text_study(1, votes_per_item=1)
    slow = Visitor(study)
    expire_leases()
    Visitor(study).vote(), slow.vote()
    Tab(staff, "/studies/study/").press("More votes")
    assert (statuses(study), free_seats(study)) == ({"counted": 2}, [0])


def test_a_blocked_workers_page_never_takes_a_seat(turnout):
    study = text_study(1)
    blocked = Visitor(study)
    turnout("review", "study", "--block", study.workers.get().pseudonym)
    blocked.vote()
    Visitor(study).skip()
    assert statuses(study) == {"late": 1}


@pytest.mark.parametrize("button", ["Resume", "Archive"])
def test_an_imported_study_counts_all_its_files_in_any_state(turnout, bring, staff, button):
    bring("new", HEADER + "1,a,x\n1,b,x\n1,c,y\n2,a,y\n3,a,y\n")
    Tab(staff, "/studies/new/").press(button)
    bring("new", HEADER + "1,d,x\n2,d,x\n")
    report = turnout("report", "new")
    assert (report["votes"], report["late_votes"]) == (7, 0) and report["votes"] <= report["votes_wanted"]
    assert turnout("doctor")["problems"] == []


claims = st.tuples(
    st.booleans(), st.sampled_from(["", "", "rejected"]), st.booleans(), st.sampled_from([None, "late"])
)
file_votes = st.lists(st.tuples(st.sampled_from(["counted", "late"]), st.booleans()), max_size=4)


@given(st.integers(0, 5), st.lists(claims, max_size=6), st.lists(file_votes, max_size=2))
def test_seats_add_up_and_allotting_them_again_changes_nothing(room, work, files):
    work = [Claim(n, seated, why, out, False, status) for n, (seated, why, out, status) in enumerate(work)]
    work = [claim._replace(seated=claim.seated and (claim.id < room or not claim.status)) for claim in work]
    files = [[FileVote(10 * at + n, *vote) for n, vote in enumerate(votes)] for at, votes in enumerate(files)]
    found = allot("work", room, work, files, False)
    seated, status, of_file = ({id_: new for new, id_ in changes} for changes in found[1:])
    work = [c._replace(seated=seated.get(c.id, c.seated), status=status.get(c.id, c.status)) for c in work]
    files = [[vote._replace(status=of_file.get(vote.id, vote.status)) for vote in votes] for votes in files]
    fullest = max((sum(vote.status == "counted" for vote in votes) for votes in files), default=0)
    assert found.free + sum(claim.seated for claim in work) + fullest == room
    files = [[vote for vote in votes if vote.status != "excluded"] for votes in files]
    assert allot("work", room, work, files, False) == (found.free, [], [], [])
