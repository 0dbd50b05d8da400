import numpy as np
import pandas as pd
import pytest
import torch

from errors import UserError
from jobs.progress import silent
from jobs.queueing import wait_for
from modeling.catalogue import model_class, read_settings
from modeling.papers import start_tables
from modeling.tweets.bilstm import Network
from modeling.tweets.experiment import Experiment
from modeling.tweets.lexicons import specific_words
from modeling.tweets.topics import CATEGORIES, topic_scores
from modeling.vectors import DEFAULT, hub_file
from tests.conftest import missing
from tests.modeling.planted import FILLER, planted_texts

SIGNALS = ["seriously", "please", "perhaps"]
TINY = {"layers": 2, "hidden": 12, "rate": 0.01, "epochs": 6}
MODELS = [
    ("svm_features", {"features": "unigrams,attributes,subjectivity,lda,embedding"}, "text"),
    ("svm_features", {"features": "post_question,unigrams:prior,nouns:prior+prior_snippet"}, "prior"),
    ("bilstm", TINY, "text"),
    ("bilstm", {**TINY, "prior": True}, "prior"),
]


@pytest.fixture
def vectors(tmp_path):
    draw = np.random.default_rng(0)
    lines = [" ".join([word, *map(str, draw.normal(size=16))]) for word in FILLER + SIGNALS]
    (tmp_path / "glove.txt").write_text("\n".join(lines))
    return str(tmp_path / "glove.txt")


@pytest.fixture
def hub():
    try:
        hub_file(DEFAULT, "model.safetensors")
    except UserError:
        missing("The Hugging Face hub")


def planted(column, count=300):
    """One word in that column gives each of three labels away."""
    draw = np.random.default_rng(1)
    targets = draw.integers(3, size=count)
    filler = {
        name: [" ".join(draw.choice(FILLER, draw.integers(1, 4))) for _ in targets]
        for name in ("text", "prior")
    }
    filler[column] = [
        f"{text} {SIGNALS[target]}" for text, target in zip(filler[column], targets, strict=True)
    ]
    return pd.DataFrame(filler), targets


def make(name, settings):
    kind = model_class(name)
    return kind(read_settings(kind.Settings, settings))


@pytest.mark.parametrize(("name", "settings", "column"), MODELS)
def test_a_model_learns_a_planted_signal_and_reloads(tmp_path, vectors, name, settings, column):
    examples, targets = planted(column)
    model, again = (make(name, {**settings, "vectors": vectors}) for _ in range(2))
    model.fit(examples[:150], targets[:150])
    scores = model.scores(examples[150:])
    assert np.mean(scores.argmax(axis=1) == targets[150:]) > 0.9
    assert "Word vectors are from glove.txt." in model.notes
    model.save(tmp_path)
    again.load(tmp_path)
    assert again.scores(examples[150:157]) == pytest.approx(scores[:7], abs=1e-5)
    assert again.scores(pd.DataFrame({"text": ["#only"], "prior": ""})).sum() == pytest.approx(1)


@pytest.mark.parametrize(("name", "settings", "column"), MODELS[::2])
def test_a_model_stays_at_chance_on_shuffled_labels(vectors, name, settings, column):
    examples, targets = planted(column, 450)
    targets = np.random.default_rng(2).permutation(targets)
    model = make(name, {**settings, "vectors": vectors})
    model.fit(examples[:150], targets[:150])
    assert 0.23 < np.mean(model.scores(examples[150:]).argmax(axis=1) == targets[150:]) < 0.43


def test_the_network_equals_pytorchs_bidirectional_lstm_on_unpadded_texts():
    torch.manual_seed(0)
    ours, plain = Network(5, 6, 3, 0, 2), torch.nn.LSTM(5, 6, 3, bidirectional=True)
    plain.load_state_dict(
        {
            f"{name[:-1]}{layer}{suffix}": weights
            for suffix, layers in [("", ours.onwards), ("_reverse", ours.backwards)]
            for layer, lstm in enumerate(layers)
            for name, weights in lstm.state_dict().items()
        }
    )
    texts, lengths = torch.randn(3, 7, 5), torch.tensor([7, 1, 4])
    expected = [
        ours.output(plain(text[:n])[0].relu().amax(dim=0)) for text, n in zip(texts, lengths, strict=True)
    ]
    torch.testing.assert_close(ours(texts, lengths), torch.stack(expected))


def test_the_default_topics_and_concrete_words(db, hub):
    texts = ["What a touchdown by the Packers", "My puppy chased a cat", "@ann"]
    sport, pets, empty = topic_scores(texts, DEFAULT, silent)
    assert [list(CATEGORIES)[row.argmax()] for row in (sport, pets)] == ["Sports", "Pets & Animals"]
    assert not empty.any()
    assert specific_words("").second & {"spoon", "horse", "honesty", "perhaps"} == {"spoon", "horse"}


def test_a_drawn_split_has_the_papers_proportions_and_whole_threads():
    examples = pd.DataFrame({"thread": [str(n // 2) for n in range(1000)], "label": ["IQ", "RQ"] * 500})
    drawn = Experiment(examples.assign(text="", split=""), seed=0)
    assert (len(drawn.learn), len(drawn.score)) == (642, 200)
    assert not set(drawn.learn["thread"]) & set(drawn.score["thread"])


@pytest.mark.django_db(transaction=True)
def test_the_tables(hub):
    dataset = planted_texts(splits=("train", "train", "dev"))
    dataset.items.filter(key="2").update(fields={"text": "seriously seriously"}, truth="IQ")
    for item in dataset.items.all():
        item.fields["prior"] = "Our football team won the match"
        item.save()
    dataset.columns_json |= {"names": ["prior", "text"], "context": [["prior", "Before it"]]}
    dataset.save()
    first, second, by_label, topics, errors = wait_for(start_tables(dataset, 0, {"epochs": 1}))["tables"]
    assert [len(table["rows"]) for table in (first, second, by_label)] == [9, 7, 3]
    assert not any("not run" in row for row in first["rows"] + second["rows"])
    assert float(second["rows"][-1][3]) > 90 and second["rows"][-1][4].endswith("75.5")
    assert [row[:2] for row in topics["rows"]] == [["Sports", "120"]]
    assert ["2", "IQ", "RQ"] in [row[:3] for row in errors["rows"]]
    assert any("stand in for MPQA" in note for note in first["notes"])


@pytest.mark.django_db(transaction=True)
def test_a_missing_resource_costs_only_the_rows_that_need_it(vectors, tmp_path, monkeypatch):
    monkeypatch.delenv("TURNOUT_GOOGLE_API_KEY", raising=False)
    settings = {
        "vectors": vectors,
        "topics": "google",
        "norms": str(tmp_path / "absent.csv"),
        "bilstm": False,
    }
    tables = wait_for(start_tables(planted_texts(), 0, settings))["tables"]
    not_run = [row[0] for row in tables[0]["rows"] if row[3] == "not run"]
    assert not_run == ["BiLSTM(QT)", "+ Specific(QT)", "+ GTopic(QT)", "+ ALL topic features (QT-SVM)"]
    assert all("not run" in row for table in tables[1:] for row in table["rows"])
    assert any("TURNOUT_GOOGLE_API_KEY" in note for note in tables[3]["notes"])
