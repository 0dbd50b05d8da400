import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from annotation.models import AmaPost, Dataset
from errors import UserError
from jobs.queueing import wait_for
from modeling.ama.cnn import BaselineCnn, ContextCnn
from modeling.ama.splits import split_over_time
from modeling.papers import start_tables
from pairs.pairing import COLUMNS
from tests.modeling.planted import FILLER

CUES = ["please", "bees", "seriously"]
both = pytest.mark.parametrize("kind", [BaselineCnn, ContextCnn])


@pytest.fixture
def settings_(tmp_path):
    draw, path = np.random.default_rng(0), tmp_path / "vectors.txt"
    path.write_text("".join(f"{w} {' '.join(map(str, draw.normal(size=16)))}\n" for w in FILLER + CUES))
    return {"embeddings": str(path), "epochs": 6, "rate": 0.01}


def planted(count, labels=2):
    """One word, anywhere among up to seven others, gives the label."""
    draw = np.random.default_rng(count)
    targets = draw.integers(labels, size=count)
    texts = [draw.permutation([CUES[t], *draw.choice(FILLER, draw.integers(8))]) for t in targets]
    return pd.DataFrame({"text": [" ".join(words) + "?" for words in texts]}), targets


def fitted(kind, settings, examples, targets, seed=0):
    model = kind(kind.Settings(**settings), seed)
    model.fit(examples, targets)
    return model


@both
@pytest.mark.parametrize("labels", [2, 3])
def test_it_learns_a_planted_signal_and_reloads_without_the_vectors(kind, labels, settings_, tmp_path):
    model = fitted(kind, settings_, *planted(300, labels))
    examples, targets = planted(100, labels)
    scores = model.scores(examples)
    assert np.mean(scores.argmax(axis=1) == targets) > 0.95
    assert model.curve[-1]["seen"] == 1800 and model.curve[-1]["loss"] < model.curve[0]["loss"] / 2
    assert "vectors.txt" in model.notes[0]

    model.save(tmp_path)
    (tmp_path / "vectors.txt").unlink()
    again = kind(model.settings)
    again.load(tmp_path)
    assert np.array_equal(again.scores(examples), scores)


@both
def test_it_stays_at_chance_on_shuffled_labels(kind, settings_):
    examples, targets = planted(900)
    targets = np.random.default_rng(1).permutation(targets)
    scores = fitted(kind, settings_, examples[:300], targets[:300]).scores(examples[300:])
    assert roc_auc_score(targets[300:], scores[:, 1]) == pytest.approx(0.5, abs=0.08)


def test_the_seed_decides_the_model(settings_):
    examples, targets = planted(70)
    a, b, c = (fitted(BaselineCnn, settings_, examples, targets, seed).scores(examples) for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_unknown_words_are_zeros(settings_):
    model = fitted(BaselineCnn, settings_, *planted(70))
    scores = model.scores(pd.DataFrame({"text": ["", "?", "unheard of words all over", "bees"]}))
    assert np.allclose(scores[:3], scores[0]) and not np.allclose(scores[3], scores[0])


@pytest.mark.parametrize(("columns", "score"), [({"facts": "{}"}, 0.5), ({}, 0.2)])
def test_only_an_amas_answered_questions_weigh_four_times_as_much(settings_, columns, score):
    examples = pd.DataFrame({"text": ["cake river?"] * 320, **columns})
    model = fitted(
        BaselineCnn, settings_ | {"dropout": 0, "rate": 0.003}, examples, np.tile([0, 0, 0, 0, 1], 64)
    )
    assert model.scores(examples[:1])[0, 1] == pytest.approx(score, abs=0.08)


@pytest.mark.parametrize(
    ("count", "sizes"), [(2100, [1000, 100, 1000]), (420_219, [100_000, 10_000, 100_000])]
)
def test_splits_are_apart_and_even_over_time(count, sizes):
    times = np.random.default_rng(0).permutation(count).astype(float)
    splits = split_over_time(times, seed=0)
    assert [len(rows) for rows in splits] == sizes and len(set(np.concatenate(splits))) == sum(sizes)
    for rows in splits:
        assert np.ptp(np.histogram(times[rows], bins=10, range=(0, count))[0]) <= 2


def test_too_few_questions_cannot_be_split():
    with pytest.raises(UserError, match="at least 21 questions"):
        split_over_time(np.arange(5.0), seed=0)


@pytest.mark.django_db(transaction=True)
def test_the_tables_stand_beside_the_papers_and_mark_what_was_not_run(settings_):
    examples, targets = planted(2100)
    dataset = Dataset.objects.create(name="planted", kind="pairs", columns_json=msgspec.to_builtins(COLUMNS))
    dataset.threads.create(key="0", title="AMA")
    AmaPost.objects.bulk_create(
        AmaPost(dataset=dataset, key=n, thread=n // 9, text=text, answered=targets[n] == 1, asked_at=n)
        for n, text in enumerate(examples["text"])
    )
    job = start_tables(dataset, 0, settings_ | {"epochs": 1, "runs": 2, "x": 1})
    systems, shapes, sizes = wait_for(job)["tables"]

    for _, mean, least, most, *_ in [*systems["rows"], sizes["rows"][0]]:
        assert 0.9 < float(least) <= float(mean) <= float(most)
    assert systems["rows"][2][4:] == ["0.523", "0.503", "0.537"]
    assert len(shapes["rows"]) == 6 and all(float(mean) > 0.9 for mean in shapes["rows"][4][1:])
    assert [row[1] for row in sizes["rows"][1:]] == ["not run"] * 6
    assert "guessing scores within 0.1" in shapes["notes"][-1]
    assert "only 1,000 questions" in sizes["notes"][-1]
    assert all("vectors.txt" in " ".join(table["notes"]) for table in (systems, shapes, sizes))
