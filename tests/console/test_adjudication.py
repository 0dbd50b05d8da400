"""The queue, through its pages."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.adjudication.discussion import add_comment
from annotation.adjudication.rulings import adjudicate
from annotation.models import Remark, Study
from annotation.studies.design import changed, design_of
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from errors import UserError
from tests.support.every_type import ANSWERS, answer, every_type_study
from tests.support.forms import Tab
from tests.support.items import cast
from tests.support.media import media_study, no_files_left  # noqa: F401
from tests.support.spans import span, span_study
from tests.support.studies import Visitor, apple, berry, expert, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db
OTHERS = {"topic": "Food", "fluency": "1", "faults": [], "share": 7, "better": "A", "why": "Dull."}
OTHERS["order"] = ANSWERS["order"][::-1]


def tied_study(items=3, **design):
    study = text_study(items, votes_per_item=2, **design)
    Visitor(study).finish("IQ"), Visitor(study).finish("RQ")
    return study


def opened(client, study, key="label", number=0):
    item = study.dataset.items.order_by("id")[number]
    return Tab(client, f"/studies/{study.name}/adjudicate/{item.id}/?question={key}")


def follow(tab, words):
    address = re.search(rf'href="([^"]*)"[^>]*>{words}', tab.text)[1]
    return Tab(tab.client, address.replace("&amp;", "&"))


def ruled(study):
    return {(ruling.item.key, ruling.question): ruling.answer for ruling in study.all_rulings.all()}


def test_the_queue_reaches_every_tie_and_a_skipped_one_comes_back(staff):
    study = tied_study(25)
    tab = follow(follow(Tab(staff, "/studies/study/adjudicate/"), "Start with the ties"), "Skip")
    for left in range(25, 1, -1):
        assert f"<b>{left} left</b>" in tab.text
        tab = tab.press("Rule", q1="RQ")
    assert "1 tie to settle" in tab.text and "1 of its items has no ruling" in tab.text
    tab = follow(tab, "Start with the ties").press("Take Information")
    assert "Nothing is left" in tab.text and "/release/" in tab.text
    assert sorted(ruled(study).values()) == ["IQ"] + ["RQ"] * 24
    now = Study.objects.get()
    assert now.ruling_changes == 25 and now.events.filter(what__startswith="Ruled on").count() == 25
    assert "25 rulings" in Tab(staff, "/studies/study/adjudicate/rulings/").text


def test_ties_come_first_and_can_be_taken_alone(staff):
    study = text_study(2)
    for choices in ("RQ RQ", "RQ IQ", "IQ"):
        visitor = Visitor(study)
        for choice in choices.split():
            visitor.vote(choice)
    overview = Tab(staff, "/studies/study/adjudicate/")
    assert ">Tie<" in follow(overview, "Start with the ties").text
    assert "No tie is left" in follow(overview, "Ties only").press("Rule", q1="IQ").text


def test_an_undo_restores_the_ruling_that_was_replaced(staff):
    study = tied_study(1)
    before = Study.objects.get()
    opened(staff, study).press("Rule", q1="IQ", reason="It asks")
    opened(staff, study).press("Save the reason", reason="It <asks>")
    tab = opened(staff, study).press("No final answer").press("Undo")
    assert ruled(study) == {("t0", "label"): "IQ"} and "It &lt;asks&gt;" in tab.text
    assert tab.press("Undo").press("Undo").find("Undo") is None and not ruled(study)
    assert "more than once" in tab.press("Undo").text
    now = Study.objects.get()
    assert now.revision - before.revision == now.ruling_changes == 6


def test_two_adjudicators_do_not_overwrite_each_other(staff, researcher):
    study = tied_study(1)
    late = opened(researcher("bea", study="collaborator"), study)
    opened(staff, study).press("Rule", q1="IQ")
    refused = late.press("Rule", q1="RQ", reason="Surely")
    assert refused.reply.status_code == 409 and ruled(study) == {("t0", "label"): "IQ"}
    refused.press("Rule")
    assert (study.rulings.get().answer, study.rulings.get().reason) == ("RQ", "Surely")


@pytest.mark.parametrize("key", ANSWERS)
def test_every_type_can_be_taken_and_mended(staff, key):
    study = every_type_study(1)
    answer(Visitor(study)), answer(Visitor(study), OTHERS)
    tab = opened(staff, study, key)
    assert "Hidden" not in tab.text and tab.press("Rule").reply.status_code == 422
    _, second = re.findall(r'name="take" value="(\w+)"', tab.text)
    tab.press("Take")
    assert ruled(study) == {("t0", key): ANSWERS[key]}
    Tab(staff, f"{tab.path}&mend={second}").press("Rule")
    assert ruled(study) == {("t0", key): OTHERS[key]}
    assert not study.events.filter(what__contains=OTHERS["why"]).exists()


def test_only_an_answer_to_the_question_is_stored(staff):
    study = every_type_study(1)
    answer(Visitor(study))
    for key, typed in (("topic", "Cats"), ("share", "101"), ("better", "A")):
        assert opened(staff, study, key).press("Rule", q1=typed).reply.status_code == 422
    assert opened(staff, study, "topic").press("Rule", take="gone").reply.status_code == 409
    assert opened(staff, study, "topic").press("Take", reason="x" * 2001).reply.status_code == 422
    with pytest.raises(UserError, match="no answer"):
        adjudicate(study, "t0", ["ours"], "ada", question_key="order")
    assert not ruled(study)


def test_a_pair_is_ruled_by_its_text_whatever_its_place(staff):
    study = pair_study(4)
    Visitor(study).finish(apple), Visitor(study).finish(berry)
    for number in range(4):
        tab = opened(staff, study, number=number)
        tab.press("Rule", q1=re.search(r'value="(\d)"[^>]*><span[^>]*>Apple', tab.text)[1])
    assert [ruled(study)[f"p{n}", "label"] for n in range(4)] == list("ABAB")


def test_a_span_is_stored_by_the_unmasked_text(staff):
    text = "@somebody_else met Ada"
    study = span_study([text], design={"mask_handles": True})
    visitor = Visitor(study)
    visitor.send({"assignment": visitor.assignment, "q1": '[[0, 5, "Person"]]'})
    tab = opened(staff, study, "marks")
    assert "somebody" not in tab.text and "Take A Person: @user" in tab.text
    tab.press("Rule", q1='[[10, 13, "Person"]]')
    assert study.rulings.get().answer == [span("Ada", "Person", text)]


def test_a_ruling_on_a_condition_opens_or_closes_its_follow_up(staff):
    study = every_type_study(1)
    answer(Visitor(study), ANSWERS | {"fluency": "2"})
    tab = opened(staff, study, "fluency").press("Rule", q1="0")
    assert "leads to faults" in tab.text and "Not asked" in tab.text
    opened(staff, study, "fluency").press("Rule", q1="2")
    assert "change that first" in tab.press("Rule", q1_none="none").text
    assert ruled(study) == {("t0", "fluency"): "2"}


def test_a_follow_up_is_queued_only_where_the_final_answer_to_its_condition_leads_to_it(staff):
    split = [{"fluency": "0", "faults": faults} for faults in (["Untrue"], [])]
    study = cast(every_type_study(1), [*split, *[{"fluency": "2"}] * 3])
    assert "No tie is left" in Tab(staff, "/studies/study/adjudicate/").text
    tab = opened(staff, study, "faults")
    assert "<b>0 left</b>" in tab.text and "does not lead" in tab.text and not tab.find("Take")
    opened(staff, study, "fluency").press("Rule", q1="0")
    assert "1 tie to settle" in Tab(staff, "/studies/study/adjudicate/").text
    assert "Untrue</bdi> <b>1 of 2</b>" in opened(staff, study, "faults").text


def test_a_ruling_goes_to_the_round_whose_votes_it_settles(staff):
    study = tied_study(1)
    old_tab = opened(staff, study)
    study = next_round(study, among=asked_items(study))
    opened(staff, study).press("Rule", q1="IQ")
    assert study.all_rulings.get().round == 1
    assert "<b>0 left</b>" in opened(staff, study).text
    Visitor(study).finish("RQ"), Visitor(study).finish("IQ")
    assert not opened(staff, study).find("Undo") and "<b>1 left</b>" in opened(staff, study).text
    assert old_tab.press("Rule", q1="RQ").reply.status_code == 409
    opened(staff, study).press("Take")
    assert dict(study.all_rulings.values_list("round", "answer")) == {1: "IQ", 2: "RQ"}


def test_a_page_from_before_the_options_changed_rules_on_nothing(staff):
    def choice(*options):
        return {"key": "label", "type": "choice", "prompt": "Which?", "options": list(options)}

    study = study_of([{"text": "Hello"}], choice("x", "y"), show=["text"])
    Visitor(study).finish("x")
    tab = opened(staff, study)
    next_round(study, changed(design_of(study), questions=[choice("x", "z")]), asked_items(study))
    assert "has no votes" in tab.press("Rule", q1="x").text and not ruled(study)


def test_the_page_shows_experts_flags_and_the_discussion_and_reads_one_items_votes(staff):
    study = tied_study(1)
    expert(study, "ada").vote("IQ")
    item = study.dataset.items.get()
    Remark.objects.create(worker=study.workers.first(), item=item, flag="broken", text="Cut <off>")
    add_comment(study, item, "I read it twice", by="bea")
    opened(staff, study)
    with CaptureQueriesContext(connection) as queries:
        text = opened(staff, study).text
    assert all(words in text for words in ("Expert: ada", "Broken", "Cut &lt;off&gt;", "I read it twice"))
    reads = [query["sql"] for query in queries if '"annotation_vote"."answers"' in query["sql"]]
    assert len(reads) == 1 and f'"item_id" = {item.id}' in reads[0]


def test_compared_images_are_shown_and_can_be_practice_but_no_example(staff, tmp_path):
    study = media_study(tmp_path, count=1)
    Visitor(study).vote("1")
    opened(staff, study, "").press("Take Image")
    tab = opened(staff, study, "")
    files = re.findall(r'<img[^>]* src="(/datasets/[^"]*)"', tab.text)
    assert [staff.get(address).status_code for address in files] == [200, 200]
    assert "cannot hold an image" in tab.press("Add it to the instructions").text
    assert not tab.press("Make it a practice item").press("Take it back").find("Take it back")
