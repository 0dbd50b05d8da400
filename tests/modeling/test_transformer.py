import pandas as pd
import pytest
from django.core.management import CommandError
from django.db.models import F

from annotation.models import Item
from modeling.models import Run
from tests.modeling.planted import planted_texts
from tests.modeling.tiny import tiny_encoder

pytestmark = pytest.mark.django_db(transaction=True)

SETTINGS = {"transformer": ["rate=0.003"], "probe": []}


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("model", SETTINGS)
def test_it_learns_a_planted_signal_and_nothing_from_shuffled_labels(turnout, tmp_path, model, shuffled):
    planted_texts(400, shuffled, splits=("train", "dev"))
    settings = [
        f"--set={change}" for change in [f"encoder={tiny_encoder(tmp_path / 'tiny')}", *SETTINGS[model]]
    ]
    trained = turnout("train", "planted", "--model", model, *settings)
    assert trained["metrics"]["accuracy"] == pytest.approx(0.5 if shuffled else 1, abs=0.1)

    run = Run.objects.get()
    assert run.predictions.count() == 200 and not run.predictions.filter(item__split="train").exists()
    assert run.settings["prior"] is True and not list(run.folder.rglob("*.bin"))
    pd.DataFrame(Item.objects.filter(split="dev").values("id", text=F("fields__text"))).to_csv(
        tmp_path / "in.csv", index=False
    )
    turnout("predict", run.id, tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    reloaded = dict(pd.read_csv(tmp_path / "out.csv")[["id", "label"]].values)
    assert reloaded == dict(run.predictions.values_list("item_id", "label"))


@pytest.mark.parametrize(
    ("change", "message"),
    [("epoch=2", "no setting epoch;"), ("epochs=0", "not valid"), ("epochs", "name=value")],
)
def test_a_wrong_setting_is_named(turnout, change, message):
    planted_texts(10)
    with pytest.raises(CommandError, match=message):
        turnout("train", "planted", "--model", "transformer", "--set", change)
