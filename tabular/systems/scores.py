"""Reads a column of scores or places as numbers."""

import re
import unicodedata
from collections.abc import Mapping

import numpy as np
import pandas as pd

from tabular.labels import as_number, label_key, means_no_label, with_decimal_point
from tabular.systems.cells import Cells
from tabular.systems.matches import matched
from tabular.votes.kinds import as_numbers
from tabular.votes.spellings import LONGEST_SCALE, gaps_among
from tabular.votes.tidying import trimmed

NUMBER = r"[-+−]?\d+(?:[.,]\d+)?"
# As in "4 - good", "4 (good)", "85%", "2nd" and "Good (4)".
WORDED = re.compile(
    rf"({NUMBER})(?:\s*%|(?:\s*[-–—:=.)]\s*|\s*\(|\s+)[^\W\d_]\D*|st|nd|rd|th)|\D+\(({NUMBER})\)"
)
OUT_OF = re.compile(rf"({NUMBER})\s*/\s*(\d+)")
WORSE_SAME_BETTER = {"-1", "0", "1"}
BINARY = (("no", "yes"), ("false", "true"), ("fail", "pass"), ("incorrect", "correct"))


def numbers_in(cells: Cells, name: str, match: Mapping[str, str]) -> np.ndarray:
    """Each row's number, or NaN for a gap. It asks about any other cell, and about codes such as 99."""
    codes, distinct = cells.coded(name)
    numbers = pd.to_numeric(distinct, errors="coerce").astype(float)
    is_short = len(distinct) <= 3 * LONGEST_SCALE
    # A million different measurements are not looked at one by one.
    odd = distinct if match or is_short else distinct[~np.isfinite(numbers)]
    labels = odd.map(lambda cell: trimmed(unicodedata.normalize("NFKC", cell)))
    said = {label: meaning for label in labels if (meaning := matched(label, match)) is not None}
    spelled = said | bare_numbers([label for label in labels if label not in said])
    if is_short and set(spelled.values()) - {""} != WORSE_SAME_BETTER:
        votes = pd.DataFrame({"item": 0, "label": list(spelled.values())})
        gaps_among(f"the column {name} of {cells.name}", votes, {*said, *said.values()}, is_number=True)
    plain = labels.map(spelled)
    found = as_numbers(cells.table, plain)
    numbers[plain.index] = [float(found[cell]) if cell else np.nan for cell in plain]
    return numbers.to_numpy()[codes]


def bare_numbers(labels: list[str]) -> dict[str, str]:
    """By label, the bare number in it, or nothing for a gap. Any other stays as it is."""
    gaps = {label for label in labels if means_no_label(label) and label_key(label) != "-1"}
    filled = [label for label in labels if label not in gaps]
    spelled = dict.fromkeys(gaps, "")
    for words in BINARY:
        if filled and {label_key(label) for label in filled} <= set(words):
            return spelled | {label: str(words.index(label_key(label))) for label in filled}
    # 4/5 is a 4 only where all are out of 5.
    is_one_scale = len({found[2] for found in map(OUT_OF.fullmatch, filled) if found}) == 1
    # Beside 0.6, the cell 85% may be 85 or 0.85.
    has_shares = any(0 < float(as_number(label) or 0) < 1 for label in filled)
    for label in filled:
        found = WORDED.fullmatch(label) or (OUT_OF.fullmatch(label) if is_one_scale else None)
        is_clear = not (has_shares and label.endswith("%"))
        spelled[label] = found[1] or found[2] if found and is_clear else label
    # Beside 2,5 the comma in 3,125 groups no thousands.
    if any(with_decimal_point(number) != number for number in spelled.values()):
        return {label: number.replace(",", ".") for label, number in spelled.items()}
    return spelled
