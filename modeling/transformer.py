"""Any hub encoder, fine-tuned on a text and its context."""

from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import torch
from msgspec import Meta
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from modeling.base import Classifier, NoSettings
from modeling.encoding import Tokens, from_hub, pooled
from modeling.neural import batches, device, has_fast_bfloat16

CURVE_POINTS = 30


class Transformer(Classifier):
    class Settings(NoSettings):
        encoder: str = "FacebookAI/roberta-base"
        prior: bool = True
        epochs: Annotated[int, Meta(ge=1, le=1000)] = 3
        rate: Annotated[float, Meta(gt=0, le=1)] = 3e-5
        batch: Annotated[int, Meta(ge=1, le=4096)] = 16

    costly = True

    def fit(self, examples: pd.DataFrame, targets: np.ndarray) -> None:
        torch.manual_seed(self.seed)
        self.progress(0, f"loading {self.settings.encoder}")
        self._open(self.settings.encoder, int(targets.max()) + 1)
        # A few thousand examples touch too few rows of the largest table to be worth updating it.
        self.encoder.get_input_embeddings().requires_grad_(False)
        tokens, draw = Tokens(self.tokenizer, examples, self.settings.prior), np.random.default_rng(self.seed)
        steps = [
            rows
            for _ in range(self.settings.epochs)
            for rows in batches(tokens.lengths, self.settings.batch, draw)
        ]
        weights = [p for p in [*self.encoder.parameters(), *self.head.parameters()] if p.requires_grad]
        optimiser = torch.optim.AdamW(weights, self.settings.rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, len(steps) // 10, len(steps))
        self.encoder.train()
        losses, seen = [], 0
        for number, rows in enumerate(steps, 1):
            self.progress(number / len(steps), f"epoch {1 + seen // len(examples)} of {self.settings.epochs}")
            loss = torch.nn.functional.cross_entropy(
                self._logits(tokens, rows), torch.tensor(targets[rows], device=device())
            )
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            seen += len(rows)
            if len(losses) >= len(steps) / CURVE_POINTS:
                self.curve.append({"seen": seen, "loss": float(np.mean(losses))})
                losses.clear()

    @torch.inference_mode()
    def scores(self, examples: pd.DataFrame) -> np.ndarray:
        self.encoder.eval()
        tokens = Tokens(self.tokenizer, examples, self.settings.prior)
        scores, parts = np.zeros((len(examples), self.head.out_features)), batches(tokens.lengths, 32)
        for rows in parts:
            self.progress(1, "scoring")
            scores[rows] = self._logits(tokens, rows).softmax(dim=1).cpu().numpy()
        return scores

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder / "encoder")
        self.tokenizer.save_pretrained(folder / "encoder")
        save_file(self.head.state_dict(), folder / "head.safetensors")

    def load(self, folder: Path) -> None:
        head = load_file(folder / "head.safetensors")
        self._open(str(folder / "encoder"), len(head["bias"]))
        self.head.load_state_dict(head)

    def _open(self, name: str, labels: int) -> None:
        self.tokenizer = from_hub(AutoTokenizer, name)
        self.encoder = from_hub(AutoModel, name, dtype=torch.float32).to(device())
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, labels, device=device())

    def _logits(self, tokens: Tokens, rows: np.ndarray) -> torch.Tensor:
        inputs, weights = tokens.batch(rows, device())
        with torch.autocast(device().type, torch.bfloat16, enabled=has_fast_bfloat16(device())):
            states = self.encoder(**inputs).last_hidden_state
        return self.head(pooled(states, weights))
