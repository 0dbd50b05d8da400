"""Means and Krippendorff's alpha for votes whose `label` is a number."""

import numpy as np
import pandas as pd

from agreement.answers import Answers
from agreement.estimate import Estimate, average
from agreement.variance import numeric_alpha


def mean(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Estimate:
    """The mean of the items' means, so that an item with more votes weighs no more."""
    answers = Answers.of(given, threads)
    return average(item_means(answers)["label"].to_numpy(), answers.thread)


def item_means(given: Answers | pd.DataFrame) -> pd.DataFrame:
    """By item: `label`, the mean of its votes, and `votes`, their number."""
    answers = Answers.of(given)
    means = np.bincount(answers.item, numbers_of(answers)) / answers.cast
    return pd.DataFrame({"label": means, "votes": answers.cast}, index=answers.items)


def interval_alpha(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Estimate:
    """Krippendorff's alpha, where two votes are as far apart as their squared difference."""
    answers = Answers.of(given, threads)
    return numeric_alpha(answers.item, numbers_of(answers), answers.thread, ordinal=False)


def ordinal_alpha(given: Answers | pd.DataFrame, threads: pd.Series | None = None) -> Estimate:
    """Krippendorff's alpha, where only the order of the numbers counts."""
    answers = Answers.of(given, threads)
    return numeric_alpha(answers.item, numbers_of(answers), answers.thread, ordinal=True)


def numbers_of(answers: Answers) -> np.ndarray:
    """The labels as floats. Raises ValueError unless each is a finite number."""
    values = answers.label.astype(float)
    if not np.isfinite(values).all():
        raise ValueError("Each label must be a finite number.")
    return values
