"""A ranking's settings, its pages, and who must not learn which system wrote what."""

import re

import msgspec
import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.adjudication.lessons import teach
from annotation.adjudication.rulings import adjudicate
from annotation.models import Event, Study
from annotation.questions.systems import Systems
from annotation.studies.design import changed, design_of
from annotation.studies.editing import create_study, shortfall
from annotation.studies.rounds import next_round, undo_round
from annotation.studies.study_file import read_study_file, write_study_file
from annotation.studies.system_settings import set_systems
from annotation.validation import BadDesign
from annotation.work.items import load_items
from console.accounts import create_token
from crowds.mturk.questions import hit_page
from errors import UserError
from modeling.llm.prompts import orders_of, prompt_for
from operations.lifecycle import move
from tests.support.every_type import answer
from tests.support.forms import Tab
from tests.support.studies import expert, study_of
from tests.support.systems import COMPARE, RANK, SCALE, SPANS, STARS, better, cast, rows, stars, systems_study
from tests.support.team import look, team_of

pytestmark = pytest.mark.django_db

FILE = """title = "T"
show = ["prompt", "output"]

[[questions]]
key = "good"
type = "scale"
prompt = "How good?"
options = [1, 2, 3]

[systems]
prompt = "Prompt"
names = "System"
metrics = ["bleu"]
lower_is_better = ["good"]

[systems.weights]
"Major/Style" = 2
"""


def test_a_study_file_keeps_its_systems():
    dataset = systems_study(SCALE).dataset
    study = create_study("file", dataset, read_study_file(FILE, "f").design)
    assert study.task.systems.names == {"item": "system"} and study.task.systems.weights == {"Major/Style": 2}
    assert read_study_file(write_study_file(study), "f").design == design_of(study)


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"Prompt"', '"nothing"', "line 11: .*no column nothing"),
        ('"System"', '{ outptu = "system" }', "line 12: .*no column of outputs outptu"),
        ('["bleu"]', '["chrf"]', "line 13: .*no column chrf"),
        ('["good"]', '["god"]', "line 14: .*god is no question"),
        ("= 2\n", "= -2\n", "line 16: .*at least 0"),
        ("metrics", "metric", "line 13: .*no such setting"),
        ('"output"]', '"output", "system"]', "line 2: .*names a system"),
        ("How good?", "How good is {{system}}?", "line 4: .*names a system"),
    ],
)
def test_a_fault_names_its_line(turnout, tmp_path, right, wrong, said):
    systems_study(SCALE, prompts=1)
    (tmp_path / "s.toml").write_text(FILE.replace(right, wrong))
    with pytest.raises(Exception, match=said):
        turnout("create_study", "new", "--dataset", "study", "--file", tmp_path / "s.toml")


def test_a_column_that_is_named_after_its_system_needs_a_title():
    each = [SCALE | {"key": name, "show": [name]} for name in ("output_1", "output_2")]
    with pytest.raises(BadDesign, match="give it a title"):
        study_of(rows(2), *each, systems={})


def test_a_plain_study_is_offered_its_ranking_and_a_stale_form_changes_nothing(staff):
    study = study_of(rows(), SCALE, show=["prompt", "output"])
    cast(study, "a", lambda item: {"good": str(stars(item))})
    pages = list(study.pages.values_list("id", "item_ids"))
    assert "Rank the systems" in staff.get("/studies/study/report/").text
    form, stale = (Tab(staff, "/studies/study/systems/") for _ in range(2))
    for _ in range(2):
        report = form.press("Save", metrics=["bleu"])
    assert "Quartz" in report.text and "Rank the systems" not in report.text
    assert "someone has changed" in stale.press("Save", lower_is_better=["good"]).text
    assert Study.objects.get().task.systems == Systems(
        prompt="prompt", names={"output": "system"}, metrics=["bleu"]
    )
    assert Event.objects.filter(what__contains="ranked").count() == 1
    assert list(study.pages.values_list("id", "item_ids")) == pages
    assert "Rank the systems" in Tab(staff, "/studies/study/systems/").press("Stop ranking").text


def test_weights_are_typed_as_lines(staff):
    systems_study(SPANS)
    form = Tab(staff, "/studies/study/systems/")
    assert "a name and a number" in form.press("Save", weights="Major").text
    form = Tab(staff, "/studies/study/systems/")
    form.press("Save", weights="Major = 10\r\n\r\nMinor/Style: 0.5")
    assert Study.objects.get().task.systems.weights == {"Major": 10, "Minor/Style": 0.5}


def test_settings_outlast_an_undone_round_and_never_name_a_shown_column():
    study = next_round(systems_study(SCALE, items=3))
    set_systems(study, newer := Systems(names={"item": "system"}, by=["topic"]))
    assert undo_round(study).task.systems == newer
    with pytest.raises(UserError, match="workers must not see it"):
        set_systems(study, Systems(names={"item": "prompt"}))


def test_a_viewer_gets_the_ranking_its_breakdowns_and_the_items_by_system(researcher):
    study = systems_study(COMPARE, together=2, prompts=8)
    cast(study, "a", better)
    viewer = researcher("bo", study="viewer")
    report = Tab(viewer, "/studies/study/report/")
    assert "Ranking settings" not in report.text and "Sport" in report.press("Show", by="topic").text
    assert "Quartz" in viewer.get("/studies/study/ranking.tex").text
    api = Client(headers={"Authorization": f"Bearer {create_token(User.objects.get(), 'test')}"})
    found = api.get("/api/studies/study/ranking?by=topic").json()
    assert [each["name"] for each in found["systems"]] == list(STARS) and found["breakdowns"]
    assert api.get("/api/studies/study/ranking?by=nothing").status_code == 400
    table = viewer.get("/studies/study/items/?system=Jasper").text
    assert "16 of 24 items" in table and "output_1<" not in re.sub(r"(?s)<select.*?</select>", "", table)
    item = viewer.get(f"/studies/study/items/{study.dataset.items.first().id}/").text
    assert '<p class="eyebrow">Onyx</p>' in item


def test_low_stays_good_on_a_question_whose_key_is_changed(staff):
    systems_study(SCALE, systems={"lower_is_better": ["good"]})
    Tab(staff, "/studies/study/settings/").press("Save", **{"questions-0-key": "faults"})
    assert Study.objects.get().task.systems.lower_is_better == ["good", "faults"]


def test_questions_that_rank_nothing_are_said_before_launch_and_in_the_report(staff):
    study = systems_study(SCALE, together=2)
    assert "No question ranks systems" in " ".join(shortfall(study, design_of(study)))
    assert "No question ranks systems" in staff.get("/studies/study/report/").text


def test_a_large_study_is_broken_down_only_by_its_settings(staff, monkeypatch):
    monkeypatch.setattr("console.views.systems.BROKEN_DOWN_ON_THE_SPOT", 11)
    study = systems_study(SCALE)
    cast(study, "a", lambda item: {"good": str(stars(item))})
    assert "Break down by" not in staff.get("/studies/study/report/").text
    assert "too many votes" in Tab(staff, "/studies/study/report/?by=topic").text


def test_a_viewer_is_not_told_systems_that_are_known_answers(researcher):
    question = {"key": "who", "type": "choice", "prompt": "Who?", "options": [*STARS], "reference": "system"}
    study = systems_study(SCALE, question)
    viewer = researcher("bo", study="viewer")
    item = viewer.get(f"/studies/study/items/{study.dataset.items.first().id}/").text
    assert "Reply 0" in item and "Quartz" not in item


def test_the_home_card_names_only_a_system_that_is_ahead(staff):
    study = systems_study(SCALE, prompts=12)
    cast(study, "z", lambda item: {"good": "3"} if stars(item) == 3 else None)
    assert "Ahead:" not in staff.get("/").text
    for who in "abcd":
        cast(study, who, lambda item: {"good": str(stars(item))})
    assert "Quartz" in staff.get("/").text
    for who in "efgh":
        cast(study, who, lambda item: {"good": "123"[stars(item) % 3]})
    assert "Ahead:" not in staff.get("/").text


@pytest.mark.parametrize(
    ("question", "together", "answers"),
    [
        (SCALE, 1, ["1", "3"]),
        (SPANS, 1, [[], [{"start": 0, "end": 5, "label": "Style"}]]),
        (COMPARE | {"as": "markdown"}, 2, ["A", "B"]),
        (RANK, 3, [RANK["fields"], RANK["fields"][::-1]]),
    ],
)
def test_no_one_who_judges_learns_a_system(staff, question, together, answers):
    """Here even the items' keys name their systems, as in many a table."""
    key = question["key"]
    plain = systems_study(question, together=together, prompts=8 if together > 2 else 3, name="plain")
    for item in plain.dataset.items.all():
        item.key += "-" + item.fields.get("system", "") + item.fields.get("system_1", "")
        item.save()
    keys = list(plain.dataset.items.order_by("id").values_list("key", flat=True))
    checks = [
        {"role": role, "id": id_, "answers": {key: answers[0]}, "explanation": "Because."}
        for role, id_ in zip(["practice", "gold"], keys, strict=False)
    ]
    settings = {"show": plain.task.show, "checks": checks, "items": 2, "votes_per_item": 2, "check_every": 2}
    study = create_study("study", plain.dataset, changed(design_of(plain), **msgspec.to_builtins(settings)))
    seen = [hit_page(study, page, seed) for page in study.pages.all() for seed in (None, "seed")]
    seen.append(staff.get("/studies/study/preview/").text)
    for item in load_items(study.work_pages.first().item_ids):
        asked = study.task.questions[0]
        seen += [prompt_for(study, item, shown, asked, {}) for shown in orders_of(study, item, asked)]

    def work(visitor, given):
        for _ in range(8):
            seen.append(visitor.reply.text)
            if visitor.assignment:
                visitor.pages = [*getattr(visitor, "pages", []), visitor.assignment]
                seen.append(answer(visitor, {key: given}).reply.text)
            visitor.reload()

    team = team_of(study, "Ada", "Bo")
    for visitor, given in zip([*team, expert(study)], [*answers, answers[0]], strict=True):
        work(visitor, given)
    move(study, "close")
    seen += [look(team[0], query).text for query in ["answers", *(f"others={n}" for n in team[0].pages)]]
    assert ">Bo<" in "".join(seen) and "Because." in "".join(seen)
    item = study.votes.filter(status="counted").first().item
    adjudicate(study, item.key, answers[0], "ada", reason="Plainly so.")
    for page in ("", "rulings/", f"{item.id}/", f"?last={item.id}"):
        seen.append(staff.get(f"/studies/study/adjudicate/{page}", follow=True).text)
    assert "Plainly so." in "".join(seen)
    for kind in ("example", "practice"):
        teach(study, item.key, kind)
    study = next_round(Study.objects.get(name="study"))
    assert "**Example**" in study.instructions
    seen += [study.instructions, *(hit_page(study, page) for page in study.round_pages)]
    assert not re.findall("|".join([*STARS, "system_[123]"]), "".join(seen))


def test_the_queue_does_not_follow_a_file_that_is_sorted_by_system():
    from console.adjudication.queue import Queue
    from reports.items.table import Table

    study = systems_study(SCALE)
    for who in "13":
        cast(study, who, lambda item, who=who: {"good": who})
    ids = (
        Queue(table := Table(study, 3, exact=True), "good")
        .table.disputes(table.source("good"))["id"]
        .to_list()
    )
    assert len(ids) == 12 and ids != sorted(ids)
