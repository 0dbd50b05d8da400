"""Stops asking about a page once its labels are settled."""

import numpy as np
import pandas as pd

from annotation.models import Study


def agreement_sample(study: Study, frame: pd.DataFrame) -> np.ndarray:
    """Which of the counted votes, given in order of id, agreement figures may use."""
    if not study.stop_early:
        return np.ones(len(frame), bool)
    return frame.groupby("item").cumcount().to_numpy() < 2
