"""Reads the labels that say which of two sides won."""

import re
from collections.abc import Sequence

from tabular.labels import means_no_label
from tabular.table import column_name

SIDES = "AB"
TIE = "tie"
# As `column_name` spells them. Chatbot Arena has `tie (bothbad)`, and MT-Bench `tie (inconsistent)`.
SAYS_TIE = re.compile(
    r"tie(_?\(.*\))?|(tie_?)?(both|equally)_?(are_)?(bad|good)|equal|same|draw|tied|neither"
    r"|both|a_?=_?b|b_?=_?a|no_(preference|difference)|about_(the_)?same|similar|(it'?s_)?a_tie"
)
SAYS_SIDE = re.compile(r"(?:model_?)?([ab])")


def side_named(label: str, columns: Sequence[str]) -> str | None:
    """A, B or tie, for a label of the pair in these two columns. Empty for no label, and None for any other.

    Numbers name no side, since some files count from 0 and some from 1.
    """
    name = column_name(label)
    if name and name in columns and label not in list(SIDES):
        return SIDES[columns.index(name)]
    if side := SAYS_SIDE.fullmatch(name):
        return side[1].upper()
    if SAYS_TIE.fullmatch(name):
        return TIE
    return "" if means_no_label(label) else None
