"""Training the context-aware CNN, beside the plain padded PyTorch version. It needs only torch and numpy."""

import argparse
import time
from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.ama.network import MAX_WORDS, Network, context_filters, train
from modeling.neural import device, has_fast_bfloat16

WORDS, SIZE, MEAN_LENGTH, BATCH, ROUNDS = 20_000, 300, 13, 64, 5
CLASS_WEIGHTS = [1.0, 4.0]


class PlainNetwork(nn.Module):
    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(table)
        filters = context_filters(5)
        self.convolutions = nn.ModuleList(nn.Conv1d(SIZE, count, width) for width, count in filters.items())
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(sum(filters.values()), 2))

    def forward(self, words: Tensor) -> Tensor:
        vectors = self.embedding(words).transpose(1, 2)
        return self.output(torch.cat([layer(vectors).relu().amax(2) for layer in self.convolutions], dim=1))


def train_plainly(table: Tensor, questions: Sequence[list[int]], targets: np.ndarray) -> Iterator[float]:
    network = PlainNetwork(table).to(device())
    optimiser = torch.optim.Adam(network.parameters())
    words = torch.tensor([each + [0] * (MAX_WORDS - len(each)) for each in questions], device=device())
    truth, weights = torch.tensor(targets, device=device()), torch.tensor(CLASS_WEIGHTS, device=device())
    while True:
        for rows in torch.randperm(len(words)).split(BATCH):
            loss = functional.cross_entropy(network(words[rows]), truth[rows], weights)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            yield loss.item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=20, help="in an epoch, of 64 questions each")
    count = parser.parse_args().batches
    draw = np.random.default_rng(0)
    # Skewed, as the lengths of real questions are.
    lengths = draw.gamma(3, MEAN_LENGTH / 3, count * BATCH).round().clip(1, MAX_WORDS).astype(int)
    questions = [draw.integers(1, WORDS, length).tolist() for length in lengths]
    targets = (draw.random(len(questions)) < 0.25).astype(np.int64)
    table = functional.pad(torch.randn(WORDS, SIZE) / SIZE**0.5, (0, 0, 1, 0))
    network = Network(table, context_filters(5), 2).to(device())
    versions: dict[str, Iterator[object]] = {
        "Plain": train_plainly(table, questions, targets),
        "Turnout": train(network, questions, targets, CLASS_WEIGHTS, epochs=ROUNDS + 1),
    }
    # On one thread, CPU time leaves out whatever else the machine is doing.
    clock = time.process_time if device().type == "cpu" and torch.get_num_threads() == 1 else time.monotonic
    speeds: dict[str, list[float]] = {name: [] for name in versions}
    for _ in range(ROUNDS + 1):
        for name, steps in versions.items():
            started = clock()
            for _ in range(count):
                next(steps)
            speeds[name].append(len(questions) / (clock() - started))

    print(f"{device()}, threads: {torch.get_num_threads()}, bfloat16: {has_fast_bfloat16(device())}")
    # The first epoch warms up.
    typical = {name: median(measured[1:]) for name, measured in speeds.items()}
    for name, speed in typical.items():
        print(f"{name}: {speed:,.0f} questions a second")
    print(f"{typical['Turnout'] / typical['Plain']:.1f} times faster")


if __name__ == "__main__":
    main()
