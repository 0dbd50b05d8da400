"""What the PyTorch models share."""

from collections.abc import Sequence

import numpy as np
import torch

# Batches are made alike in length only within so many, so that each epoch mixes them anew.
SORTED_TOGETHER = 20


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bfloat16(where: torch.device) -> bool:
    """Elsewhere it is emulated, and far slower than float32."""
    if where.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def batches(
    lengths: Sequence[int] | np.ndarray, size: int, draw: np.random.Generator | None = None
) -> list[np.ndarray]:
    """Row numbers in batches of like length, which need little padding. Shuffled if `draw` is given."""
    lengths = np.asarray(lengths)
    order = np.arange(len(lengths)) if draw is None else draw.permutation(len(lengths))
    span = max(len(order), 1) if draw is None else size * SORTED_TOGETHER
    runs = [
        run[np.argsort(lengths[run], kind="stable")] for run in np.split(order, range(span, len(order), span))
    ]
    made = [run[start : start + size] for run in runs for start in range(0, len(run), size)]
    return made if draw is None else [made[at] for at in draw.permutation(len(made))]
