"""True labels from votes, with a probability for each label and a confusion matrix for each worker."""

from agreement.truth.inference import METHODS, Inference, infer

__all__ = ["METHODS", "Inference", "infer"]
