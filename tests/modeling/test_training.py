import pandas as pd
import pytest
from django.core.management import CommandError
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st

from annotation.models import Item
from modeling.holdout import plan
from modeling.models import Prediction
from tests.modeling.planted import planted_questions, planted_texts
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("model", ["svm", "logreg"])
def test_a_model_learns_a_planted_signal_and_reloads(turnout, tmp_path, model):
    planted_texts(splits=("train", "train", "dev"))
    trained = turnout("train", "planted", "--model", model)
    assert (trained["metrics"]["scored_on"], trained["metrics"]["n"]) == ("dev", 40)
    assert trained["metrics"]["macro_f1"] > 0.95

    pd.DataFrame(Item.objects.filter(split="dev").values("id", text=F("fields__text"))).to_csv(
        tmp_path / "in.csv", index=False
    )
    assert (
        turnout("predict", trained["run"], tmp_path / "in.csv", "--out", tmp_path / "out.csv")["items"] == 40
    )
    for id_, label, score in pd.read_csv(tmp_path / "out.csv").itertuples(index=False):
        stored = Prediction.objects.get(item_id=id_)
        assert (label, max(score, 1 - score)) == (stored.label, pytest.approx(stored.confidence, abs=1e-5))
        assert (score > 0.5) == (label == "RQ")


def test_stored_predictions_stay_at_chance_on_labels_that_can_only_be_memorised(turnout):
    dataset = planted_texts(300, shuffled=True)
    turnout("train", "planted", "--model", "logreg")
    right = [label == truth for label, truth in dataset.items.values_list("predictions__label", "truth")]
    assert len(right) == 300 and 0.38 < sum(right) / 300 < 0.62


@pytest.mark.parametrize(("shared_signal", "accuracy"), [(True, 1), (False, 0.5)])
def test_a_pairs_whole_thread_is_held_out(turnout, shared_signal, accuracy):
    planted_questions(shared_signal=shared_signal)
    assert turnout("train", "planted", "--model", "logreg")["metrics"]["pair_accuracy"] == accuracy


@given(
    st.lists(
        st.tuples(st.sampled_from("abcdefg"), st.sampled_from(["", "x"]), st.sampled_from(["train", "dev"]))
    )
)
def test_every_example_is_scored_once_and_never_by_its_own_model(rows):
    rows = [("a", "x", "train"), ("b", "x", "train"), *rows]
    examples = pd.DataFrame(rows, columns=["thread", "label", "split"]).assign(prior="")
    examples["text"] = [f"Text {n}" for n in range(len(rows))]
    folds, final = plan(examples, seed=0)
    assert sorted(row for fold in [*folds, final] for row in fold.score) == list(range(len(rows)))
    assert not set(final.learn) & set(final.score)
    for fold in folds:
        assert not set(examples["thread"][fold.learn]) & set(examples["thread"][fold.score])


def test_a_dataset_without_labels_learns_from_the_crowd(turnout):
    study = text_study(30, text="Is this question {}?", votes_per_item=1)
    Item.objects.update(truth="")
    with pytest.raises(CommandError, match="no labels to learn from"):
        turnout("train", "study", "--model", "svm")
    visitor = Visitor(study)
    for n in range(20):
        visitor.vote(["IQ", "RQ"][n % 2])
    assert turnout("train", "study", "--model", "svm")["metrics"]["n"] == 20
    assert Prediction.objects.count() == 30


def test_the_svm_matches_the_paper_on_its_dev_split(turnout, real_data):
    turnout("import_items", "zr", real_data / "rhetorical/zhuang_riloff.csv")
    metrics = turnout("train", "zr", "--model", "svm")["metrics"]
    assert metrics["n"] == 797 and metrics["macro_f1"] == pytest.approx(0.689, abs=0.01)
