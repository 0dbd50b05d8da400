"""Small frames of votes, and a jackknife done the slow way."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats


def frame_of(*items):
    """Each item lists a label for each worker, with None for no vote."""
    rows = [(i, w, label) for i, item in enumerate(items) for w, label in enumerate(item)]
    return pd.DataFrame([row for row in rows if row[2] is not None], columns=["item", "worker", "label"])


def exactly(value):
    return pytest.approx(value, abs=1e-9)


def slow_interval(statistic, frame, threads):
    """The interval of a coefficient, from working it out afresh without each thread."""
    thread = frame["item"].map(threads)
    without = np.array([statistic(frame[thread != each]) for each in thread.unique()])
    value, degrees = statistic(frame), len(without) - 1
    reach = stats.t.ppf(0.975, degrees) * np.sqrt(degrees * without.var()) / (1 - value**2)
    return tuple(np.tanh(np.arctanh(value) + np.array([-reach, reach])))
