"""The report of a study with several rounds, or with an overlap."""

import random
from collections import Counter

import krippendorff
import pandas as pd
import pytest
from irrCAC.raw import CAC
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.models import Ruling, Study, Worker
from annotation.studies.design import changed
from annotation.studies.instructions import edit_instructions
from annotation.studies.locking import locked
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_design, next_round
from annotation.work.exclusion import exclude
from annotation.work.workers import admit, work_path
from errors import UserError
from reports import summaries
from reports.figures.progress import forecast, pace
from reports.figures.quality import worker_quality
from reports.figures.report import agreement_by_round, build_report
from tests.reports.votes import predict
from tests.support.browser import PHONE, assert_accessible
from tests.support.studies import Visitor, expert, text_study

pytestmark = pytest.mark.django_db
NAMES = ("Ada", "Bo", "Cy")


def team(study):
    return [Visitor(path=work_path(admit(study, "invited", name))) for name in NAMES]


def work(people, noise, seed=0):
    """Each finishes the round. On a page they all lean to the same labels."""
    draw = random.Random(seed)
    for person in people:
        if not person.reload().assignment:
            person.send({})  # They read what changed in the instructions.
            person.reload()
        while person.assignment:
            labels = [
                draw.choice(["RQ", "IQ"]) if draw.random() < noise else ["RQ", "IQ"][n % 2] for n in range(10)
            ]
            person.send({"assignment": person.assignment, **dict(zip(person.choices, labels, strict=False))})


def set_round(study, number, **fields):
    with locked(study.id):
        study.rounds.filter(number=number).update(**fields)


@pytest.fixture
def project():
    """A pilot, a round of fresh items under new instructions, and half of those again as the disputed ones."""
    study = text_study(60, design_items=20, votes_per_item=3, items_per_page=10)
    people = team(study)
    work(people, 0.8)
    study = next_round(study, changed(next_design(study), instructions="Clearer."))
    work(people, 0.2, 1)
    study = next_round(study, among=sorted(asked_items(study))[:10], draw="disputed")
    work(people, 0.6, 2)
    return study


def by_libraries(votes):
    """Fleiss' kappa and Krippendorff's alpha, of a table with a column for each worker."""
    table = votes.pivot(index="item", columns="worker", values="label").map(
        ["RQ", "IQ"].index, na_action="ignore"
    )
    shared = [row.dropna().tolist() for _, row in table.iterrows() if row.count() > 1]
    alpha = krippendorff.alpha(table.T.to_numpy(float), level_of_measurement="nominal")
    return [fleiss_kappa(aggregate_raters(shared)[0]), alpha], table


def exported(turnout, tmp_path):
    turnout("export", "study", "--out", tmp_path / "votes.jsonl")
    return pd.read_json(tmp_path / "votes.jsonl", lines=True)


def ours(report):
    return [report["fleiss_kappa"]["value"], report["krippendorff_alpha"]["value"]]


def test_each_round_and_pool_has_the_figures_of_its_own_exported_votes(project, turnout, tmp_path):
    votes = exported(turnout, tmp_path)
    with pytest.raises(UserError, match="choose 1 or 2 or 3"):
        build_report(project, "1,2")
    set_round(project, 2, pool=1)
    for key, numbers in {"1": [1], "2": [2], "3": [3], "1,2": [1, 2]}.items():
        report = turnout("report", "study", "--round", key)
        expected, table = by_libraries(votes[votes["round"].isin(numbers)])
        assert ours(report) == pytest.approx(expected)
        assert (report["items"], report["complete_items"]) == (len(table), len(table))
        assert report["votes"] == report["votes_wanted"] == table.size
        [row] = [row for row in report["rounds"] + report["pools"] if row["key"] == key]
        assert row["agreement"]["label"]["low"] == report["fleiss_kappa"]["low"]
        pair = report["worker_pairs"][0]
        kappa = cohen_kappa_score(table[pair["first"]], table[pair["second"]])
        assert pair["kappa"]["value"] == pytest.approx(kappa)
    assert build_report(project)["shown_rounds"] == [1, 2]
    overview = agreement_by_round(project)
    assert overview == {key: build_report(project)[key] for key in overview}


def test_the_disputed_ones_never_stand_for_the_study_and_say_so(project, staff):
    set_round(project, 1, in_final_labels=False)
    main = build_report(project)
    assert main["shown_rounds"] == [2] and main["final_labels"]["label"]["items"] == 20
    for said in ("3 rounds", "under revised instructions", "left round 1 out", "figures here are of round 2"):
        assert said in main["methods"]
    [study], stale = summaries.up_to_date(Study.objects.all())
    assert (study.summary.kappa, study.summary.kappa_name) == (ours(main)[0], "Fleiss' κ, round 2")
    assert summaries.votes_now(study) == 30 and not stale
    for path in ("report/", "report.html", "report.tex", "report.md", "report.json"):
        text = staff.get(f"/studies/study/{path}?round=3").text
        assert "were picked because they were disputed" in text
    work(team(study := next_round(project, draw="same")), 0.5)
    assert build_report(study)["shown_rounds"] == [2] and build_report(study, 4)["selection"] == "disputed"


def test_workers_are_judged_on_every_round_by_its_own_questions(project):
    before = worker_quality(project)
    question = {"key": "label", "type": "choice", "prompt": "Polite?", "options": ["Yes", "No"]}
    study = next_round(project, changed(next_design(project), questions=[question]))
    assert worker_quality(study) == before and [row["votes"] for row in before.values()] == [50] * 3
    votes = pd.DataFrame(study.all_votes.values("round", "item", "worker", "answers"))
    pairs = votes.merge(votes, on=["round", "item"]).query("worker_x != worker_y")
    for worker, own in pairs.groupby("worker_x"):
        assert before[str(worker)]["agreement"] == pytest.approx(
            (own["answers_x"] == own["answers_y"]).mean()
        )
    Visitor(study).finish("Yes")
    assert len(worker_quality(study)) == 4 and build_report(study)["workers"] == 1


def test_with_an_overlap_each_item_wants_its_own_pages_votes(turnout, tmp_path):
    study = text_study(50, votes_per_item=2, overlap=40, items_per_page=10)
    whole = forecast(text_study(20, "whole", votes_per_item=2))
    assert (forecast(study)["pages"], forecast(study)["kappa_margin"]) == (7, whole["kappa_margin"])
    assert pace(study)["left"] == 70
    work([Visitor(study)], 0.4)
    assert build_report(study)["complete_items"] == 30
    work([Visitor(study)], 0.4, 1)
    report = build_report(study)
    assert (report["votes"], report["votes_wanted"], report["complete_items"]) == (70, 70, 50)
    assert sum(row["items"] for row in report["consensus"]) == report["fleiss_kappa"]["n"] == 20
    (_, alpha), table = by_libraries(exported(turnout, tmp_path))
    kappa = CAC(table, digits=12).fleiss()["est"]["coefficient_value"]
    assert ours(report) == pytest.approx([kappa, alpha])
    assert "aiming for 2 votes on 20 items and 1 on the other 30" in report["methods"]
    counts = report["final_labels"]["label"]
    assert (counts["agreed"] + counts["tied"], counts["one_vote"]) == (50, 30)


def test_votes_are_counted_by_the_version_of_the_instructions():
    study = text_study(3, votes_per_item=1)
    Visitor(study).finish()
    assert "revised" not in build_report(study)["methods"]
    edit_instructions(study, "Mended.")
    study.votes.filter(id=study.votes.latest("id").id).update(instructions_version=2)
    assert "version 1 has 2 votes and version 2 has 1 vote" in build_report(study)["methods"]


def test_a_small_studys_kappa_shows_at_home_without_a_celery_worker(staff):
    study = text_study(20, votes_per_item=3, items_per_page=10)
    work(team(study), 0.3)
    assert f"{ours(build_report(study))[0]:.2f}" in staff.get("/").text


def test_an_excluded_expert_is_no_rater_and_none_of_the_crowd():
    study = text_study(3, votes_per_item=1)
    Visitor(study).finish()
    before = build_report(study)["methods"], worker_quality(study)
    expert(study).finish("IQ")
    exclude(study, study.workers.filter(crowd=Worker.EXPERTS))
    assert (build_report(study)["methods"], worker_quality(study)) == before
    assert "expert" not in [rater["kind"] for rater in build_report(study)["raters"]]


def test_the_final_labels_are_counted_with_the_rulings_that_stand(project):
    votes = project.all_votes.order_by("round").values_list("item", "round", "answers")
    last = {item: number for item, number, _ in votes}
    labels = {
        i: Counter(a["label"] for j, n, a in votes if (j, n) == (i, last[i])).most_common(1)[0][0]
        for i in last
    }
    stands, gave_way = (next(item for item in last if last[item] == number) for number in (2, 3))
    for item in (stands, gave_way):
        Ruling.objects.create(study=project, item_id=item, round=2, answer="RQ", by="ada")
    report = build_report(project)
    counts = report["final_labels"]["label"]
    assert Counter(counts["labels"]) == Counter((labels | {stands: "RQ"}).values())
    assert "39 from the votes and 1 adjudicated" in report["methods"]


def test_only_roles_that_may_see_names_get_them_and_only_on_the_page(project, staff, researcher):
    pseudonym = Worker.objects.get(outside_id="Ada").pseudonym
    page = staff.get("/studies/study/report/").text
    assert "Ada" in page and pseudonym[:12] not in page
    viewer = researcher("viewer", study="viewer")
    for text in (viewer.get("/studies/study/report/").text, staff.get("/studies/study/report.html").text):
        assert "Ada" not in text and pseudonym in text


def test_the_page_fits_a_phone(console, project):
    predict(project, "a-model-with-a-long-name", "label", ["RQ", "IQ"] * 30)
    page = console(viewport=PHONE)
    page.goto("/studies/study/report/")
    page.get_by_role("link", name="Round 1").click()
    assert page.locator(".scope").inner_text() == "Round 1"
    assert page.get_by_role("group", name="Raters").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert_accessible(page)
