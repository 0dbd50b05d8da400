"""Tells the rows of WMT's direct assessments that rate no system's translation of a segment."""

import numpy as np

from tabular.systems.cells import Cells, labels_of

TYPES = ("type", "itemtype", "item_type")
RATED = ("TGT", "SYSTEM", "REPEAT")
# A translation that was spoilt to test the rater keeps its system's name.
CONTROLS = ("BAD", "BAD_REF", "REF")
OF_A_DOCUMENT = ("isdocscore", "is_doc_score")


def are_controls(cells: Cells) -> np.ndarray:
    """For each row, whether it is a test of the rater, or a whole document's score among those of segments."""
    found = np.zeros(len(cells), bool)
    for column in (cells.labels(name) for name in TYPES if name in cells.header):
        if (types := set(labels_of(column))) & set(RATED) and types <= {*RATED, *CONTROLS}:
            found |= column.isin(CONTROLS).to_numpy()
    for name in (name for name in OF_A_DOCUMENT if name in cells.header):
        if not (is_whole := cells.labels(name).isin(("True", "true", "TRUE", "1"))).all():
            found |= is_whole.to_numpy()
    return found
