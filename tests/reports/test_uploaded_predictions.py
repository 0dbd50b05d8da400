"""Uploaded predictions beside other runs, and beside the study's match."""

import pytest
from django.core.management import CommandError

from annotation.models import Study
from modeling.models import Run
from tests.reports.matching import VOTED, agreements, menus, trained
from tests.support.forms import Tab

REFUSING = ["refused", *VOTED[1:]]


@pytest.fixture
def upload(turnout, tmp_path):
    def run(labels, *flags, name="gpt"):
        (tmp_path / "m.csv").write_text("id,label\n" + "".join(f"i{n},{x}\n" for n, x in enumerate(labels)))
        return turnout("import_predictions", "s", tmp_path / "m.csv", "--name", name, *flags)

    return run


@pytest.fixture
def score(turnout):
    """A model's agreement with the crowd, and on how many items. None while it is not scored."""
    return lambda name="gpt": agreements(turnout("report", "s")).get(("Crowd", name))


def as_the_first_release_stored():
    """It kept any label, and no choice."""
    Run.objects.update(settings={})


@pytest.mark.parametrize("trained_first", [True, False])
def test_an_uploaded_run_and_a_trained_one_of_one_name_both_stand(make, upload, score, trained_first):
    make(VOTED)
    steps = [lambda: trained(VOTED), lambda: upload(["Yes"] * 12, name="svm")]
    for step in steps if trained_first else reversed(steps):
        step()
    assert score(str(Run.objects.get(study=None))) == (1, 12)
    assert score(str(Run.objects.exclude(study=None).get())) == (0.5, 12)


def test_a_model_that_was_trained_again_names_the_run_that_it_follows(make, turnout):
    make(VOTED)
    trained(VOTED), trained(VOTED)
    [note] = [rater["note"] for rater in turnout("report", "s")["raters"] if rater["name"] == "svm"]
    assert f"in place of run {Run.objects.earliest('id').id}" in note


def test_a_refusal_can_be_made_to_count_as_wrong_and_back(make, upload, score, turnout):
    make(VOTED), upload(REFUSING, "--match", "*=*"), as_the_first_release_stored()
    assert score() is None
    assert turnout("match", "s", "--wrong", "refused")["wrong"] == ["refused"]
    assert score() == (pytest.approx(11 / 12), 12)
    assert turnout("match", "s", "refused=Yes")["wrong"] == [] and score() == (1, 12)
    assert turnout("match", "s", "--wrong", "refused")["match"] == {} and score()[0] < 1
    assert turnout("match", "s", "--undo", "refused")["unmatched"] == {"refused": 1}


def test_the_form_counts_a_refusal_as_wrong(make, upload, score, staff):
    make(VOTED), upload(REFUSING, "--match", "*=*"), as_the_first_release_stored()
    tab = Tab(staff, "/studies/s/report/")
    assert tab.text.count("Counts as wrong") == 1
    assert "Saved." in tab.press("Save the matches", **{menus(tab)[0]: "wrong"}).text
    assert score() == (pytest.approx(11 / 12), 12)
    tab = Tab(staff, "/studies/s/match/")
    assert "Nothing had changed" in tab.press("Save the matches").text
    Tab(staff, "/studies/s/match/").press("Save the matches", **{menus(tab)[-1]: "="})
    assert score() == (1, 11)


def test_a_known_label_is_never_wrong_and_its_match_leaves_a_models_refusals(make, upload, score, turnout):
    make(["refused", *VOTED[1:]])
    with pytest.raises(CommandError, match="No model"):
        turnout("match", "s", "--wrong", "refused")
    upload(REFUSING, "--match", "*=*")
    turnout("match", "s", "refused=")
    assert score() == (pytest.approx(11 / 12), 12)


def test_the_same_predictions_with_a_new_choice_take_effect(make, upload, score):
    make(VOTED), upload(REFUSING, "--match", "*=*"), as_the_first_release_stored()
    assert score() is None
    assert "nothing changed" not in upload(REFUSING, "--match", "*=*")["notes"][-1]
    assert score() == (pytest.approx(11 / 12), 12) and Run.objects.count() == 1


def test_predictions_follow_the_studys_match_unless_told_otherwise(make, upload, score):
    make(own='match = { entailment = "Yes", unknown = "" }')
    said = ["entailment", "No", "entailment", "unknown"]
    assert upload(said)["reading"]["match"] == {"entailment": "Yes", "unknown": ""}
    assert score() == (1, 3)
    upload(said, "--match", "unknown=unknown", "--replace")
    assert score() == (0.75, 4)


def test_numbers_are_read_in_the_spelling_that_they_show(make, upload, score):
    make("012012", "123123", [1, 2, 3], own='match = { 0 = "1", 1 = "2", 2 = "3" }')
    upload("012012", name="data"), upload("123123", name="options")
    assert score("data") == score("options") == (1, 6)
    with pytest.raises(CommandError, match="'1', '2'"):
        upload("12")


def test_shifted_numbers_are_all_asked_about(make, upload, score, bring):
    make("123123", "123123", [1, 2, 3])
    for flags, asked in (([], "'0', '1', '2'"), (["--match", "0=1"], "'1', '2'")):
        with pytest.raises(CommandError, match=asked):
            upload("012012", *flags)
    with pytest.raises(CommandError, match="'0', '1'"):
        bring("s", "item,worker,label\ni0,c,0\ni1,c,1\n")
    upload("012012", *["--match", "0=1", "--match", "1=2", "--match", "2=3"])
    upload("023123", "--match", "0=1", name="stray")
    upload("02", "--match", "0=", name="gap")
    assert (score(), score("stray"), score("gap")) == ((1, 6), (1, 6), (1, 1))


def test_a_partial_match_of_shifted_known_labels_gives_no_figure(make, turnout):
    make("012012", "123123", [1, 2, 3])
    assert turnout("match", "s", "0=1")["unmatched"] == {"1": 2, "2": 2}
    assert agreements(turnout("report", "s")) == {}
    turnout("match", "s", "1=2", "2=3")
    assert agreements(turnout("report", "s")) == {("Crowd", "Dataset label"): (1, 6)}


def test_stored_predictions_that_count_from_0_go_through_the_whole_match(make, upload, score, turnout):
    make([""] * 6, "123123", [1, 2, 3])
    trained("012012", study=Study.objects.get())
    assert turnout("match", "s", "0=1")["unmatched"] == {"1": 2, "2": 2} and score("svm") is None
    turnout("match", "s", "1=2", "2=3")
    assert score("svm") == (1, 6)
