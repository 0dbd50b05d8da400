"""Logistic regression on the inner layers of a hub encoder, which is left as it is."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer

from modeling.base import Classifier, NoSettings
from modeling.encoding import Tokens, from_hub, pooled
from modeling.neural import batches, device, has_fast_bfloat16

# The part of the encoder's depth that is read. Its last layers serve its own training task, not ours.
DEPTH = (1 / 2, 5 / 6)
STRENGTH = 0.003


class Probe(Classifier):
    """One regression for each layer, with their log-odds averaged."""

    class Settings(NoSettings):
        encoder: str = "FacebookAI/roberta-large"
        prior: bool = True

    costly = True
    revision: str | None = None
    _encoder: Any = None

    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        weights, biases = [], []
        for layer in self._read(examples):
            self.progress(1, "fitting")
            mean, spread = layer.mean(axis=0, dtype=np.float32), layer.std(axis=0, dtype=np.float32) + 1e-6
            fitted = LogisticRegression(C=STRENGTH, max_iter=300).fit((layer - mean) / spread, targets)
            weights.append(fitted.coef_ / spread)
            biases.append(fitted.intercept_ - weights[-1] @ mean)
        self.weights, self.bias = np.array(weights), np.mean(biases, axis=0)

    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        layers = zip(self._read(examples), self.weights, strict=True)
        margins = np.mean([layer @ weights.T for layer, weights in layers], axis=0) + self.bias
        return softmax(np.hstack([0 * margins, margins]) if margins.shape[1] == 1 else margins, axis=1)

    def save(self, folder: Path) -> None:
        np.savez(folder / "probe.npz", weights=self.weights, bias=self.bias)
        (folder / "revision.json").write_text(json.dumps(self.revision))

    def load(self, folder: Path) -> None:
        """The weights fit one revision of the encoder, and no later one."""
        with np.load(folder / "probe.npz") as stored:
            self.weights, self.bias = stored["weights"], stored["bias"]
        self.revision = json.loads((folder / "revision.json").read_text())

    @torch.inference_mode()
    def _read(self, examples: pd.DataFrame) -> np.ndarray:
        """Layers by examples by dimensions."""
        if not self._encoder:
            self.progress(0, f"loading {self.settings.encoder}")
            precision = torch.bfloat16 if has_fast_bfloat16(device()) else torch.float32
            self._tokenizer = from_hub(AutoTokenizer, self.settings.encoder, revision=self.revision)
            self._encoder = from_hub(
                AutoModel, self.settings.encoder, revision=self.revision, dtype=precision
            ).to(device())
            self.revision = getattr(self._encoder.config, "_commit_hash", None)
        config, tokens = self._encoder.config, Tokens(self._tokenizer, examples, self.settings.prior)
        first, last = (round(part * config.num_hidden_layers) for part in DEPTH)
        read, parts = (
            np.zeros((last - first + 1, len(examples), config.hidden_size), np.float16),
            batches(tokens.lengths, 32),
        )
        for number, rows in enumerate(parts):
            self.progress(number / len(parts), "reading the texts")
            inputs, weights = tokens.batch(rows, device())
            states = self._encoder(**inputs, output_hidden_states=True).hidden_states[first : last + 1]
            read[:, rows] = torch.stack([pooled(layer, weights) for layer in states]).cpu().numpy()
        return read
