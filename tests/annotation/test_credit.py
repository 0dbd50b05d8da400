"""Who gets the completion code, and what skipping shows."""

import pytest

from tests.support.forms import Tab
from tests.support.studies import InProcess, Visitor, text_study

pytestmark = pytest.mark.django_db


def from_a_panel(pages=10, **design):
    study = text_study(pages, id_parameter="id", completion_url="https://panel.example/done", **design)
    visitor = Visitor(path=InProcess().get(study.path + "?id=7").url)
    visitor.send({"start": "1"})
    return study, visitor


def is_credited(visitor):
    return visitor.send({"leave": "1"}).status_code == 303


@pytest.mark.parametrize(("done", "credited"), [(1, False), (7, False), (8, True), (10, True)])
def test_skipping_most_pages_earns_no_credit_until_they_are_done(done, credited):
    _, visitor = from_a_panel()
    for number in range(10):
        visitor.vote() if number < done else visitor.skip()
    assert is_credited(visitor) == credited
    visitor.send({"revisit": "1"})
    assert is_credited(visitor.finish())


def test_waiting_for_others_to_do_the_skipped_pages_earns_none_either():
    study, visitor = from_a_panel(votes_per_item=1)
    visitor.vote()
    while visitor.assignment:
        visitor.skip()
    other = Visitor(path=InProcess().get(study.path + "?id=8").url)
    other.send({"start": "1"})
    assert is_credited(other.finish())
    visitor.send({"revisit": "1"})
    assert not is_credited(visitor)


@pytest.mark.parametrize(("button", "credited"), [("Pause", False), ("Close", True)])
def test_a_pause_only_holds_a_worker_up_and_a_close_credits_them(staff, button, credited):
    _, visitor = from_a_panel()
    Tab(staff, "/studies/study/").press(button)
    assert visitor.vote().assignment is None and is_credited(visitor) == credited
    Tab(staff, "/studies/study/").press("Resume")
    assert bool(visitor.reload().assignment) != credited


def test_skipping_checks_is_flagged_even_after_asking_for_them_again(turnout):
    visitor = Visitor(text_study(6, attention=2, check_every=2))
    while visitor.assignment:
        visitor.skip() if "To show that you are reading" in visitor.reply.text else visitor.vote()
    visitor.send({"revisit": "1"})
    assert turnout("review", "study")["workers"][0]["flags"] == [
        "Skipped 2 pages of gold items or attention checks."
    ]


@pytest.mark.parametrize(("done", "credited"), [(1, False), (4, True)])
def test_work_that_others_merely_hold_has_not_run_out(done, credited):
    study, visitor = from_a_panel(5, votes_per_item=1)
    others = [Visitor(path=InProcess().get(f"{study.path}?id=o{n}").url) for n in range(5 - done)]
    for other in others:
        other.send({"start": "1"})
    for _ in range(done):
        visitor.vote()
    assert ("Check again" in visitor.reply.text, is_credited(visitor)) == (not credited, credited)
    for other in others:
        other.vote()
    assert is_credited(visitor)
