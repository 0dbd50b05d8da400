"""How well a model's held-out scores match the labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score


def measure(
    truth: np.ndarray, scores: np.ndarray, labels: Sequence[str], parts: Sequence[np.ndarray]
) -> dict[str, Any]:
    """Figures over `parts`: sets of row numbers, each scored by one model.

    `auc` ranks all the rows together, and `auc_by_fold` is the mean over the parts.
    """
    rows = np.concatenate(parts)
    predicted = np.array(labels, dtype=object)[scores[rows].argmax(axis=1)]
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth[rows], predicted, average="macro", zero_division=0
    )
    positive = truth == labels[-1]
    mixed = [part for part in parts if len(labels) == 2 and 0 < positive[part].sum() < len(part)]
    aucs = [roc_auc_score(positive[part], scores[part, 1]) for part in mixed]
    return {
        "n": len(rows),
        "accuracy": float(np.mean(predicted == truth[rows])),
        "macro_precision": float(precision),
        "macro_recall": float(recall),
        "macro_f1": float(f1),
        "auc": float(roc_auc_score(positive[rows], scores[rows, 1])) if aucs else None,
        "auc_by_fold": float(np.average(aucs, weights=[len(part) for part in mixed])) if aucs else None,
    }
