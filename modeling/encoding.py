"""A hub encoder that reads a text after its context, and pools over the text alone."""

from typing import Any

import numpy as np
import pandas as pd
import torch
import transformers

from errors import UserError

MAX_TOKENS = 192


def from_hub(kind: Any, name: str, **options: Any) -> Any:
    """From a folder or the hub. A model's own code is never run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise UserError(f"Could not load the model {name}: {str(error).splitlines()[0]}") from None


class Tokens:
    def __init__(self, tokenizer: Any, examples: pd.DataFrame, with_prior: bool) -> None:
        texts = examples["text"].tolist()
        sides = [examples["prior"].tolist(), texts] if with_prior else [texts]
        self.tokenizer = tokenizer
        self.encoded = tokenizer(
            *sides, truncation=True, max_length=min(MAX_TOKENS, tokenizer.model_max_length)
        )
        self.in_text = [
            [side == len(sides) - 1 for side in self.encoded.sequence_ids(row)] for row in range(len(texts))
        ]
        self.lengths = np.array([len(flags) for flags in self.in_text])

    def batch(self, rows: np.ndarray, device: torch.device) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
        """The encoder's inputs, and for each token its weight in the mean over the text."""

        def padded(values: list[list[Any]], fill: int = 0) -> torch.Tensor:
            tensors = [torch.tensor(values[row]) for row in rows]
            return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill).to(device)

        pad = self.tokenizer.pad_token_id or 0
        inputs = {name: padded(values, pad * (name == "input_ids")) for name, values in self.encoded.items()}
        weights = padded(self.in_text).float()
        return inputs, weights / weights.sum(dim=1, keepdim=True).clamp(min=1)


def pooled(states: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (states.float() * weights[..., None]).sum(dim=1)
