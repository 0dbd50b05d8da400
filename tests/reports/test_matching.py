"""Known labels that are not among the options are matched by the user, and never dropped or scored as wrong."""

import csv
import json

import pytest
from django.core.management import CommandError

from annotation.models import Item, Study
from annotation.studies.design import design_of
from annotation.studies.editing import add_items, create_study
from errors import UserError
from modeling.examples import examples_of_question
from tests.reports.matching import NLI, VOTED, agreements, menus, trained
from tests.support.forms import Tab


@pytest.mark.parametrize("spelled", ["{}.0", '["{}"]', "{}E+00"])
def test_another_spelling_needs_no_match(make, turnout, spelled):
    assert make([*map(spelled.format, "101"), "NA"], "1010", [0, 1])["notes"] == []
    assert agreements(turnout("report", "s")) == {("Crowd", "Dataset label"): (1, 3)}


def test_no_form_of_the_report_has_a_figure_until_every_label_is_matched(make, turnout, staff, tmp_path):
    [note] = make()["notes"]
    assert "“entailment” on 6 items, “unknown” on 2 items" in note and "turnout match s LABEL=OPTION" in note
    assert turnout("match", "s")["unmatched"] == {"entailment": 6, "unknown": 2}
    assert turnout("match", "s", "Entailment=yes")["match"] == {"entailment": "Yes"}
    report = turnout("report", "s")
    assert (report["rater_pairs"], report["scores"], report["unmatched_labels"]) == ([], [], {"unknown": 2})
    assert "“unknown” on 2 items" in report["conclusions"][0]
    for path in ("report.html", "report.tex", "export/card.md"):
        text = staff.get(f"/studies/s/{path}").text
        assert "on 2 items" in text and "turnout match s" in text
        assert "Dataset label" not in text and "<select" not in text

    turnout("match", "s", "unknown=")
    assert agreements(staff_report := json.loads(staff.get("/studies/s/report.json").text)) == {
        ("Crowd", "Dataset label"): (1, 10)
    }
    assert not staff_report["unmatched"]
    assert "“entailment” counts as Yes, on 6 items" in staff.get("/studies/s/export/card.md").text
    rows = csv.DictReader(staff.get("/studies/s/export/labels.csv").text.splitlines())
    assert [row["truth"] for row in rows][:5] == ["Yes", "No", "Yes", "No", ""]
    study = Study.objects.get()
    assert study.events.latest("id").what.endswith("“unknown” is no label")
    assert 'match = { entailment = "Yes", unknown = "" }' in turnout("study_file", "s")["toml"]


def test_mistakes_are_refused(make, turnout):
    make(["<=50K", "No"], [])
    for pair, said in (
        ("<=50K=Perhaps", "takes one of Yes, No"),
        ("x=No", "no known label"),
        ("x", "LABEL="),
    ):
        with pytest.raises(CommandError, match=said):
            turnout("match", "s", pair)
    assert turnout("match", "s", "--question", "label", "<=50K=Yes")["match"] == {"<=50K": "Yes"}
    assert turnout("match", "s", "--undo", "<=50K")["unmatched"] == {"<=50K": 1}


def test_a_study_file_cannot_match_to_what_is_no_option(make):
    with pytest.raises(CommandError, match="'entailment' is matched to 'Yse'"):
        make(own='match = { entailment = "Yse" }')


def test_a_datasets_model_goes_through_the_match_and_a_studys_model_does_not(make, turnout):
    make("012012", "123123", [1, 2, 3])
    trained("112112")
    assert [rater["name"] for rater in turnout("report", "s")["raters"]] == ["Crowd"]
    turnout("match", "s", "0=1", "1=2", "2=3")
    assert agreements(turnout("report", "s"))["Crowd", "svm"] == (pytest.approx(4 / 6), 6)
    trained("123123", study=Study.objects.get())
    assert agreements(turnout("report", "s"))["Crowd", "svm"] == (1, 6)


def test_a_label_that_only_a_model_gives_is_asked_for(make, turnout):
    make(VOTED)
    trained(["yep", *VOTED[1:]])
    report = turnout("report", "s")
    assert (
        list(agreements(report)) == [("Crowd", "Dataset label")] and "“yep” on 1 item" in report["unmatched"]
    )
    turnout("match", "s", "yep=Yes")
    assert agreements(turnout("report", "s"))["Crowd", "svm"] == (1, 12)


def test_no_model_learns_a_question_with_unmatched_labels(make, turnout):
    make()
    study = Study.objects.get()
    with pytest.raises(UserError, match="cannot learn label until"):
        examples_of_question(study, study.task.only)
    turnout("match", "s", "entailment=Yes", "unknown=")
    study.refresh_from_db()
    assert examples_of_question(study, study.task.only).frame["label"].tolist() == VOTED


def test_gold_follows_the_match_and_keeps_its_items(make, turnout):
    def gold(study):
        ids = [i for page in study.pages.filter(purpose="check") for i in page.item_ids]
        return {item.fields["text"]: item.references for item in Item.objects.filter(id__in=ids)}

    make(NLI * 2, [], top="gold = 12\nitems = 2", own='match = { entailment = "Yes", unknown = "" }')
    study = Study.objects.get()
    drawn = gold(study)
    assert len(drawn) == 12 and all(r == {"label": VOTED[int(t[5:]) % 6]} for t, r in drawn.items())
    turnout("match", "s", "entailment=No", "No=", "unknown=Yes")
    now = {text: {"label": "No"} if right["label"] == "Yes" else {} for text, right in drawn.items()}
    study.refresh_from_db()
    assert gold(study) == now == gold(create_study("copy", study.dataset, design_of(study)))
    add_items(study, 100)
    asked = study.dataset.items.filter(id__in=[i for page in study.work_pages for i in page.item_ids])
    assert len(asked) == 12 and not {item.fields["text"] for item in asked} & set(drawn)
    turnout("match", "s", "--ignore-column")
    assert not any(gold(study).values())


def test_a_study_file_does_not_open_with_gold_that_is_silently_ungraded(make, turnout, tmp_path):
    def again():
        turnout("study_file", "s", "--out", file := tmp_path / "again.toml")
        return turnout("create_study", "t", "--file", file, "--data", tmp_path / "items.csv", "--check")

    make(NLI * 2, [], top="gold = 12\nitems = 2", own='match = { entailment = "Yes", unknown = "" }')
    turnout("match", "s", "--undo", "entailment")
    with pytest.raises(CommandError, match="'entailment', which is no answer"):
        again()
    turnout("match", "s", "entailment=")
    assert "are not graded" in again()["notes"][-1]
    turnout("match", "s", "--ignore-column")
    with pytest.raises(CommandError, match="none would be graded"):
        again()


def test_the_report_page_matches_once_and_refuses_an_old_tab(make, staff):
    make()
    tab, old = Tab(staff, "/studies/s/report/"), Tab(staff, "/studies/s/report/")
    entailment, unknown, _ = menus(tab)
    done = tab.press("Save the matches", **{entailment: "=Yes", unknown: "="})
    assert "Crowd and Dataset label agree on 100" in done.text and "/match/?question=label" in done.text
    assert "someone has changed this match" in old.press("Save the matches", **{entailment: "=No"}).text
    assert "Nothing had changed" in Tab(staff, "/studies/s/match/").press("Save the matches").text
    assert Study.objects.get().task.only.match == {"entailment": "Yes", "unknown": ""}


def test_hundreds_of_labels_take_one_step_and_viewers_learn_none(make, staff, researcher):
    make([f"secret {n}" for n in range(300)], column="answer_key")
    viewer = researcher("vi", s="viewer")

    def assert_no_leak():
        for path in ("", "report/", "report.html", "report.json", "report.tex", "export/card.md"):
            assert "secret" not in viewer.get(f"/studies/s/{path}").text
        assert "secret" not in viewer.get("/studies/s/export/labels.csv").text

    assert "300 labels on 300 items" in viewer.get("/studies/s/report/").text
    assert viewer.get("/studies/s/match/").status_code == viewer.post("/studies/s/match/").status_code == 403
    assert_no_leak()
    tab = Tab(staff, "/studies/s/report/")
    assert len(menus(tab)) == 40 and "See all 300 labels" in tab.text
    assert "Labels to match" not in tab.press("This column is not the answer").text
    assert_no_leak()
    tab = Tab(staff, "/studies/s/match/").press("Use this column again")
    assert "of 1 item" in tab.press("Save, and take the rest", **{menus(tab)[0]: "=Yes"}).text
    assert_no_leak()


def test_a_viewer_finds_no_match_in_the_api_or_the_export(turnout, tmp_path, bring, researcher):
    (tmp_path / "items.csv").write_text("id,text,verdict\ni0,Why?,hush-hush\n")
    (tmp_path / "s.toml").write_text(
        'title = "T"\nshow = ["text"]\n[[questions]]\nkey = "label"\ntype = "choice"\nprompt = "So?"\n'
        'options = ["Yes", "No"]\nreference = "verdict"\nmatch = { hush-hush = "Yes" }'
    )
    turnout("import_items", "d", tmp_path / "items.csv")
    turnout("create_study", "s", "--dataset", "d", "--file", tmp_path / "s.toml")
    bring("s", "item,worker,label\ni0,ann,No\n")
    viewer = researcher("vi", s="viewer")
    viewer.defaults["HTTP_AUTHORIZATION"] = f"Bearer {turnout('create_token', 'vi')['token']}"
    for page in (viewer.get("/api/studies/s"), viewer.get("/studies/s/export/votes.csv")):
        assert page.status_code == 200 and b"So?" in page.getvalue() and b"hush" not in page.getvalue()


def test_the_builder_keeps_a_match_while_its_option_remains(make, staff):
    def saved(**typed):
        assert "Saved." in Tab(staff, "/studies/s/settings/").press("Save", **typed).text
        return Study.objects.get().task.only.match

    make(voted=[], own='match = { entailment = "Yes", unknown = "" }')
    assert saved(**{"questions-0-prompt": "Really?"}) == {"entailment": "Yes", "unknown": ""}
    assert saved(**{"questions-0-options-name": ["Aye", "No"]}) == {"unknown": ""}


def test_true_and_1_are_one_label_in_known_labels_votes_and_predictions(make, turnout, tmp_path):
    make("1010", ["TRUE", "FALSE", "1", "0"], ["True", "False"])
    (tmp_path / "m.jsonl").write_text("".join(f'{{"id": "i{n}", "label": {1 - n % 2}}}\n' for n in range(4)))
    turnout("import_predictions", "s", tmp_path / "m.jsonl")
    assert list(agreements(turnout("report", "s")).values()) == [(1, 4)] * 3


def test_a_comparison_takes_arenas_words_everywhere(turnout, tmp_path, bring):
    winners = ["model_a", "tie (bothbad)", "model_b", "both_bad"]
    rows = "".join(f"p{n},One {n},Two {n},{winner}\n" for n, winner in enumerate(winners))
    (tmp_path / "pairs.csv").write_text(f"id,x,y,verdict\n{rows}")
    (tmp_path / "gpt.csv").write_text("id,label\n" + "".join(f"p{n},{w}\n" for n, w in enumerate(winners)))
    (tmp_path / "s.toml").write_text(
        'title = "T"\nshow = []\nchecks = [{ a = "Up", b = "Down", label = "tie (bothbad)" }]\n[[questions]]\n'
        'key = "label"\ntype = "compare"\nprompt = "So?"\nfields = ["x", "y"]\ntie = true\nreference = "verdict"'
    )
    turnout("import_items", "d", tmp_path / "pairs.csv")
    assert turnout("create_study", "s", "--dataset", "d", "--file", tmp_path / "s.toml")["notes"] == []
    bring("s", "item,worker,label\n" + "".join(f"p{n},ann,{w}\n" for n, w in enumerate(winners)))
    turnout("import_predictions", "s", tmp_path / "gpt.csv")
    assert list(agreements(turnout("report", "s")).values()) == [(1, 4)] * 3
