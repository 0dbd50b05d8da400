"""The paper's convolutional network on fixed word vectors. It needs only torch and numpy."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.neural import batches, has_fast_bfloat16

MAX_WORDS = 50


def context_filters(x: int) -> dict[int, int]:
    """By window size, in the ratios that the paper took from counts of n-grams."""
    return {1: x, 2: 20 * x, 3: 60 * x, 4: 60 * x, 5: 60 * x}


class BestWindow(torch.autograd.Function):
    """Convolution and max-pooling in one step.

    Only a filter's winning window has a gradient, so the backward pass adds up one window for each question,
    where a convolution's would multiply through all of them. The word vectors get no gradient.
    """

    @staticmethod
    def forward(ctx: Any, weight: Tensor, vectors: Tensor, lengths: Tensor, precision: torch.dtype) -> Tensor:
        filters, width, _ = weight.shape
        count, longest, _ = vectors.shape
        starts = longest - width + 1
        windows = vectors.to(precision).unfold(1, width, 1).transpose(2, 3).reshape(count * starts, -1)
        responses = functional.linear(windows, weight.flatten(1).to(precision)).view(count, starts, filters)
        # A question shorter than the window keeps its first one, filled with zeros.
        padding = torch.arange(starts, device=lengths.device) > (lengths[:, None] - width).clamp(min=0)
        responses += responses.new_zeros(count, starts).masked_fill_(padding, -torch.inf)[:, :, None]
        # With the filters innermost this pooling is vectorised, which max(dim) is not.
        best, winners = functional.max_pool2d(
            responses[:, None].permute(0, 3, 1, 2), (1, starts), return_indices=True
        )
        ctx.save_for_backward(vectors, winners.flatten(1))
        ctx.width = width
        return best.flatten(1).to(weight.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        vectors, winners = ctx.saved_tensors
        count, longest, size = vectors.shape
        first_words = winners.T + longest * torch.arange(count, device=winners.device)
        # A bag for each filter and place in its window, holding one word of each question.
        bags = first_words[:, None] + torch.arange(ctx.width, device=winners.device)[:, None]
        sums = functional.embedding_bag(
            bags.reshape(-1, count),
            vectors.view(-1, size),
            per_sample_weights=gradient.T.repeat_interleave(ctx.width, dim=0),
            mode="sum",
        )
        return sums.view(-1, ctx.width, size), None, None, None


class Network(nn.Module):
    """A question is its words' row numbers in `table`. Row 0 is zeros, for padding and unknown words."""

    table: Tensor

    def __init__(self, table: Tensor, filters: Mapping[int, int], labels: int, dropout: float = 0.5) -> None:
        super().__init__()
        self.register_buffer("table", table)
        size = table.shape[1]
        self.weights = nn.ParameterList(
            torch.empty(count, width, size).uniform_(-1, 1) / (width * size) ** 0.5
            for width, count in filters.items()
        )
        self.bias = nn.Parameter(torch.zeros(sum(filters.values())))
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(len(self.bias), labels)
        self.widest = max(filters)

    def forward(self, questions: Sequence[Sequence[int]], precision: torch.dtype = torch.float32) -> Tensor:
        lengths = [len(question) for question in questions]
        words = np.zeros((len(questions), max(*lengths, self.widest)), np.int64)
        for row, question in zip(words, questions, strict=True):
            row[: len(question)] = question
        vectors = functional.embedding(torch.as_tensor(words, device=self.table.device), self.table)
        known = torch.tensor(lengths, device=self.table.device)
        best = [BestWindow.apply(weight, vectors, known, precision) for weight in self.weights]
        # Neither the bias nor ReLU changes which window wins, so they are applied to the winner alone.
        return self.output(self.dropout(torch.relu(torch.cat(best, dim=1) + self.bias)))


def train(
    network: Network,
    questions: Sequence[Sequence[int]],
    targets: np.ndarray,
    class_weights: Sequence[float],
    *,
    epochs: int,
    batch_size: int = 64,
    rate: float = 0.001,
    seed: int = 0,
) -> Iterator[tuple[int, float]]:
    """Takes one step at a time, and yields the size and the loss of its batch."""
    where = network.table.device
    precision = torch.bfloat16 if has_fast_bfloat16(where) else torch.float32
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    weights = torch.tensor(class_weights, dtype=torch.float32, device=where)
    lengths, draw = [len(question) for question in questions], np.random.default_rng(seed)
    network.train()
    for _ in range(epochs):
        for rows in batches(lengths, batch_size, draw):
            logits = network([questions[row] for row in rows], precision)
            loss = functional.cross_entropy(logits, torch.as_tensor(targets[rows], device=where), weights)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            yield len(rows), loss.item()
