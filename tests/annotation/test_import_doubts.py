"""Files that could be stored wrongly in a study. The votes are simulated."""

import pytest
from django.core.management import CommandError

from annotation.models import Study
from tabular.votes import read_votes
from tests.tabular.shapes import save_csv, save_lines
from tests.tabular.test_cases import CASES

pytestmark = pytest.mark.django_db


def agreements(report):
    return {(each["first"], each["second"]): each["agreement"]["value"] for each in report["rater_pairs"]}


def test_the_models_column_is_read_and_not_the_known_labels(turnout):
    turnout("import_votes", "s", CASES / "gold-read-as-prediction/team.csv")
    assert (
        turnout("import_predictions", "s", CASES / "gold-read-as-prediction/pred.csv")["reading"]["label"]
        == "pred"
    )
    assert agreements(turnout("report", "s"))["Crowd", "pred"] == pytest.approx(0.683, abs=0.001)


def test_a_prediction_that_is_no_option_counts_as_wrong_only_if_the_user_says_so(turnout, tmp_path):
    rows = [["item", "worker", "label"], "1ay", "2an", "3ay", "4an"]
    turnout("import_votes", "s", save_csv(tmp_path / "v.csv", rows))
    path = save_csv(tmp_path / "m.csv", [["item", "label"], "1y", "2n", "3y", ["4", "Sorry"]])
    with pytest.raises(CommandError, match="'Sorry' is not a label"):
        turnout("import_predictions", "s", path)
    for meaning, share in (("*", 0.75), ("", 1), ("y", 0.75)):
        turnout("import_predictions", "s", path, "--match", f"*={meaning}", "--replace")
        assert agreements(turnout("report", "s"))["Crowd", "m"] == share


def test_a_true_label_that_nobody_voted_for_is_an_option(turnout, tmp_path):
    rows = [["item", "worker", "label", "gold"], "1aaa", "2abb", "3abc", "4aaa"]
    turnout("import_votes", "s", save_csv(tmp_path / "v.csv", rows))
    assert agreements(turnout("report", "s"))["Crowd", "Dataset label"] == 0.75


def test_user_1_of_another_install_is_not_taken_for_the_first(turnout):
    folder = CASES / "label-studio-project-each/installs"
    turnout("import_votes", "s", folder / "ann.json")
    with pytest.raises(CommandError, match="--worker file if this is someone else's file"):
        turnout("import_votes", "s", folder / "bob.json")
    assert turnout("import_votes", "s", folder / "bob.json", "--worker", "file")["added"] == 12


def test_a_tools_own_ids_are_not_taken_for_the_datasets(turnout, tmp_path):
    path = CASES / "label-studio-project-each/projects/ann.json"
    right = dict(read_votes(path).votes[["text", "label"]].to_numpy().tolist())
    turnout(
        "import_items",
        "d",
        save_lines(tmp_path / "items.jsonl", [{"text": text} for text in reversed(right)]),
    )
    turnout("create_study", "s", "--dataset", "d", "--file", CASES / "doccano-per-annotator/study.toml")
    turnout("import_votes", "s", path)
    assert {v.item.fields["text"]: v.answers["label"] for v in Study.objects.get().votes.all()} == right


def test_a_remark_box_does_not_stand_in_for_the_question(turnout, tmp_path):
    def export(name):
        def task(n):
            answers = [
                ("tone", "choices", "choices", "ab"[n % 2]),
                ("label", "textarea", "text", f"Note {n}"),
            ]
            result = [
                {"from_name": q, "type": kind, "value": {key: [said]}} for q, kind, key, said in answers
            ]
            return {
                "id": n,
                "data": {"text": f"Text {n}"},
                "annotations": [{"completed_by": 1, "result": result}],
            }

        return save_lines(tmp_path / name, [[task(n) for n in range(4)]])

    turnout("import_votes", "s", export("people.json"))
    assert Study.objects.get().votes.order_by("id")[0].answers == {"label": "a", "label_2": "Note 0"}
    turnout("import_predictions", "s", export("model.json"), "--name", "m")
    assert agreements(turnout("report", "s"))["Crowd", "m"] == 1


def test_an_mturk_study_keeps_its_inputs(turnout, tmp_path):
    header = ["HITId", "WorkerId", "Input.topic", "Input.post1", "Input.post2", "Answer.q1", "Answer.q2"]
    turnout(
        "import_votes",
        "s",
        save_csv(tmp_path / "b.csv", [header, ["H", "w", "Cats", "One", "Two", "y", "n"]]),
    )
    fields = [item.fields for item in Study.objects.get().dataset.items.order_by("id")]
    assert fields == [{"topic": "Cats", "post": "One"}, {"topic": "Cats", "post": "Two"}]
