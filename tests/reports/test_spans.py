"""The report, the export and Review of a question of spans."""

import json

import pytest

from annotation.models import Study
from reports.figures.workers import worker_rows
from reports.render.span_findings import span_lines
from reports.render.text import as_text
from tests.agreement.span_frames import span
from tests.reports.votes import cast, predict
from tests.support.studies import study_of

pytestmark = pytest.mark.django_db
TEXT = "@a_long_handle says <b>Ada</b> works at Acme, Paris"
ADA, ACME, PARIS = span(23, 26, "Person"), span(40, 44, "Firm"), span(46, 51, "Firm")
MARK = {
    "key": "names",
    "type": "spans",
    "prompt": "Mark the names",
    "field": "text",
    "options": ["Person", "Firm"],
}
FIXED = MARK | {"prefill": "given", "fixed": True}
TOPIC = {"key": "topic", "type": "choice", "prompt": "Topic?", "options": ["x", "y"]}
LINKED = [ADA | {"links": [{"to": 1, "label": "at"}]}, ACME]


def study_with(question, answers, *others, items=4, text=TEXT, given=(ADA, ACME), **design):
    """Each worker gives the same answer on every item."""
    rows = [
        {"text": text + " x" * n, "given": json.dumps(given), "known": json.dumps([ADA, ACME])}
        for n in range(items)
    ]
    study = study_of(rows, question, *others, show=["text"], votes_per_item=3, **design)
    more = {each["key"]: "x" for each in others}
    cast(
        study,
        [(n, f"{w}", {"names": answer} | more) for n in range(items) for w, answer in enumerate(answers)],
    )
    return study


def exported(turnout, tmp_path, table):
    turnout("export", "study", "--table", table, "--out", tmp_path / "out.jsonl")
    return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("answers", [[], [[ADA, ACME]], [[ADA, ACME]] * 2])
@pytest.mark.parametrize(
    ("question", "others"),
    [
        (MARK | {"follow_up": ["a", "b"], "relations": ["at", "in"], "chains": True}, [TOPIC]),
        (FIXED | {"relations": ["at"]}, [TOPIC]),
        (FIXED, []),
    ],
)
def test_every_form_of_report_from_the_first_vote_on(question, others, answers, turnout, staff, tmp_path):
    study_with(question | {"reference": "known"}, answers, *others)
    report = turnout("report", "study")
    turnout("report", "study", "--out", tmp_path / "report.tex")
    assert (tmp_path / "report.tex").read_text().isascii() and "NaN" not in json.dumps(report)
    assert report["headline"] in as_text(report) and len(exported(turnout, tmp_path, "labels")) == 4
    assert all(staff.get(f"/studies/study/{page}/").status_code == 200 for page in ("report", "review"))


def test_disputes_show_the_masked_text_with_its_marks(turnout, staff):
    text = TEXT + " and so on" * 100
    study_with(MARK, [[ADA, ACME], [ADA, ACME], [ADA, span(40, 45, "Firm")]], text=text, mask_handles=True)
    report = turnout("report", "study")
    assert report["span_f1"]["value"] == pytest.approx(2 / 3)
    assert report["headline"].endswith("They differ only on where it ends.")
    row = report["disputed"][0]
    assert [(p["text"], p["votes"]) for p in row["pieces"] if p["votes"]] == [
        ("Ada", 3),
        ("Acme", 3),
        (",", 1),
    ]
    assert [(a["text"], a["about"], a["votes"]) for a in row["answers"]] == [
        ("Acme", "Firm", 2),
        ("Acme,", "Firm", 1),
    ]
    assert row["text"].endswith("[…] ") and len(row["text"]) < 120
    page = staff.get("/studies/study/report/").text
    assert "a_long_handle" not in page + json.dumps(report) and "&lt;b&gt;<mark" in page


def test_given_spans_are_no_finding(turnout):
    study_with(FIXED | {"relations": ["at"], "reference": "known"}, [LINKED, LINKED, [ADA, ACME]])
    report = turnout("report", "study")
    assert (
        report["span_f1"]["reason"] == report["closeness"][0]["span_f1"]["reason"] == "the spans were given"
    )
    assert report["paired_label_agreement"]["value"] is None and "relation F1 is 50%" in report["headline"]
    assert not report["prefilled"]
    assert "span F1" not in report["methods"] and "The spans were given" in report["methods"]
    assert report["closeness"][0]["relation_f1"]["reason"] == "the reference has none"


def test_only_labels_that_workers_gave_count(turnout):
    answers = [[ADA, ACME], [ADA, ACME], [ADA, ACME | {"label": "Person"}]]
    study_with(FIXED, answers, given=[ADA, span(40, 44, "")])
    assert turnout("report", "study")["paired_label_agreement"]["value"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("question", [MARK | {"prefill": "given"}, FIXED | {"relations": ["at"]}])
def test_methods_say_that_answers_were_filled_in(question, turnout):
    study_with(question, [LINKED, [ADA, ACME]], given=LINKED)
    assert "did not mark independently" in turnout("report", "study")["methods"]


def test_models_are_scored_against_the_reference_where_their_spans_fit(turnout):
    study = study_with(MARK | {"reference": "known"}, [[ADA]] * 2)
    predict(
        study,
        "m",
        "names",
        map(json.dumps, [[ADA, ACME, PARIS], [span(0, 999, "Firm")], [span(0, 2, "Cat")]]),
    )
    report = turnout("report", "study")
    crowd, model, _ = report["closeness"]
    assert [(p["second"], p["items"]) for p in (crowd, model)] == [("Crowd", 4), ("m", 1)]
    assert (crowd["precision"]["span"]["value"], crowd["recall"]["span"]["value"]) == (1, 0.5)
    assert model["precision"]["span"]["value"] == pytest.approx(2 / 3)
    assert report["raters"][-1]["note"].endswith("2 answers")


def test_the_export_has_the_merged_spans_by_the_studys_method(turnout, tmp_path):
    study_with(MARK | {"relations": ["at"]}, [LINKED, LINKED, [PARIS]])
    expected = [LINKED[0] | {"text": "Ada"}, ACME | {"text": "Acme", "links": []}]
    for method, outcome in (("majority", "majority"), ("best", "inferred")):
        Study.objects.update(method=method)
        row = exported(turnout, tmp_path, "labels")[0]
        assert (row["names"], row["names_outcome"], row["names_votes"]) == (expected, outcome, 3)


def test_review_flags_who_marks_nothing_or_agrees_far_less(turnout, tmp_path):
    study = study_with(MARK, [[ADA, ACME]] * 4 + [[], [PARIS]], TOPIC, items=12)
    rows = {row["outside_id"]: row for row in worker_rows(study)}
    assert not rows["0"]["flags"] and rows["0"]["span_agreement"]["names"] == pytest.approx(
        2 * 4.2 / (7 + 5.2)
    )
    assert rows["4"]["flags"][0].startswith("Marked nothing in names 100%")
    assert rows["5"]["flags"] == ["Agrees with others on spans in names at 0%; most reach 69%."]
    assert exported(turnout, tmp_path, "workers")[0]["names_agreement"] == 0


@pytest.mark.parametrize("flags", [[], ["--type", "spans", "--method", "best"]])
def test_a_file_of_votes(flags, turnout, tmp_path):
    votes = [
        {"item": "a", "worker": f"w{n}", "text": TEXT, "spans": s} for n, s in enumerate([[ADA], [ADA], []])
    ]
    (tmp_path / "votes.jsonl").write_text("\n".join(map(json.dumps, votes)))
    found = turnout("agreement", tmp_path / "votes.jsonl", *flags, "--labels-out", tmp_path / "out.jsonl")
    assert (found["type"], found["votes"], found["span_f1"]["value"]) == ("spans", 3, 0.5)
    assert found["krippendorff_alpha"]["value"] == pytest.approx(1 - 20 * 2 / (2 * 2 * 19))
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["item"], row["spans"]) == ("a", [ADA])


def test_spans_that_differ_by_a_space_are_told_apart(turnout):
    study_with(MARK, [[span(40, 44, "Firm")], [span(39, 44, "Firm")]], items=1)
    (item,) = turnout("report", "study")["disputed"]
    assert [answer["text"] for answer in item["answers"]] == ["␣Acme", "Acme"]


def test_without_two_votes_on_an_item_the_reason_is_given_once(turnout, tmp_path):
    study_with(MARK, [[ADA, ACME]])
    report = turnout("report", "study", "--out", out := tmp_path / "report.html")
    assert as_text(report).count("no item has two votes") == 1
    assert "Agreement among workers" not in out.read_text()


def test_a_kappa_below_chance_is_plotted_there(turnout, tmp_path):
    study_with(MARK, [[ADA], [ADA | {"label": "Firm"}]])
    turnout("report", "study", "--out", out := tmp_path / "report.html")
    assert "<span>−0.25</span>" in out.read_text()


@pytest.mark.parametrize("given", [[ADA, ACME], [ADA, ACME | {"label": ""}]])
def test_an_export_of_fixed_spans_has_the_figures_of_its_report(given, turnout, tmp_path):
    study_with(FIXED | {"relations": ["at"]}, [LINKED, LINKED, [ADA, ACME]], given=given)
    exported(turnout, tmp_path, "votes")
    report, found = turnout("report", "study"), turnout("agreement", tmp_path / "out.jsonl")
    keys = ["span_f1", "krippendorff_alpha", "paired_label_agreement", "label_f1", "relation_f1"]
    assert [found[key] for key in keys] == [report[key] for key in keys]
    assert "Span F1, exact              undefined (the spans were given)" in span_lines(found)
