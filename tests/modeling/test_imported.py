import pandas as pd
import pytest
from django.core.management import CommandError

from errors import UserError
from modeling.imported import RunExists, import_file, import_models
from modeling.models import Prediction, Run
from tabular.reading import VoteReading
from tests.support.studies import pair_study, text_study


def predictions():
    return list(Prediction.objects.order_by("item_id").values_list("item__key", "label", "confidence"))


def test_each_model_in_a_file_is_a_run(turnout, real_data):
    folder = real_data / "alt_test/mtbench"
    turnout("import_votes", "bench", folder / "human_annotations.json")
    for _ in range(2):
        result = turnout("import_predictions", "bench", folder / "llm_annotations.json")
    assert [run["predictions"] for run in result["runs"]] == [120] * 6
    assert (Run.objects.count(), Prediction.objects.count()) == (6, 720)


def test_the_file_that_predict_writes(turnout, tmp_path, staff):
    text_study()
    other = "IQ"
    (tmp_path / "mine.csv").write_text(f"id,label,score\nt0,rq,0.75\nt1,{other},0.125\nt9,RQ,0.5\n")
    result = turnout("import_predictions", "study", tmp_path / "mine.csv")
    assert predictions() == [("t0", "RQ", 0.75), ("t1", other, 0.875)]
    assert "mine: items not in the dataset were left out: 1." in result["notes"]
    assert "Imported from mine.csv" in staff.get("/datasets/study/models/").text
    with pytest.raises(CommandError, match="no model to apply"):
        turnout("predict", Run.objects.get().id, tmp_path / "mine.csv", "--out", tmp_path / "out.csv")


def test_a_pair_is_chosen_by_letter_or_by_question(db):
    study = pair_study()
    import_models(study, {"m": pd.DataFrame({"item": ["p0", "p1"], "label": ["b", "apple-1"]})})
    assert predictions() == [("p0", "B", None), ("p1", "B", None)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            {"item": "p0", "label": "apple-1"},
            "not a label of pairs for the item p0: the question label takes one of A, B",
        ),
        ({"item": "q0", "label": "A"}, "none of the items"),
        ({"item": "p0", "label": "A", "confidence": 85}, "from 0 to 1"),
        ({"item": "p0", "label": None}, "no predictions"),
    ],
)
def test_a_refused_import_leaves_the_earlier_one(db, row, message):
    study = pair_study()
    import_models(study, {"m": pd.DataFrame([{"item": "p0", "label": "A", "confidence": 0.6}])})
    with pytest.raises(UserError, match=message):
        import_models(study, {"m": pd.DataFrame([row])})
    assert predictions() == [("p0", "A", 0.6)]


def test_a_run_is_replaced_only_when_the_user_says_so(turnout, tmp_path):
    study, file = text_study(), tmp_path / "gpt.csv"
    file.write_text("id,label\nt0,RQ\nt1,IQ\n")
    first = turnout("import_predictions", "study", file)
    again = turnout("import_predictions", "study", file)
    assert again["runs"] == first["runs"] and "nothing changed" in again["notes"][-1]

    file.write_text("id,model,label\nt0,new,IQ\nt2,gpt,IQ\n")
    with pytest.raises(RunExists, match="--replace") as refused:
        import_file(study, file, VoteReading())
    assert refused.value.models == ["gpt"] and "--" not in refused.value.problem
    assert predictions() == [("t0", "RQ", None), ("t1", "IQ", None)]
    turnout("import_predictions", "study", file, "--replace")
    assert predictions() == [("t0", "IQ", None), ("t2", "IQ", None)]
