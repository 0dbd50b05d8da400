"""Stopping, resuming and deleting HITs in any order buys what was quoted, and strands no seat."""

import pytest

from crowds.models import Entry, Publication
from tests.crowds.hits import do_hits, remote_hits
from tests.support.forms import Tab
from tests.support.marketplace import MarketWorker
from tests.support.studies import Visitor, statuses, text_study

PUBLISH = ("publish", "study", "--crowd", "mturk", "--yes")
CROWDS, PAGE = "/studies/study/crowds/", "/studies/study/crowds/mturk/publish/"


def taken_by_a_crowd(site):
    return sum(len(do_hits(MarketWorker(site))) for _ in range(3))


def test_resuming_offers_only_the_seats_that_the_link_has_left(site, turnout):
    study = text_study(2, votes_per_item=2)
    turnout(*PUBLISH), turnout("stop", "study")
    Visitor(study).finish()
    assert turnout(*PUBLISH)["cost"] == 30 == 15 * taken_by_a_crowd(site)
    turnout("sync", "study")
    assert statuses(study) == {"counted": 4} and turnout("doctor")["problems"] == []


def test_a_hit_that_replaces_another_is_not_for_those_who_did_the_first(site, turnout):
    study, early = text_study(1, votes_per_item=3), MarketWorker(site)
    turnout(*PUBLISH), do_hits(early), turnout("stop", "study")
    Visitor(study).finish()
    turnout(*PUBLISH)
    assert early.accept_next() is None and taken_by_a_crowd(site) == 1


def test_resuming_withdraws_a_delete_that_was_waiting(site, turnout):
    study = text_study(2, votes_per_item=2)
    turnout(*PUBLISH), do_hits(MarketWorker(site))
    turnout("stop", "study", "--delete"), turnout(*PUBLISH)
    turnout("review", "study", "--approve-all"), turnout("stop", "study", "--pause")
    assert len(remote_hits()) == 2
    turnout(*PUBLISH)
    assert taken_by_a_crowd(site) == 2 and turnout("sync", "study")["votes"] == 2 * study.item_count


def test_the_seats_of_deleted_hits_can_be_published_again(site, turnout):
    text_study(2, votes_per_item=1)
    turnout(*PUBLISH), turnout("stop", "study", "--delete")
    assert remote_hits() == [] and turnout(*PUBLISH)["published"] == 2 == taken_by_a_crowd(site)


def test_stop_and_resume_between_two_syncs_leave_the_hits_open(site, turnout, staff):
    text_study(2, votes_per_item=1)
    turnout(*PUBLISH)
    Tab(staff, CROWDS).press("Stop")
    Tab(staff, PAGE).press("Publish for $0.30")
    assert turnout("sync", "study")["crowds"][0]["state"] == "open" and taken_by_a_crowd(site) == 2


def test_an_old_tab_cannot_pause_what_was_stopped(site, turnout, staff):
    text_study(1)
    turnout(*PUBLISH)
    old = Tab(staff, CROWDS)
    turnout("stop", "study")
    assert "which is stopped" in old.press("Pause").text and Publication.objects.get().state == "stopped"


def test_publish_takes_the_options_as_they_are_typed(site, turnout, staff):
    text_study(1)
    Tab(staff, PAGE).press("Publish for", form="external", days=2, budget="9.00")
    publication = Publication.objects.get()
    assert (publication.options["form"], publication.options["days"], publication.budget) == (
        "external",
        2,
        900,
    )


@pytest.mark.parametrize(
    ("same_tab", "said"), [(True, "took effect the first time"), (False, "already been published")]
)
def test_publishing_twice_says_that_it_is_published(site, staff, same_tab, said):
    text_study(1)
    first, second = Tab(staff, PAGE), Tab(staff, PAGE)
    first.press("Publish for")
    again = (first if same_tab else second).press("Publish for").text
    assert said in again and "Nothing was published" not in again and Entry.objects.count() == 1


def test_the_overview_counts_the_hits_that_are_held(site, turnout, staff):
    text_study(2)
    turnout(*PUBLISH), MarketWorker(site).accept_next()
    assert "Nobody holds" not in staff.get("/studies/study/").text
    turnout("sync", "study")
    assert "workers held 1 of them" in staff.get("/studies/study/").text
