"""A table of pairs gives the same figures whichever column each text is in."""

import csv
import random
import re
from itertools import combinations

import pytest
from defusedxml import ElementTree

from annotation.models import Study
from crowds.mturk.questions import html_question
from tests.crowds.hits import answers, do_hits
from tests.support.marketplace import MarketWorker
from tests.support.studies import Visitor, labels

PAIRS = 60


@pytest.fixture
def make(turnout, tmp_path):
    """A study of pairs. The good text is in the first column, but for the rows that are `swapped`."""

    def study(name, swapped=(), pairs=PAIRS, texts=("Good {}", "Poor {}"), design=""):
        with (tmp_path / "pairs.csv").open("w") as file:
            rows = [[text.format(n) for text in texts] for n in range(pairs)]
            rows = [[*row[::-1], "B"] if n in swapped else [*row, "A"] for n, row in enumerate(rows)]
            csv.writer(file).writerows([["x", "y", "label"], *rows])
        (tmp_path / "s.toml").write_text(f'kind = "pair"\ntitle = "T"\nquestion = "Q"\nreward = 1\n{design}')
        turnout("import_items", name, tmp_path / "pairs.csv", "--text", "x", "--other", "y")
        turnout("create_study", name, "--dataset", name, "--file", tmp_path / "s.toml")
        return Study.objects.get(name=name)

    return study


def simulate(study):
    """Three simulated workers, who choose the good text nine times in ten."""
    for worker in range(3):

        def choose(choices, worker=worker):
            good, poor = sorted(choices, key=lambda choice: choice[1])
            return good if random.Random(f"{worker} {good[1]}").random() < 0.9 else poor

        Visitor(study).finish(choose)


def exported(turnout, tmp_path, study, table):
    turnout("export", study.name, "--table", table, "--out", tmp_path / "out.csv")
    return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))


@pytest.mark.parametrize("method", ["majority", "best"])
def test_no_figure_depends_on_the_columns(make, turnout, tmp_path, method):
    reports, chosen = [], []
    for name, swapped in (("sorted", ()), ("mixed", range(0, PAIRS, 2))):
        simulate(study := make(name, swapped, design=f'method = "{method}"'))
        guesses = "".join(f"{n + 1},{'AB'[(n in swapped) != (n % 5 == 0)]}\n" for n in range(PAIRS))
        (tmp_path / "model.csv").write_text(f"id,label\n{guesses}")
        turnout("import_predictions", name, tmp_path / "model.csv")
        reports.append(turnout("report", name))
        rows = exported(turnout, tmp_path, study, "labels")
        chosen.append(
            [(row["chosen_text"], row[f"votes_{row['label']}"], row["probability"]) for row in rows]
        )
    for key in (
        "fleiss_kappa",
        "cohen_kappa",
        "krippendorff_alpha",
        "gwet_ac1",
        "label_kappa",
        "rater_pairs",
        "scores",
        "models",
    ):
        assert reports[0][key] == reports[1][key], key
    assert reports[0]["fleiss_kappa"]["value"] > 0.45 and chosen[0] == chosen[1]


def test_in_files_a_is_the_first_column_and_an_export_gives_the_same_kappa(make, turnout, tmp_path):
    simulate(study := make("sorted"))
    report, votes = turnout("report", "sorted"), exported(turnout, tmp_path, study, "votes")
    assert {(row["label"], row["chosen_text"][:4]) for row in votes} == {("A", "Good"), ("B", "Poor")}
    assert report["majority"]["labels"][0]["items"] > 0.9 * PAIRS
    row = report["disputed"][0]
    assert row["choices"][0]["votes"] == sum(v["item"] == row["item"] and v["label"] == "A" for v in votes)
    turnout("import_votes", "copy", tmp_path / "out.csv")
    from_the_file = turnout("agreement", tmp_path / "out.csv", "--labels-out", tmp_path / "labels.csv")
    for again in (from_the_file, turnout("report", "copy")):
        assert again["fleiss_kappa"]["value"] == pytest.approx(report["fleiss_kappa"]["value"])
    assert (tmp_path / "labels.csv").read_text().count(",A,") == report["majority"]["labels"][0]["items"]


def test_neither_a_page_nor_a_hit_tells_the_columns_apart(make):
    study, other = (
        make("sorted", design="items_per_page = 60"),
        make("mixed", range(30), design="items_per_page = 60"),
    )
    visitor = Visitor(study)
    assert {tuple(value for value, _ in choices) for choices in visitor.choices.values()} == {("1", "2")}
    assert visitor.send(visitor.form("A")).status_code == 422
    hits = [html_question(each, each.pages.get()) for each in (study, other)]
    assert hits[0] == hits[1]
    good = answers(
        ElementTree.fromstring(hits[0]).findtext("{*}HTMLContent"),
        lambda found: min(found, key=lambda c: c[1]),
    )
    assert 20 < list(good.values()).count("1") < 40


@pytest.mark.parametrize("form", ["html", "external"])
def test_a_hits_answer_is_stored_as_the_text_that_was_chosen(make, turnout, site, form):
    study = make("sorted", pairs=12, design="items_per_page = 12")
    turnout("publish", "sorted", "--crowd", "mturk", "--form", form, "--yes")
    task = (worker := MarketWorker(site)).accept_next()
    shown = re.search(r'name="shown" value="([^"]*)"', task.html)[1]
    worker.submit(task.assignment_id, answers(task.html, lambda found: found[0]) | {"shown": shown})
    do_hits(MarketWorker(site), lambda found: min(found, key=lambda choice: choice[1]))
    turnout("sync", "sorted")
    votes = [(vote.answers["label"], vote.traces.get("label")) for vote in study.votes.all()]
    assert {label for label, shown in votes if not shown} == {"A"}
    assert [label == shown[0] for label, shown in votes if shown] == [True] * 12


@pytest.mark.django_db(transaction=True)
def test_a_model_with_equal_scores_is_a_coin(make, turnout):
    texts = ("Same words {}", "words Same {}")
    make("sorted", texts=texts), make("mixed", range(25), texts=texts)
    accuracy = [
        turnout("train", name, "--model", "svm")["metrics"]["pair_accuracy"] for name in ("sorted", "mixed")
    ]
    assert 0.3 < accuracy[0] == accuracy[1] < 0.7


@pytest.mark.django_db(transaction=True)
def test_pairs_that_share_texts_are_all_labelled_by_a_model_that_saw_neither(turnout, tmp_path):
    rows = "".join(
        f"{a} on topic{topic},{b} on topic{topic},{'' if a == 'Poor' else 'A'}\n"
        for topic in range(10)
        for a, b in combinations(["Best", "Good", "Poor", "Worst"], 2)
    )
    (tmp_path / "pairs.csv").write_text(f"x,y,label\n{rows}")
    turnout("import_items", "d", tmp_path / "pairs.csv", "--text", "x", "--other", "y")
    metrics = turnout("train", "d", "--model", "svm")["metrics"]
    assert (metrics["pairs"], metrics["pairs_scored"], metrics["repeats_left_out"]) == (60, 50, 0)


@pytest.mark.django_db
def test_ties_can_be_imported_where_the_study_allows_them(make, bring):
    study = make("s", pairs=2, design="tie = true")
    first, second = study.dataset.items.values_list("key", flat=True)
    bring("s", f"item,worker,label\n{first},w,Tie\n{second},w,b\n")
    assert sorted(labels(study.votes)) == ["B", "tie"]


@pytest.mark.django_db
def test_only_a_page_from_before_an_upgrade_may_name_a_column(make):
    study = make("s", pairs=2)
    visitor = Visitor(study)
    study.assignments.update(draws=["BA"])
    Study.objects.update(last_lettered_assignment=visitor.assignment)
    assert visitor.send(visitor.form() | {"q1": "A"}).status_code == 200
    assert visitor.send(visitor.form() | {"q1": "A"}).status_code == 422
