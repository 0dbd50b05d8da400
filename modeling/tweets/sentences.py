"""Sentence embeddings from a hub model."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from errors import UserError
from jobs.progress import Progress
from modeling.neural import batches, device, has_fast_bfloat16

BATCH, MOST_TOKENS = 64, 128


@torch.inference_mode()
def sentence_vectors(texts: list[str], model: str, progress: Progress) -> np.ndarray:
    """The mean over each text's tokens, at unit length."""
    tokenizer, network = _encoder(model)
    ids = tokenizer(texts, truncation=True, max_length=MOST_TOKENS)["input_ids"]
    vectors = np.zeros((len(texts), network.config.hidden_size), np.float32)
    plan = batches([len(each) for each in ids], BATCH)
    for done, rows in enumerate(plan):
        progress(done / len(plan), "finding topics")
        batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt").to(device())
        states = network(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
        vectors[rows] = torch.nn.functional.normalize(states.sum(dim=1)).cpu().numpy()
    return vectors


@lru_cache(maxsize=1)
def _encoder(model: str) -> tuple[Any, Any]:
    disable_progress_bar()
    precision = torch.bfloat16 if has_fast_bfloat16(device()) else torch.float32
    try:
        network = AutoModel.from_pretrained(model, dtype=precision, use_safetensors=True)
        return AutoTokenizer.from_pretrained(model), network.to(device()).eval()
    except (OSError, ValueError):
        raise UserError(
            f"{model} is not a model's folder here, and could not be fetched from the hub."
        ) from None
