"""One set of simulated votes, written in every shape, gives the same figures or a question that leads to them."""

import random
from collections import Counter

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import agreement
from tabular.reading import Unclear, VoteReading
from tabular.votes import read_votes
from tests.tabular.shapes import SHAPES

LABELS = [
    ["pos", "neg", "neutral"],
    ["1", "2", "3", "4", "5"],
    ["0", "1"],
    ["1.5", "2", "2.5"],
    ["Yes", "No"],
]


def simulated(seed):
    draw = random.Random(seed)
    labels, skill = draw.choice(LABELS), draw.uniform(0.3, 0.9)
    workers = ["Ann", "Bob", "Cy", "Dee", "Eli"][: draw.randint(2, 5)]
    votes = {}
    for number in range(1, draw.randint(10, 40)):
        truth = draw.choice(labels)
        for worker in workers if number < 4 else draw.sample(workers, draw.randint(2, len(workers))):
            votes[f"i{number}", worker] = truth if draw.random() < skill else draw.choice(labels)
    return votes


def figures(frame):
    """What is the same whatever a shape calls its items and workers."""
    summary = agreement.summarise(frame[["item", "worker", "label"]])
    by_item = Counter(tuple(sorted(labels)) for _, labels in frame.groupby("item")["label"])
    by_worker = Counter(tuple(sorted(labels)) for _, labels in frame.groupby("worker")["label"])
    return (
        by_item,
        by_worker,
        [round(summary[key]["value"], 9) for key in ("fleiss_kappa", "krippendorff_alpha")],
    )


def readings(path):
    """The file as it is read unasked, or as each answer to its question has it."""
    try:
        return [read_votes(path)]
    except Unclear as question:
        answers = [replace(VoteReading(), **{question.part: choice}) for choice in question.choices]
        return [read_votes(path, reading=answer) for answer in answers]


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=6, deadline=None, derandomize=True, phases=[Phase.generate])
@given(seed=st.integers(0, 10**6))
def test_every_shape_gives_the_same_figures(tmp_path_factory, shape, seed):
    votes = simulated(seed)
    right = figures(
        pd.DataFrame([(*key, label) for key, label in votes.items()], columns=["item", "worker", "label"])
    )
    path = SHAPES[shape](tmp_path_factory.mktemp(shape), votes)
    file = next(
        file for file in readings(path) if len(file.votes) == len(votes) and figures(file.votes) == right
    )
    assert read_votes(path, reading=file.reading).votes.equals(file.votes)
