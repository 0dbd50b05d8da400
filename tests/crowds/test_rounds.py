"""A new round stops the paid crowds, and buys nothing until it is published."""

import pytest
from django.core.management import CommandError

from annotation.models import Study
from annotation.studies.design import changed, design_of
from annotation.studies.editing import add_items, add_votes
from annotation.studies.instructions import edit_instructions
from crowds.models import Entry
from crowds.publishing import propose, publish
from errors import UserError
from operations.rounds import next_round
from tests.crowds.hits import answers, do_hits, remote_hits
from tests.crowds.participants import arrive, take_part
from tests.support.marketplace import MarketWorker
from tests.support.studies import text_study

MTURK, PROLIFIC = (("publish", "study", "--yes", "--crowd", crowd) for crowd in ("mturk", "prolific"))
POLITE = [{"key": "label", "type": "choice", "prompt": "Polite?", "options": ["Yes", "No"]}]


def test_late_work_on_a_hit_keeps_its_round_and_its_instructions(site, http, turnout):
    study, worker = text_study(6, design_items=2, votes_per_item=2, instructions="First."), MarketWorker(site)
    turnout(*MTURK, "--form", "external", "--budget", "9.00")
    task, first_hit = worker.accept_next(), remote_hits()[0]["Question"]
    edit_instructions(study, "Second.")
    next_round(study, changed(design_of(study), questions=POLITE, instructions="Third.", overlap=50))
    turnout("sync", "study")
    assert MarketWorker(site).accept_next() is None and len(remote_hits()) == 2
    shown = http.get("/" + first_hit.split("<ExternalURL>")[1].split("<")[0].split("/", 3)[3]).text
    assert "First." in shown and "Polite?" not in shown
    worker.submit(task.assignment_id, answers(task.html, "RQ"))

    published = turnout(*MTURK)
    assert (published["places"], published["published"]) == (3, 2) and published["crowds"][0]["budget"] < 900
    assert len(do_hits(worker, "Yes")) == 2
    turnout("sync", "study"), turnout("review", "study", "--approve-all"), turnout("sync", "study")
    cast = study.all_votes.values_list("round", "instructions_version", "answers__label")
    assert sorted(cast) == [(1, 1, "RQ"), (2, 3, "Yes"), (2, 3, "Yes")]
    assert Entry.objects.filter(action="approve", state="done").count() == 3
    assert turnout("doctor")["problems"] == []


def test_a_quote_does_not_outlive_its_round(site):
    study = text_study(4, design_items=2)
    publication, quote = propose(study, "mturk")
    next_round(study)
    with pytest.raises(UserError, match="since that quote"):
        publish(publication, quote)
    assert not Entry.objects.exists()


def test_a_later_round_goes_to_prolific_unless_it_asks_more_for_the_same_pay(prolific, http, turnout):
    study = text_study(90, design_items=2, votes_per_item=1)
    turnout(*PROLIFIC), take_part(prolific, http)
    next_round(study, changed(design_of(study), items=80, items_per_page=40))
    turnout("sync", "study")
    with pytest.raises(CommandError, match="asks more of each participant"):
        turnout(*PROLIFIC)
    turnout("rounds", "study", "--undo", 2), turnout("next_round", "study")
    assert prolific.study["total_available_places"] == 1 and prolific.send_in() is None
    assert turnout(*PROLIFIC)["places"] == 1
    take_part(prolific, http)
    assert Study.objects.get().votes.count() == 2


def test_a_participant_is_not_carried_into_a_round_that_they_are_not_paid_for(prolific, http, turnout):
    study = text_study(9, design_items=4, votes_per_item=1)
    turnout(*PROLIFIC)
    _, participant = arrive(prolific, http)
    participant.vote()
    next_round(study)
    assert prolific.study["completion_codes"][0]["code"] in participant.finish().reply.text
    assert list(study.all_votes.values_list("round", "status")) == [(1, "counted")] * 2


def test_places_that_a_closed_round_leaves_unfilled_are_not_the_next_ones_to_spend(site, turnout):
    study, worker = text_study(9, design_items=1, votes_per_item=3, reward=10), MarketWorker(site)
    turnout(*MTURK)
    task = worker.accept_next()
    next_round(study), turnout(*MTURK)
    worker.submit(task.assignment_id, answers(task.html, "RQ"))
    turnout("sync", "study"), add_items(study, 1), add_votes(study, 1)
    [crowd] = turnout("sync", "study")["crowds"]
    assert (crowd["budget"], crowd["cost"], crowd["open_places"]) == (40, 40, 3)


def test_the_quote_for_a_smaller_round_on_prolific_says_how_little_the_reward_buys(prolific, turnout):
    study = text_study(9, design_items=4, votes_per_item=1)
    turnout(*PROLIFIC)
    study = next_round(study, changed(design_of(study), items=1))
    turnout("sync", "study")
    _, quote = propose(study, "prolific")
    assert quote.summary.endswith("for 1 page each") and "was set for 4 pages" in " ".join(quote.notes)
