import csv
import re

import pytest
from django.core.management import CommandError

from annotation.models import Item
from annotation.work.answering import graded
from annotation.work.checks import read_checks
from annotation.work.invitations import invite, revoke
from annotation.work.workers import work_path
from tests.support.every_type import ANSWERS, QUESTIONS, answer, every_type_study, rows
from tests.support.studies import InProcess, Visitor, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db

PRACTICE = {"role": "practice", "text": "Who knew?", "label": "rhetorical", "explanation": "It is sarcasm."}
QUIZ = [{"role": "quiz", "text": f"Quiz {n}?", "label": "IQ"} for n in range(2)]


def table(turnout, tmp_path, name, *more):
    turnout("export", "study", "--table", name, "--out", tmp_path / "out.csv", *more)
    return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))


def test_no_page_comes_before_consent_and_consent_is_exported(turnout, tmp_path):
    study = text_study(1, consent="We keep your **answers**.")
    visitor = Visitor(study)
    assert "<strong>answers</strong>" in visitor.send({"start": "1"}).text and visitor.assignment is None
    visitor.send({"consent": "yes"}), visitor.send({"consent": "yes"})
    assert "Start" in visitor.reply.text
    visitor.send({"start": "1"})
    visitor.vote()
    [row] = table(turnout, tmp_path, "workers")
    assert row["consented_at"].startswith("20") and row["votes"] == "1"


def test_practice_gives_feedback_and_earns_nothing(turnout):
    visitor = Visitor(text_study(1, checks=[PRACTICE], reward=5))
    assert "It is sarcasm" not in visitor.reply.text and "It is sarcasm" in visitor.vote("IQ").reply.text
    assert turnout("review", "study")["workers"][0]["earned"] == 0
    visitor.reload().vote()
    assert (
        turnout("review", "study")["workers"][0]["earned"] == 5 and turnout("report", "study")["votes"] == 1
    )


@pytest.mark.parametrize(
    ("answers", "passes"), [("IQ IQ", True), ("IQ RQ IQ IQ", True), ("RQ RQ IQ RQ", False)]
)
def test_the_quiz_allows_two_tries(answers, passes):
    visitor = Visitor(text_study(1, checks=QUIZ))
    for label in answers.split():
        assert "Quiz" in visitor.reply.text and "Skip" not in visitor.reply.text
        form = visitor.form(label)
        assert [visitor.send(form).status_code for _ in range(2)] == [200, 200]
    assert ("Question 0?" in visitor.reply.text) == passes != ("Too few of your quiz" in visitor.reply.text)


def test_gold_looks_like_any_page_and_stays_out_of_the_figures(turnout):
    study = text_study(24, gold=4, check_every=5, votes_per_item=2)
    shapes = set()
    for _ in range(2):
        visitor = Visitor(study)
        # The first page alone has no way back.
        while visitor.vote().assignment:
            shapes.add(re.sub(r"\d+", "", visitor.reply.text))
    assert len(shapes) == 1
    assert [
        (row["gold_right"], row["gold_seen"], row["pages"]) for row in turnout("review", "study")["workers"]
    ] == [(4, 4, 24)] * 2
    report = turnout("report", "study")
    assert (report["items"], report["votes"]) == (20, 40)
    assert len(set(study.votes.values_list("item__fields__text", flat=True))) == 24


def test_a_hosts_choice_is_refused_as_gold_and_a_bad_check_is_named(turnout, tmp_path):
    pair_study()
    create = ("create_study", "new", "--dataset", "pairs", "--preset", "ama")
    with pytest.raises(CommandError, match="cannot serve as gold"):
        turnout(*create, "--gold", 1)
    (tmp_path / "checks.csv").write_text("Role;ID;Label\nGold;p0;apple-0\nquiz;p1;C\n")
    with pytest.raises(CommandError, match="Check 2 has the label 'C'"):
        turnout(*create, "--checks", tmp_path / "checks.csv")


def test_a_worker_gets_no_more_than_the_cap():
    study = text_study(5, max_pages=2)
    assert "You did 2 pages" in Visitor(study).finish().reply.text


def test_an_exclusion_reopens_the_seats_and_can_be_undone(turnout):
    study = text_study(2, votes_per_item=1)
    Visitor(study).finish()
    name = study.workers.get().pseudonym
    turnout("review", "study", "--exclude", name)
    assert turnout("report", "study")["votes"] == 0
    Visitor(study).vote().skip()
    turnout("review", "study", "--include", name)
    report = turnout("report", "study")
    assert (report["votes"], report["late_votes"]) == (2, 1)


def test_an_invitation_resumes_anywhere_until_it_is_revoked(turnout, tmp_path):
    study = text_study(public_link=False)
    assert InProcess().get(study.path).status_code == 403
    path = work_path(invite(study, ["Ada"])[0])
    visitor = Visitor(path=path)
    visitor.send({"start": "1"})
    assert visitor.vote().assignment == Visitor(path=path).assignment
    revoke(study, study.workers.all())
    assert visitor.reload().reply.status_code == 403
    assert "1 of 3 pages" in Visitor(path=work_path(invite(study, ["Ada"])[0])).reply.text
    assert table(turnout, tmp_path, "votes")[0]["worker"].startswith("w-")
    assert table(turnout, tmp_path, "votes", "--real-ids")[0]["worker"] == "Ada"


def test_a_panel_passes_an_id_and_gets_its_worker_back_only_after_the_work():
    study = text_study(
        1, id_parameter="code", completion_url="https://panel.example/credit?token=t0p&code={id}"
    )
    assert [InProcess().get(study.path + query).status_code for query in ("", "?code=%SURVEY_CODE%")] == [
        403,
        403,
    ]
    visitor = Visitor(path=InProcess().get(study.path + "?code=007").url)
    assert visitor.send({"leave": "1"}).status_code == 200
    visitor.send({"start": "1"})
    assert "t0p" not in visitor.vote().reply.text
    assert visitor.send({"leave": "1"}).url == "https://panel.example/credit?token=t0p&code=007"


def test_workers_from_one_browser_and_address_are_pointed_out(turnout):
    study = text_study(1)
    Visitor(study).vote()
    assert turnout("review", "study")["workers"][0]["flags"] == []
    Visitor(study).vote()
    assert all("perhaps one person" in row["flags"][0] for row in turnout("review", "study")["workers"])


def test_practice_and_the_quiz_grade_every_type(db):
    known = {key: ANSWERS[key] for key in ("topic", "fluency", "faults", "share", "better", "order")}
    checks = [
        {"role": "practice", "id": "t0", "answers": known},
        {"role": "quiz", "id": "t1", "answers": known},
    ]
    visitor = Visitor(every_type_study(checks=checks))
    marked = answer(visitor, ANSWERS | {"faults": ["Repeats"], "order": ANSWERS["order"][::-1]}).reply.text
    assert "4 of 6 right" in marked and "The answer is “Repeats, Untrue”." in marked
    assert "Blue 0 › Red 0 › Green 0" in marked
    assert "one more try" in answer(visitor.reload(), ANSWERS | {"fluency": "2"}).reply.text
    assert "Article 2" in answer(visitor, ANSWERS | {"share": 41}).reply.text


def test_a_table_of_checks_has_a_column_for_each_field_and_answer(db, tmp_path):
    (file := tmp_path / "checks.csv").write_text(
        "Role,Article,Ours,Theirs,Topic,Fluency,Faults,Better\nQuiz,Own,x,y,sport,not at all,Untrue;Repeats,theirs\n"
    )
    page = every_type_study(checks=read_checks(file)).pages.get(purpose="quiz")
    item = Item.objects.get(id=page.item_ids[0])
    assert item.references == {key: ANSWERS[key] for key in ("topic", "fluency", "faults", "better")}


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question["type"])
def test_an_attention_check_of_each_type_says_an_answer_that_passes_it(db, question):
    study = study_of(rows(2), question | {"when": {}}, show=["article"], attention=1, check_every=2)
    check, visitor = Item.objects.get(dataset=None), Visitor(study)
    while "To show that you are reading" not in visitor.reply.text:
        answer(visitor)
    answer(visitor, check.references)
    assert graded(study.task.by_key, check.votes.get().answers, check.references) == {question["key"]: True}


def test_gold_comes_from_each_questions_own_column(db):
    questions = [QUESTIONS[0] | {"reference": "known_topic"}, QUESTIONS[3] | {"reference": "known_share"}]
    table = [row | {"known_topic": "food", "known_share": "12.0"} for row in rows(3)]
    study = study_of(table, *questions, show=["article"], gold=1)
    assert (
        Item.objects.get(dataset=None).references == {"topic": "Food", "share": 12} and study.item_count == 2
    )


def test_practice_feedback_on_chats_shows_only_their_messages(db):
    chats = [
        {side: f'[{{"role": "bot", "content": "{side}!", "model": "Secret"}}]' for side in ("ours", "theirs")}
    ] * 2
    checks = [{"role": "practice", "id": "t0", "label": "A"}]
    visitor = Visitor(study_of(chats, QUESTIONS[4] | {"as": "chat"}, show=[], checks=checks))
    marked = answer(visitor).reply.text
    assert "The answer is “bot: ours!”." in marked and "Secret" not in marked
