"""How the tables that models learn from, label and look words up in are read."""

import pytest
from django.core.management import CommandError

from errors import UserError
from modeling.models import Run
from modeling.tweets.resource_table import resource_table

pytestmark = pytest.mark.django_db(transaction=True)
TEXTS = [(f"{'good fine' if n % 2 else 'bad poor'} lamp {n}", n % 2) for n in range(40)]


@pytest.fixture
def train(turnout, tmp_path):
    def run(name, ending=""):
        path = tmp_path / f"{name}.csv"
        path.write_text("text,label\n" + "".join(f"{text},{label}{ending}\n" for text, label in TEXTS))
        turnout("import_items", name, path)
        return Run.objects.get(id=turnout("train", name, "--model", "logreg")["run"])

    return run


def test_labels_saved_as_floats_train_and_score_as_whole_numbers_do(train):
    whole, floats = train("whole"), train("floats", ".0")
    assert (floats.labels, floats.metrics) == (["0", "1"], whole.metrics)


def test_predict_is_told_how_to_read_its_table(turnout, train, tmp_path):
    (tmp_path / "new.csv").write_text("id;review\n1;good fine desk\n1;bad poor desk\n")
    predict = ("predict", train("d").id, tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    with pytest.raises(CommandError, match="--number-rows"):
        turnout(*predict)
    with pytest.raises(CommandError, match="give --text, from id, review"):
        turnout(*predict, "--number-rows")
    reading = turnout(*predict, "--number-rows", "--text", "review", "--header", "1")["reading"]
    assert reading.items() >= {"separator": "semicolon", "id": "none", "text": "review"}.items()
    assert [line[:3] for line in (tmp_path / "out.csv").read_text().splitlines()[1:]] == ["1,1", "2,0"]


def test_a_lexicon_keeps_every_word_and_is_asked_nothing(tmp_path):
    path = tmp_path / "norms.csv"
    path.write_text("word,conc\napple,600\nidea,200\ndog,610\nTotal,300\n")
    assert resource_table(str(path), ["word"]).column("word")[-1] == "Total"
    path.write_text("word,x;word\na,b;c\nd,e;f\n")
    with pytest.raises(UserError, match="could be separated") as refused:
        resource_table(str(path), ["word"])
    assert "--" not in str(refused.value)
