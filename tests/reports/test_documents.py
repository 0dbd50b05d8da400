import csv
import json
import random

import openpyxl
import pytest
from django.core.management import CommandError

from annotation.models import Item
from modeling.models import Prediction, Run
from reports.questions import sections_of
from tests.support.browser import PHONE, assert_accessible
from tests.support.forms import Tab
from tests.support.studies import Visitor, apple, pair_study, text_study

pytestmark = pytest.mark.django_db


def add_model(study, name, right, confidence=lambda n: 0.9):
    run = Run.objects.create(dataset=study.dataset, model=name, metrics={}, taught_by="imported from a file")
    for n, item in enumerate(study.dataset.items.order_by("id")):
        label = item.truth if right(n) else "BA"["AB".index(item.truth)]
        Prediction.objects.create(run=run, item=item, label=label, confidence=confidence(n))


def guessing(worker, first_guess=0):
    """Guesses are seeded by the pair, since the order of pages and of their texts differs from run to run."""

    def choose(choices):
        pair, by_text = int(choices[0][1][6:-1]), sorted(choices, key=lambda choice: choice[1])
        return apple(choices) if pair < first_guess else random.Random(f"{worker} {pair}").choice(by_text)

    return choose


@pytest.fixture
def voted():
    """Sixty pairs. Three workers agree on the first forty, and guess at the rest."""
    study = pair_study(60, "study", votes_per_item=3)
    for worker in range(3):
        Visitor(study).finish(guessing(worker, first_guess=40))
    add_model(study, "good_&_<b>", lambda n: True, lambda n: 1 - n / 200)
    add_model(study, "coin", lambda n: n % 4 < 2)
    return study


def test_the_report_draws_its_conclusions_in_words(voted, turnout):
    report = turnout("report", "study")
    said = "\n".join(report["conclusions"])
    assert "agreement beyond chance" in report["headline"]
    assert "of 60 pairs: not clearly above chance (50%, p = 1.000)" in said
    assert "good_&_<b> matches AMA host more often than coin, by 50.0 points (p < 0.001)" in said
    assert "good_&_<b> passes the alternative" in said and "coin fails the alternative" in said
    assert "The confidence of good_&_<b> follows" in said
    assert report["methods"].startswith(
        "We collected 180 votes on 60 pairs (aiming for 3 for each) from 3 workers"
    )


def test_always_clicking_the_first_is_a_position_bias(turnout):
    study = pair_study(12, "study")
    for _ in range(4):
        Visitor(study).finish(lambda choices: choices[0])
    assert turnout("report", "study")["conclusions"][-1].endswith(": a position bias.")


def test_the_html_file_stands_alone_and_latex_keeps_names_as_text(voted, turnout, tmp_path, browser):
    for suffix in ("html", "tex"):
        turnout("report", "study", "--out", tmp_path / f"report.{suffix}")
    assert (
        r"good\_\&\_$<$b$>$" in (tmp_path / "report.tex").read_text()
        and (tmp_path / "report.tex").read_text().isascii()
    )
    page, requests = browser(viewport=PHONE), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert (
        len(requests) == 1
        and "good_&_<b>" in page.inner_text("main")
        and page.locator(".whisker").count() == 10
    )
    assert_accessible(page)
    with pytest.raises(CommandError, match="must end in"):
        turnout("report", "study", "--out", tmp_path / "report.pdf")


def test_a_ruling_sets_the_final_label_and_leaves_the_votes(turnout, staff, tmp_path):
    study = text_study(1, votes_per_item=2)
    Visitor(study).vote("IQ"), Visitor(study).vote("RQ")
    before = turnout("report", "study")
    page = f"/studies/study/adjudicate/{study.dataset.items.get().id}/"
    for button, label, outcome in (("Rule", "IQ", "adjudicated"), ("Undo", None, "tie")):
        Tab(staff, page).press(button, q1="IQ")
        turnout("export", "study", "--table", "labels", "--out", tmp_path / "labels.jsonl")
        row = json.loads((tmp_path / "labels.jsonl").read_text())
        assert (row["label"], row["outcome"], row["votes_IQ"], row["votes_RQ"]) == (
            label,
            outcome,
            1,
            1,
        )
        assert turnout("report", "study")["fleiss_kappa"] == before["fleiss_kappa"]


def test_each_format_keeps_ids_and_formulas_as_text_and_has_its_card(turnout, tmp_path):
    study = text_study(1, text="{{=SUM(A{})}}")
    Item.objects.update(key="1234567890123456789")
    Visitor(study).vote()
    for suffix in ("xlsx", "jsonl"):
        turnout("export", "study", "--table", "labels", "--out", tmp_path / f"out.{suffix}")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = [book["Data"][2][place] for place in (0, -1)]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("1234567890123456789", "s"),
        ("{=SUM(A0)}", "s"),
    ]
    assert json.loads((tmp_path / "out.jsonl").read_text())["item"] == "1234567890123456789"
    assert (
        book["Data card"]["A1"].value == "# Data card: study"
        and "We collected 1 vote " in (tmp_path / "out.card.md").read_text()
    )


def test_the_agreement_command_gives_the_reports_figures_from_an_export(voted, turnout, tmp_path):
    turnout("export", "study", "--out", tmp_path / "votes.csv")
    found, report = (
        turnout("agreement", tmp_path / "votes.csv", "--labels-out", tmp_path / "labels.csv"),
        turnout("report", "study"),
    )
    for name in ("fleiss_kappa", "cohen_kappa", "krippendorff_alpha"):
        assert found[name] == pytest.approx(report[name], abs=1e-9)
    assert (
        next(csv.DictReader((tmp_path / "labels.csv").read_text().splitlines())).items()
        >= {"item": "p0", "label": "A"}.items()
    )


def test_a_model_that_only_matches_guessing_workers_is_not_said_to_replace_them(turnout):
    study = pair_study(60, "study", votes_per_item=3)
    for worker in range(3):
        Visitor(study).finish(guessing(worker))
    add_model(study, "coin", lambda n: n % 2)
    [section] = sections_of(turnout("report", "study"))
    section.models[0]["alt_test"]["passes"] = True
    assert "so could a guess" in "\n".join(section.findings())
