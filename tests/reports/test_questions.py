"""A report has a section for each question, of whatever type."""

import json
import random
import re
from itertools import product

import krippendorff
import numpy as np
import pytest
from django.db.models import Value
from django.db.models.functions import Concat
from scipy.stats import spearmanr

from annotation.models import Edit, Ruling, Worker
from annotation.questions.compare import is_mirrored
from reports.figures.distributions import histogram
from reports.figures.progress import forecast
from reports.render.text import as_text
from tests.reports.votes import cast, predict
from tests.support.browser import PHONE, assert_accessible
from tests.support.every_type import QUESTIONS, answer_all, every_type_study, random_answers, rows
from tests.support.studies import Visitor, expert, study_of

pytestmark = pytest.mark.django_db
PAGE = "/studies/study/report/"
TOPIC, FLUENCY, FAULTS, SHARE, BETTER, ORDER, WHY = ({**q, "when": {}} for q in QUESTIONS)


def voted_on(study, workers=3):
    draw = random.Random(1)
    for _ in range(workers):
        answer_all(Visitor(study), lambda item: random_answers(draw))
    return study


@pytest.mark.parametrize("workers", [0, 1, 3])
@pytest.mark.parametrize(
    "questions", [QUESTIONS, *([q] for q in (TOPIC, FLUENCY, FAULTS, SHARE, BETTER, ORDER, WHY))]
)
def test_every_type_has_every_form_of_report(questions, workers, turnout, staff, tmp_path):
    study = voted_on(study_of(rows(4), *questions, show=["article"], votes_per_item=3), workers)
    answer_all(expert(study))
    report = turnout("report", "study")
    assert [each["type"] for each in report["questions"].values()] == [q["type"] for q in questions]
    assert all(each["raters"][-1]["kind"] == "expert" for each in report["questions"].values())
    if len(questions) == 1:
        [only] = report["questions"].values()
        assert only | {"methods": report["methods"]} == {key: report[key] for key in only}
    for suffix in ("html", "tex", "md"):
        turnout("report", "study", "--out", tmp_path / f"report.{suffix}")
    assert (tmp_path / "report.tex").read_text().isascii() and "NaN" not in json.dumps(report)
    assert (
        report["headline"] in as_text(report) and json.loads(staff.get(f"{PAGE[:-1]}.json").content) == report
    )
    for path in (PAGE, "/studies/study/review/", "/"):
        assert staff.get(path).status_code == 200
    assert (forecast(study)["kappa_margin"] is None) == (questions == [WHY])


def test_a_question_that_was_not_shown_is_not_a_missing_answer(turnout):
    kind = {"key": "kind", "type": "choice", "prompt": "Kind?", "options": ["x", "y"], "required": False}
    study = study_of(rows(4), TOPIC, kind | {"when": {"topic": ["Food"]}}, show=["article"], votes_per_item=2)
    food, sport = {"topic": "Food", "kind": "x"}, {"topic": "Sport"}
    given = [(food, food), (sport, sport), (food | {"kind": None}, food)]
    cast(
        study,
        [(n, w, answers) for n, both in enumerate(given) for w, answers in zip("ab", both, strict=True)],
    )
    report = turnout("report", "study")
    figures = report["questions"]["kind"]
    assert [figures[k] for k in ("asked", "answered", "left_blank", "items_not_asked")] == [4, 3, 1, 1]
    assert (figures["majority"]["no_votes"], report["complete_items"]) == (1, 3)
    assert [(row["agreeing"], row["items"], row["share"]) for row in figures["consensus"]] == [(2, 1, 1)]


@pytest.mark.parametrize(("items", "overlaps"), [(200, []), (6, ["share"])])
def test_the_headline_names_the_question_with_least_agreement(turnout, items, overlaps):
    study, draw = study_of(rows(items), SHARE, TOPIC, show=["article"]), random.Random(3)
    answers = lambda n: {"share": n % 7 + draw.randint(0, 6), "topic": draw.choice(["Food", "Sport"])}  # noqa: E731
    cast(study, [(n, w, answers(n)) for n in range(items) for w in "abc"])
    report = turnout("report", "study")
    assert report["least_agreement"] == {"question": "topic", "overlaps": overlaps}
    assert "disagree most on “topic”" in report["headline"]
    assert ("interval overlaps" in report["headline"]) == bool(overlaps)


def test_a_question_with_a_few_answers_is_not_named_for_its_bad_luck(turnout, staff):
    study = study_of(rows(20), TOPIC, SHARE, FLUENCY, show=["article"])
    topics, votes = ["Food", "Sport", "Other"], []
    for n, w in product(range(20), (0, 1)):
        rare = {"fluency": str((n + w) % 3)} if n < 3 else {}
        votes.append((n, str(w), {"topic": topics[(n + w * (n < 5)) % 3], "share": n + w} | rare))
    cast(study, votes)
    report = turnout("report", "study")
    assert report["least_agreement"]["question"] == "topic"
    staff.get(PAGE)
    lowest = report["questions"]["topic"]["krippendorff_alpha"]["value"]
    assert f"<dt>Lowest α</dt><dd>{lowest:.2f}" in staff.get("/").text


def test_a_scale_has_a_mean_and_no_ties_and_is_set_against_a_known_mean(turnout, staff):
    known = [0.4, 1.7, 0.9, 2]
    table = [row | {"known": str(mean)} for row, mean in zip(rows(4), known, strict=True)]
    study = study_of(table, FLUENCY | {"reference": "known"}, show=["article"], votes_per_item=2)
    given = ["01", "12", "02", "22"]
    cast(study, [(n, w, {"fluency": given[n][at]}) for n in range(4) for at, w in enumerate("ab")])
    predict(study, "m", "", "0121")
    report = turnout("report", "study")
    assert report["mean"]["value"] == 1.25 and report["majority"]["ties"] == 3
    assert [(row["name"], row["count"]) for row in report["distribution"]] == [
        ("0 – not at all", 2),
        ("1", 2),
        ("2 – very", 4),
    ]
    truth, model, _ = report["closeness"]
    assert truth["mean_absolute_difference"]["value"] == pytest.approx(0.1)
    assert model["spearman"]["value"] == pytest.approx(spearmanr([0.5, 1.5, 1, 2], [0, 1, 2, 1])[0])
    page = staff.get(PAGE).text.replace("Adjudicate every tie and dispute", "")
    # Only its final labels, which are points of the scale, can be tied.
    figures = page.split('id="final"')[0] + as_text(report).split("The final labels")[0] + report["methods"]
    assert not re.search(r"\btie[ds]?\b", figures, re.IGNORECASE)


def test_the_point_that_discards_an_item_is_in_no_mean(turnout):
    study = study_of(rows(2), FLUENCY | {"discard": "0"}, show=["article"])
    cast(study, [(n, w, {"fluency": point}) for n, w, point in ((0, "a", "0"), (0, "b", "1"), (1, "a", "2"))])
    assert turnout("report", "study")["mean"]["value"] == 2


def test_an_option_counts_only_on_the_items_that_offered_it(turnout):
    table = [{"text": "t", "x": "X", **({"y": "Y"} if n < 2 else {})} for n in range(6)]
    question = {"key": "label", "type": "multi", "prompt": "?", "options_from": ["x", "y"], "none": True}
    study = study_of(table, question, show=["text"])
    ticks = {(0, "a"): ["y"], (0, "b"): ["x", "y"], (1, "a"): ["y"]}
    cast(study, [(n, w, {"label": ticks.get((n, w), [])}) for n in range(6) for w in "ab"])
    report = turnout("report", "study")
    assert [report["label_share"][option]["value"] for option in "xy"] == pytest.approx([1 / 12, 3 / 4])
    assert (report["label_kappa"]["y"]["value"], report["label_kappa"]["y"]["n"]) == (
        pytest.approx(-1 / 3),
        2,
    )


def test_a_graded_comparison_is_also_judged_on_its_side_and_in_order(turnout):
    graded = BETTER | {"grades": ["Better", "Far better"], "reference": "known"}
    study = study_of([row | {"known": "ours"} for row in rows(30)], graded, show=["article"])
    given = [("A", "A+"), ("B+", "B"), ("A+", "tie")]
    cast(
        study,
        [
            (n, w, {"better": given[n % 3][at]}, {"better": "AB"})
            for n in range(30)
            for at, w in enumerate("ab")
        ],
    )
    report = turnout("report", "study")
    assert report["observed_agreement"]["value"] == 0
    assert report["side_agreement"]["value"] == pytest.approx(2 / 3)
    assert report["side_majority"] == {"A": 10, "B": 10} and report["position_bias"][
        "value"
    ] == pytest.approx(0.6)
    assert [report["rater_pairs"][0]["agreement"][key] for key in ("value", "n")] == [0.5, 20]
    points = {"A+": -2, "A": -1, "tie": 0, "B": 1, "B+": 2}
    signs = [-1 if is_mirrored(f"t{n}", [f"Apple {n}", f"Berry {n}"]) else 1 for n in range(30)]
    data = np.array([[sign * points[label] for label in given[n % 3]] for n, sign in enumerate(signs)]).T
    expected = krippendorff.alpha(data, level_of_measurement="ordinal")
    assert report["krippendorff_alpha_ordinal"]["value"] == pytest.approx(expected)


def test_each_type_is_set_against_its_reference_and_its_own_predictions(turnout):
    known = {
        "faults": "Untrue|Repeats",
        "share": "30",
        "order": "title_3|title_1|title_2",
        "why": "it RAMBLES",
    }
    questions = [q | {"reference": f"known_{q['key']}"} for q in (FAULTS, SHARE, ORDER, WHY)]
    table = [row | {f"known_{key}": cell for key, cell in known.items()} for row in rows(3)]
    answer_all(Visitor(study := study_of(table, *questions, show=["article"])))
    guesses = {"faults": ["Repeats"], "share": 45, "order": ["title_2", "title_1", "title_3"], "why": "No."}
    for key, guess in guesses.items():
        predict(study, "m", key, [json.dumps(guess), json.dumps(guess), "RQ"])
    predict(study, "of another study", "", ["1", "2", "3"])
    found = turnout("report", "study")["questions"]
    for key, figure, expected in (
        ("faults", "masi", [1, 1 / 3]),
        ("share", "mean_absolute_difference", [10, 5]),
        ("order", "spearman", [1, -1]),
        ("why", "exact_match", [1, 0]),
    ):
        assert [(rater["kind"], rater["items"]) for rater in found[key]["raters"][1:]] == [
            ("truth", 3),
            ("model", 2),
        ]
        assert [pair[figure]["value"] for pair in found[key]["closeness"][:2]] == pytest.approx(expected)


def test_a_ruling_is_for_one_question_and_shows_only_shown_fields(turnout, staff):
    study = study_of([row | {"article": "word " * 500} for row in rows(1)], TOPIC, FLUENCY, show=["article"])
    cast(study, [(0, "a", {"topic": "Food", "fluency": "0"}), (0, "b", {"topic": "Sport", "fluency": "2"})])
    Ruling.objects.create(
        study=study, item=study.dataset.items.get(), question="fluency", answer="1", by="ada"
    )
    reply = staff.get(PAGE + "?open=fluency")
    assert "<details open>" in reply.text and "Hidden" not in reply.text
    topic, fluency = (each["disputed"][0] for each in turnout("report", "study")["questions"].values())
    assert (topic["ruling"], fluency["ruling"]) == (None, "1") and len(topic["text"]) < 410


def test_written_answers_can_be_searched_and_paged(staff, turnout):
    study = study_of(rows(120), WHY, TOPIC, show=["article"])
    texts = [({"why": f"<b>Größe</b> {n}"}, {"why": "pasted" if n == 70 else "typed"}) for n in range(120)]
    cast(study, [(n, "ada", *text) for n, text in enumerate(texts)])
    cast(study, [(0, "bo", {"why": "größe"})], status="excluded")
    Worker.objects.update(outside_id=Concat("outside_id", Value("@real")))

    def found(**query):
        page = staff.get(PAGE, {"texts": "why", **query}).text
        assert "<b>Gr" not in page and "@real" not in page
        return re.findall(r"&lt;/b&gt; (\d+)", page)

    assert (len(found()), len(found(page=3)), len(found(q="w-ada"))) == (50, 20, 50)
    assert found(q="GRÖSSE 119") == ["119"] and found(untyped="on") == ["70"] and found(q="nothing") == []
    assert staff.get(PAGE, {"texts": "topic"}).status_code == 404
    figures = turnout("report", "study")["questions"]["why"]
    assert (figures["answered"], figures["pasted"], len(figures["texts"])) == (120, 1, 50)


def test_surveys_have_distributions_and_methods_counts_edits(turnout, staff):
    study = study_of(rows(2), TOPIC, show=["article"], survey_after=[SHARE, FAULTS, WHY])
    cast(study, [(0, w, {"topic": "Food"}) for w in "abc"])
    for name, share in zip("abc", (20, 20, 90), strict=True):
        sent = {"answers": {"share": share, "faults": ["Untrue"], "why": None}, "traces": {}}
        Worker.objects.filter(outside_id=name).update(surveys={"survey_after": sent}, excluded=name == "c")
    vote = study.votes.first()
    for _ in range(2):
        Edit.objects.create(worker=vote.worker, item=vote.item, answers={"topic": "Sport"}, traces={})
    report = turnout("report", "study")
    survey = report["surveys"]["survey_after"]["questions"]
    assert [(row["name"], row["count"]) for row in survey["share"]["distribution"]] == [("20", 2)]
    assert [row["count"] for row in survey["faults"]["distribution"]] == [0, 0, 2]
    assert survey["why"]["left_blank"] == 2 and "changed 1 vote;" in report["methods"]
    assert "Survey after the work" in staff.get(PAGE).text and "20: 2" in as_text(report)


@pytest.mark.parametrize("numbers", [np.arange(101.0), np.arange(21) / 20, np.arange(-7.0, 40) * 1e9])
def test_a_histogram_holds_each_number_once_in_the_range_that_it_names(numbers):
    bins = histogram(numbers)
    starts = [float(each.label) for each in bins]
    assert [each.count for each in bins] == np.histogram(numbers, [*starts, np.inf])[0].tolist()
    assert sum(each.count for each in bins) == len(numbers) and len(bins) <= 12


def test_the_pages_are_accessible_and_fit_a_phone(console):
    voted_on(every_type_study(6, votes_per_item=3))
    page = console(viewport=PHONE)
    for query in ("?open=topic", "?texts=why"):
        page.goto(PAGE + query)
        assert_accessible(page)
