"""The table of a study's items, and an item's page."""

import csv
import io
import re
from html import unescape

import pytest
from django.http import QueryDict
from django.utils.html import strip_tags

from annotation.adjudication.discussion import MAX_LENGTH, add_comment
from annotation.adjudication.rulings import adjudicate
from annotation.models import Comment, Edit, Item, Remark, Study
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from annotation.studies.sharing import Role
from reports.items.filtering import chosen_ids
from reports.render.items import item_texts
from tests.support.browser import PHONE, assert_accessible
from tests.support.every_type import ANSWERS, every_type_study
from tests.support.forms import Tab
from tests.support.items import cast, keys_of
from tests.support.media import media_study
from tests.support.spans import TEXT, span_study
from tests.support.studies import Visitor, expert, study_of, text_study

pytestmark = pytest.mark.django_db
TABLE = "/studies/study/items/"
TOPIC = {
    "key": "topic",
    "type": "choice",
    "prompt": "About?",
    "options": ["Food", "Sport"],
    "reference": "gold",
}


def listed(client, filters=""):
    reply = client.get(f"{TABLE}?{filters}", follow=True)
    assert reply.status_code == 200, words(reply)
    return " ".join(re.findall(r">Item (\w+)</a>", reply.text))


def words(reply):
    return " ".join(unescape(strip_tags(reply.text)).split())


def page_of(key):
    return f"{TABLE}{Item.objects.get(key=key).id}/"


@pytest.fixture
def study(turnout, tmp_path):
    """t0 is agreed, t1 tied, t2 disputed and ruled against its votes, and t3 has no votes."""
    cells = [
        ("Émile eats", "10", "Food"),
        ("A <b>goal</b>", "9", "Sport"),
        ("Pies", "x", "Food"),
        ("Rain", "", ""),
    ]
    rows = [{k: v for k, v in zip(("text", "score", "gold"), row, strict=True) if v} for row in cells]
    why = {"key": "why", "type": "text", "prompt": "Why?"}
    study = study_of(rows, TOPIC, why, show=["text"], items_per_page=1)
    food, sport = {"topic": "Food", "why": "Tasty"}, {"topic": "Sport", "why": "A ball"}
    cast(study, [food, food | {"why": "Lunch"}], [food, sport], [sport, food, food], [])
    adjudicate(study, "t2", "Sport", "judge", question_key="topic", reason="A pie-eating contest")
    (tmp_path / "gpt.csv").write_text("id,label\nt0,Sport\nt1,Food\nt2,Sport\n")
    turnout("import_predictions", "study", tmp_path / "gpt.csv", "--question", "topic")
    items, ben = {item.key: item for item in study.dataset.items.all()}, study.workers.get(outside_id="Ben")
    Remark.objects.create(worker=ben, item=items["t0"], flag="broken")
    Remark.objects.create(worker=ben, item=items["t1"], text="Either, really")
    add_comment(study, items["t2"], "See the rules", by="judge")
    return Study.objects.get()


def test_filters_combine_and_rows_are_sorted(staff, study):
    expected = {
        "": "t0 t1 t2 t3",
        "q=ÉMILE": "t0",
        "q=t3": "t3",
        "q=lunch": "t0",
        "q=%25": "",
        "only=disputed": "t1 t2",
        "only=disputed&question=why": "t0 t1 t2",
        "only=tie": "t1",
        "only=ruled": "t2",
        "only=unanswered": "t3",
        "only=flagged": "t0",
        "only=commented": "t1 t2",
        "only=commented&only=tie": "t1",
        "only=commented&worker=Ben": "t1",
        "only=model_differs": "t0",
        "only=known_differs": "t2",
        "final.topic=sport": "t2",
        "final.why=ball": "t1 t2",
        "vote.topic=Food&vote.topic=Sport": "t1 t2",
        "vote.topic=Sport&worker=Ana": "t2",
        "vote.why=(": "",
        "worker=Cyd": "t2",
        "model.topic=Sport": "t0 t2",
        "known.topic=Sport": "t1",
        "field.score=>=9.5": "t0",
        "field.score=1": "",
        "field.text=ai": "t3",
        "field.text==pies": "t2",
        "by=field.text&is=goal&q=&sort=": "t1",
        "sort=field.score": "t1 t0 t2 t3",
        "sort=-field.score": "t2 t0 t1 t3",
        "sort=-disagreement": "t1 t2 t0 t3",
        "sort=-final.topic": "t2 t0 t1 t3",
        "sort=-vote.topic&worker=Ben": "t1 t0 t2",
        "sort=final.why": "t1 t2 t0 t3",
        "sort=model.topic": "t1 t0 t2 t3",
        "sort=-comments": "t1 t2 t0 t3",
        "sort=-skips": "t0 t1 t2 t3",
        "sort=votes&page=99": "t3 t0 t1 t2",
        "sort=-id": "t3 t2 t1 t0",
    }
    assert {filters: listed(staff, filters) for filters in expected} == expected
    assert "<b>goal" not in staff.get(TABLE).text


def test_a_filter_that_is_not_understood_is_refused_and_chooses_nothing(staff, study):
    wrong = [
        "only=all",
        "onyl=tie",
        "worker=Ana&worker=Ben",
        "fnal.topic=Food",
        "final.topic=Art",
        "final.x=1",
        "field.x=1",
        "worker=Zed",
        "round=2",
    ]
    for filters in [
        *wrong,
        "round=x",
        "round=99999999999",
        "sort=x",
        "sort=-",
        "question=x",
        f"q={'x' * 501}",
    ]:
        assert staff.get(f"{TABLE}?{filters}").status_code == 400
        assert staff.get(f"{TABLE}export.csv?{filters}").status_code == 302


def test_a_viewer_learns_no_name_and_no_withheld_answer(researcher, study):
    viewer = researcher("vi", study="viewer")
    pages = [viewer.get(path).text for path in (TABLE, page_of("t1"), page_of("t2"), f"{TABLE}export.csv")]
    assert not re.search(r"Ana|Ben|judge|Known label|gold", "".join(map(strip_tags, pages)))
    for filters in ("worker=Ana", "field.gold=Food", "sort=field.gold"):
        assert viewer.get(f"{TABLE}?{filters}").status_code == 400
    assert [listed(viewer, each) for each in ("q=sport", "known.topic=Sport", "only=known_differs")] == [
        ""
    ] * 3
    assert listed(viewer, "sort=-known.topic") == listed(viewer)
    assert listed(researcher("co", study="collaborator"), "q=sport") == "t1"
    assert viewer.post(f"{page_of('t1')}discussion/", {"text": "Hello"}).status_code == 403


def test_the_filtered_rows_are_exported_and_sent_to_a_new_round(staff, study):
    file = staff.get(f"{TABLE}export.csv?only=disputed").content.decode("utf-8-sig")
    assert [(row["item"], row["topic"]) for row in csv.DictReader(io.StringIO(file))] == [
        ("t1", ""),
        ("t2", "Sport"),
    ]
    [link] = re.findall(
        r'href="([^"]*)">Send to a new round', staff.get(f"{TABLE}?only=disputed&page=1").text
    )
    assert unescape(link) == "/studies/study/rounds/next/?draw=chosen&only=disputed"
    assert "2 items" in words(staff.get(unescape(link)))
    assert staff.get(f"{TABLE}export.xlsx?round=1").content.startswith(b"PK")
    assert keys_of(chosen_ids(study, QueryDict("only=disputed"), Role.OWNER)) == ["t1", "t2"]


def test_the_table_shows_what_the_final_labels_rest_on_or_one_round(staff, study):
    again = next_round(study, among=[Item.objects.get(key="t1").id])
    cast(again, [{"topic": "Sport", "why": "Goal"}] * 2)
    assert [listed(staff, each) for each in ("only=tie", "only=tie&round=1", "round=2")] == ["", "t1", "t1"]
    assert listed(staff, "final.topic=Sport&sort=-round") == "t1 t2"
    assert b"t1,,tie" in staff.get(f"{TABLE}export.csv?round=1").content
    assert re.search(
        r"Final label Sport .* Round 2 2× Sport Ana, Ben Round 1 1× Food Ana 1× Sport Ben",
        words(staff.get(page_of("t1"))),
    )
    again.rounds.filter(number=1).update(in_final_labels=False)
    assert listed(staff) == "t1" and "do not rest on round 1" in staff.get(TABLE).text
    assert "A pie-eating contest" in staff.get(page_of("t2")).text
    again.rounds.update(in_final_labels=False)
    assert listed(staff) == "t1" and b"t1,Sport" in staff.get(f"{TABLE}export.csv").content


def test_an_items_page_says_who_said_what_and_leads_through_the_filter(staff, study):
    ana = study.workers.get(outside_id="Ana")
    item = Item.objects.get(key="t2")
    Edit.objects.create(worker=ana, item=item, answers={"topic": "Food", "why": "A ball"}, traces={})
    reply = staff.get(f"{page_of('t2')}?only=disputed")
    for said in (
        "Final label Sport Adjudicated",
        "Known label: Food ≠",
        "gpt (model): Sport",
        "A pie-eating contest",
        "2× Food Ben, Cyd 1× Sport Ana",
        "version 1 of the instructions Changed topic from: Food",
        "2 of 2 Previous Item t2",
    ):
        assert said in words(reply)
    assert f'href="{page_of("t1")}?only=disputed"' in reply.text
    assert "Ben Flagged as broken" in words(staff.get(page_of("t0")))
    other = text_study(name="other").dataset.items.first()
    assert [staff.get(f"{TABLE}{number}/").status_code for number in (other.id, 10**30)] == [404, 404]


def test_a_skip_shows_on_each_item_of_its_page(staff):
    study = text_study(3)
    Visitor(study).skip()
    [key] = keys_of(study.assignments.get(was_skipped=True).page.item_ids)
    assert listed(staff, "only=skipped") == listed(staff, f"worker={study.workers.get().pseudonym}") == key
    assert "1 skip" in staff.get(TABLE).text and "skipped its page" in staff.get(page_of(key)).text


def test_a_researcher_comments_once_and_deletes_only_their_own(staff, study):
    tab, address = Tab(staff, page_of("t2")), f"{page_of('t2')}discussion/"
    for each in (tab, tab, Tab(staff, page_of("t2"))):
        each.press("Comment", text="<i>Agreed</i>")
    theirs, mine = Comment.objects.order_by("id")
    assert "<i>Agreed" not in staff.get(page_of("t2")).text and mine.text == "<i>Agreed</i>"
    assert "y" * (MAX_LENGTH + 1) in staff.post(address, {"text": "y" * (MAX_LENGTH + 1)}).text
    for number in (theirs.id, mine.id, mine.id, "x"):
        assert staff.post(address, {"delete": number}).status_code == 302
    assert list(Comment.objects.all()) == [theirs] and Study.objects.get().revision == study.revision


def test_an_expert_with_a_page_to_finish_sees_others_answers_only_by_asking(staff):
    study = text_study(2)
    Visitor(study).finish("RQ")
    voting = expert(study, "researcher").vote("IQ")
    paths = TABLE, page_of("t0"), "/studies/study/adjudicate/rulings/"
    assert all("voting as an expert" in staff.get(path).text for path in paths)
    assert listed(staff, "answers=show") == listed(staff) == "t0 t1"
    voting.finish("RQ")
    assert len(listed(staff, "only=expert_differs").split()) == 1


def test_every_type_is_shown_filtered_and_sorted(staff):
    other = ANSWERS | {
        "share": 45,
        "faults": [],
        "order": ANSWERS["order"][::-1],
        "better": "tie",
        "fluency": "1",
    }
    study = cast(every_type_study(2), [ANSWERS, ANSWERS], [other, other | {"share": 50}])
    filters = ["faults=Untrue", "share=<41", "order=title_3", "better=theirs", "fluency=0", "fluency=<1"]
    assert {listed(staff, f"{rater}.{each}") for each in filters for rater in ("final", "vote")} == {"t0"}
    for key in study.task.by_key:
        assert listed(staff, f"question={key}&sort=vote.{key}") and listed(staff, f"sort=-final.{key}")
    assert "Final label 47.5" in words(staff.get(page_of("t1")))


def test_spans_are_marked_in_the_text(staff):
    study = span_study(design={"show": []})
    label = next(iter(study.task.only.labels()))
    cast(study, [{study.task.only.key: [{"start": 0, "end": 3, "label": label}]}])
    assert TEXT[:20] in staff.get(TABLE).text and listed(staff, f"vote.{study.task.only.key}={label}") == "t0"
    assert f"<mark>{TEXT[:3]}<small>" in staff.get(page_of("t0")).text


def test_an_item_without_text_shows_its_id_and_an_image_itself(staff, bring, tmp_path):
    bring("study", "item,worker,label\nx7,a,yes\nx7,b,no\n")
    assert listed(staff) == "x7"
    study = Study.objects.get()
    assert item_texts(study, Item.objects.get(), study.task.questions)[0]["text"] == "Item x7"
    item_id = min(asked_items(media_study(tmp_path, name="pictures")))
    assert staff.get("/studies/pictures/items/").text.count('<img src="/datasets/') == 6
    assert staff.get(f"/studies/pictures/items/{item_id}/").text.count('<img src="/datasets/') == 2


def test_on_a_phone_a_researcher_filters_opens_an_item_and_comments(console, study):
    page = console(viewport=PHONE)
    page.goto(TABLE)
    page.get_by_role("link", name="Disputed").click()
    page.get_by_text("Filter by an answer").click()
    assert_accessible(page)
    page.get_by_label("Is, or contains").fill("Sport")
    page.get_by_role("button", name="Add the filter").click()
    page.wait_for_url("**/?only=disputed&final.topic=Sport")
    page.get_by_role("link", name="Item t2").click()
    page.get_by_label("Your comment").fill("Agreed")
    page.get_by_role("button", name="Comment").click()
    page.get_by_role("button", name="Delete").wait_for()
    assert_accessible(page)
