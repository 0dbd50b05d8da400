"""Datasets with a known signal, or with none."""

import random

import msgspec

from annotation.models import AmaPost, Dataset, Item
from pairs.pairing import COLUMNS

FILLER = ["cake", "river", "window", "train", "garden", "pencil", "cloud", "market", "violin", "harbour"]


def planted_texts(count=120, shuffled=False, splits=("",)):
    """The word "seriously" marks a rhetorical question, unless the labels are shuffled."""
    draw = random.Random(0)
    dataset = Dataset.objects.create(
        name="planted",
        kind="texts",
        truth_name="Dataset label",
        item_count=count,
        columns_json={"names": ["text"], "text": "text", "label": "label"},
    )
    for n in range(count):
        rhetorical = draw.random() < 0.5
        words = [*draw.sample(FILLER, 3), "seriously" if rhetorical else "please", *[f"only{n}"] * 3]
        label = ["IQ", "RQ"][draw.random() < 0.5 if shuffled else rhetorical]
        Item.objects.create(
            dataset=dataset,
            key=str(n),
            fields={"text": " ".join(words)},
            truth=label,
            split=splits[n % len(splits)],
        )
    return dataset


def planted_questions(threads=60, shared_signal=True):
    """Without a shared signal, each host answers a word of their own: learnable only by seeing the thread."""
    dataset = Dataset.objects.create(
        name="planted",
        kind="pairs",
        truth_name="AMA host",
        item_count=threads * 3,
        columns_json=msgspec.to_builtins(COLUMNS),
    )
    for thread in range(threads):
        dataset.threads.create(key=str(thread), title="AMA")
        for n in range(3):
            word = "bees" if shared_signal else f"topic{thread}"
            options = [
                {"id": f"{thread}-{n}-yes", "text": f"What about {word} and {FILLER[n]}?"},
                {"id": f"{thread}-{n}-no", "text": f"What about other{thread} and {FILLER[n]}?"},
            ]
            for option, answered in zip(options, (True, False), strict=True):
                AmaPost.objects.create(
                    dataset=dataset,
                    key=option["id"],
                    thread=str(thread),
                    text=option["text"],
                    answered=answered,
                )
            flip = (thread + n) % 2
            a, b = options[::-1] if flip else options
            Item.objects.create(
                dataset=dataset,
                key=f"{thread}-{n}",
                thread=str(thread),
                fields={"id_a": a["id"], "text_a": a["text"], "id_b": b["id"], "text_b": b["text"]},
                truth="AB"[flip],
            )
    return dataset
