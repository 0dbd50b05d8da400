from crowds.prolific import terms
from tests.crowds.hits import do_hits, remote_hits
from tests.support.marketplace import MarketWorker
from tests.support.studies import text_study

PUBLISH = ("publish", "study", "--crowd", "mturk", "--yes")


def stopping_study(items):
    return text_study(items, stop_early=True, method="best", votes_per_item=5, reward=10)


def agree_twice_and_split_once(site):
    for labels in (["RQ", "IQ", "RQ"], ["RQ", "IQ", "IQ"]):
        worker = MarketWorker(site)
        for label in labels:
            do_hits(worker, label, most=1)


def assignments():
    return sorted(hit["MaxAssignments"] for hit in remote_hits())


def test_a_sync_adds_an_assignment_only_to_the_disputed_hit(site, turnout):
    study = stopping_study(3)
    published = turnout(*PUBLISH)
    assert (published["cost"], published["crowds"][0]["budget"]) == (60, 150)
    assert "at most $1.50" in published["notes"][-1]
    agree_twice_and_split_once(site)
    turnout("sync", "study")
    turnout("sync", "study")
    assert assignments() == [2, 2, 3]
    assert len(do_hits(MarketWorker(site))) == 1
    assert turnout("sync", "study")["votes"] == 7
    assert assignments() == [2, 2, 3] and study.publications.get().budget == 150


def test_a_lower_budget_holds_until_it_is_raised(site, turnout):
    stopping_study(3)
    turnout(*PUBLISH, "--budget", "0.60")
    agree_twice_and_split_once(site)
    turnout("sync", "study")
    assert assignments() == [2, 2, 2]
    assert turnout(*PUBLISH)["crowds"][0]["budget"] == 150
    assert assignments() == [2, 2, 3]


def test_a_rejection_unsettles_a_hit(site, turnout):
    stopping_study(1)
    turnout(*PUBLISH)
    [rejected], _ = (do_hits(MarketWorker(site), "RQ") for _ in range(2))
    turnout("sync", "study")
    assert assignments() == [2]
    turnout("review", "study", "--reject", rejected, "--reason", "The page was not read.")
    do_hits(MarketWorker(site), "IQ")
    turnout("sync", "study")
    assert assignments() == [4]


def test_prolific_is_quoted_places_for_the_withheld_seats(db):
    assert terms.further_places(stopping_study(20), pages=10) == 20 * 3 // 10 + 3
    assert terms.further_places(text_study(20, name="fixed"), pages=10) == 0
