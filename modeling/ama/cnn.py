"""The paper's baseline CNN and its context-aware CNN."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import torch
from msgspec import Meta

from modeling.ama.network import MAX_WORDS, Network, context_filters, train
from modeling.base import Classifier, NoSettings
from modeling.neural import batches, device
from modeling.vectors import DEFAULT, vectors_note, word_vectors

SIZE = 300
# Unanswered and answered: about a quarter of the paper's questions were answered.
AMA_WEIGHTS = [1.0, 4.0]
CURVE_POINTS = 40
WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


class TrainingSettings(NoSettings):
    embeddings: str = DEFAULT
    epochs: Annotated[int, Meta(ge=1)] = 5
    batch_size: Annotated[int, Meta(ge=1)] = 64
    rate: Annotated[float, Meta(gt=0, le=1)] = 0.001
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.5


def words_of(text: str) -> list[str]:
    """Case is kept, since word2vec has it."""
    return WORD.findall(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))[:MAX_WORDS]


class Cnn(Classifier):
    """Stored with the vectors of its training words, so that a run needs neither the file nor the hub."""

    costly = True

    @abstractmethod
    def filters(self) -> dict[int, int]:
        """How many, by window size."""

    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        settings, labels = self.settings, int(targets.max()) + 1
        self.progress(0, "reading the word vectors")
        self.words = sorted({word for text in examples["text"] for word in words_of(text)})
        table = np.pad(word_vectors(self.words, settings.embeddings, SIZE), [(1, 0), (0, 0)])
        self.notes = [vectors_note(settings.embeddings, table.shape[1], "word2vec's Google News vectors")]
        torch.manual_seed(self.seed)
        self.network = Network(torch.from_numpy(table), self.filters(), labels, settings.dropout).to(device())
        steps = train(
            self.network,
            self._numbered(examples),
            targets,
            # Only an AMA's questions have facts: labels "0" and "1" could be any dataset's.
            AMA_WEIGHTS if "facts" in examples else [1.0] * labels,
            epochs=settings.epochs,
            batch_size=settings.batch_size,
            rate=settings.rate,
            seed=self.seed,
        )
        self._follow(steps, settings.epochs * len(examples))

    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        questions = self._numbered(examples)
        scores = np.zeros((len(questions), self.network.output.out_features))
        self.network.eval()
        for rows in batches([len(question) for question in questions], 256):
            self.progress(1, "scoring")
            with torch.no_grad():
                scores[rows] = self.network([questions[row] for row in rows]).double().softmax(1).cpu()
        return scores

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(self.words))
        state = {name: values.cpu().numpy() for name, values in self.network.state_dict().items()}
        np.savez(folder / "weights.npz", allow_pickle=False, **state)

    def load(self, folder: Path) -> None:
        self.words = json.loads((folder / "words.json").read_text())
        with np.load(folder / "weights.npz") as stored:
            state = {name: torch.from_numpy(values) for name, values in stored.items()}
        self.network = Network(state["table"], self.filters(), len(state["output.bias"])).to(device())
        self.network.load_state_dict(state)

    def _numbered(self, examples: pd.DataFrame) -> list[list[int]]:
        numbers = {word: number for number, word in enumerate(self.words, 1)}
        return [[numbers.get(word, 0) for word in words_of(text)] for text in examples["text"]]

    def _follow(self, steps: Iterator[tuple[int, float]], total: int) -> None:
        self.curve, seen, losses = [], 0, []
        for count, loss in steps:
            seen += count
            losses.append(loss)
            self.progress(seen / total, "training")
            if seen * CURVE_POINTS >= (len(self.curve) + 1) * total:
                self.curve.append({"seen": seen, "loss": float(np.mean(losses))})
                losses = []


class BaselineCnn(Cnn):
    class Settings(TrainingSettings):
        window: Annotated[int, Meta(ge=1, le=MAX_WORDS)] = 3
        filters: Annotated[int, Meta(ge=1, le=10_000)] = 100

    def filters(self) -> dict[int, int]:
        return {self.settings.window: self.settings.filters}


class ContextCnn(Cnn):
    class Settings(TrainingSettings):
        x: Annotated[int, Meta(ge=1, le=100)] = 5

    def filters(self) -> dict[int, int]:
        return context_filters(self.settings.x)
