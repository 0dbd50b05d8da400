"""The paper's 4-layer BiLSTM, on the question or on the prior tweet followed by the question."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from modeling.base import Classifier
from modeling.neural import batches, device
from modeling.tweets.acronyms import acronyms_note, read_acronyms
from modeling.tweets.preprocessing import tokenise
from modeling.tweets.settings import LARGE, WordSettings
from modeling.vectors import vectors_note, word_vectors

Positive = Annotated[int, msgspec.Meta(gt=0)]
MOST_TOKENS, SCORED_AT_ONCE = 200, 128


class Network(nn.Module):
    """Each direction is an LSTM of its own, with the padding last. On a CPU, packed sequences are far slower."""

    def __init__(self, width: int, hidden: int, layers: int, dropout: float, labels: int) -> None:
        super().__init__()
        widths = [width] + [2 * hidden] * (layers - 1)
        self.onwards = nn.ModuleList(nn.LSTM(each, hidden, batch_first=True) for each in widths)
        self.backwards = nn.ModuleList(nn.LSTM(each, hidden, batch_first=True) for each in widths)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * hidden, labels)

    def forward(self, states: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        places = torch.arange(states.shape[1], device=states.device)
        padding = places >= lengths[:, None]
        rows = torch.arange(len(states), device=states.device)[:, None]
        mirror = rows, torch.where(padding, places, lengths[:, None] - 1 - places)
        for onwards, backwards in zip(self.onwards, self.backwards, strict=True):
            states = self.dropout(states)
            states = torch.cat([onwards(states)[0], backwards(states[mirror])[0][mirror]], dim=2)
        pooled = states.relu().masked_fill(padding[..., None], 0).amax(dim=1)
        return self.output(self.dropout(pooled))


class BiLstm(Classifier):
    """Word vectors stay fixed, so a word that training lacked still has its own."""

    costly = True

    class Settings(WordSettings):
        prior: bool = False
        layers: Positive = 4
        hidden: Positive = 100
        rate: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.0001
        dropout: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.1
        # The paper gives neither of these.
        epochs: Positive = 7
        batch: Positive = 16

    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        torch.manual_seed(self.seed)
        draw, settings = np.random.default_rng(self.seed), self.settings
        table, texts = self._encode(examples)
        # Scaled to a mean square of 1, whatever their source: the paper's low rate needs inputs of that size.
        scale = 1 / (float(table.square().mean().sqrt()) or 1)
        self._build({"width": table.shape[1], "labels": int(targets.max()) + 1, "scale": scale})
        optimiser = torch.optim.Adam(self.network.parameters(), settings.rate, fused=True)
        truth, seen = torch.as_tensor(targets, device=device()).long(), 0
        self.network.train()
        for epoch in range(settings.epochs):
            total = 0.0
            for rows in batches([len(text) for text in texts], settings.batch, draw):
                self.progress(
                    seen / (settings.epochs * len(texts)), f"epoch {epoch + 1} of {settings.epochs}"
                )
                loss = nn.functional.cross_entropy(self._logits(table, texts, rows), truth[rows])
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                seen, total = seen + len(rows), total + loss.item() * len(rows)
            self.curve.append({"seen": seen, "loss": total / len(texts)})
        self.notes = [acronyms_note(settings.acronyms), vectors_note(settings.vectors, LARGE, "GloVe")]

    @torch.inference_mode()
    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        table, texts = self._encode(examples)
        scores = np.zeros((len(texts), self.shape["labels"]))
        self.network.eval()
        for rows in batches([len(text) for text in texts], SCORED_AT_ONCE):
            self.progress(1, "scoring")
            scores[rows] = self._logits(table, texts, rows).softmax(dim=1).cpu().numpy()
        return scores

    def save(self, folder: Path) -> None:
        (folder / "bilstm.json").write_text(json.dumps(self.shape))
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        save_file(weights, folder / "bilstm.safetensors")

    def load(self, folder: Path) -> None:
        self._build(json.loads((folder / "bilstm.json").read_text()))
        self.network.load_state_dict(load_file(folder / "bilstm.safetensors"))

    def _build(self, shape: dict[str, Any]) -> None:
        self.shape, settings = shape, self.settings
        self.network = Network(
            shape["width"], settings.hidden, settings.layers, settings.dropout, shape["labels"]
        ).to(device())

    def _encode(self, examples: pd.DataFrame) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """A table of word vectors, and each text as its row numbers. Row 0 is zeros."""
        acronyms, numbers, texts = read_acronyms(self.settings.acronyms), {"": 0}, []
        for prior, question in zip(examples["prior"], examples["text"], strict=True):
            words = tokenise(f"{prior} {question}" if self.settings.prior else question, acronyms)
            kept = words[-MOST_TOKENS:] or [""]
            texts.append(torch.tensor([numbers.setdefault(word.lower(), len(numbers)) for word in kept]))
        return torch.from_numpy(word_vectors(list(numbers), self.settings.vectors, LARGE)).to(device()), texts

    def _logits(self, table: torch.Tensor, texts: list[torch.Tensor], rows: np.ndarray) -> torch.Tensor:
        padded = pad_sequence([texts[row] for row in rows], batch_first=True).to(device())
        lengths = torch.tensor([len(texts[row]) for row in rows], device=device())
        return self.network(table[padded] * self.shape["scale"], lengths)
