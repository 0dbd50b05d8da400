"""Tells when two labels are one, spelled in two ways, and when a cell stands for no label."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal

# In 1,500 the comma may group thousands.
DECIMAL_COMMA = re.compile(r"^([-+]?(?:0|\d+(?!,\d{3}$))),(\d+)((?:[eE][-+]?\d+)?)$")
# A code such as 007 is no number, and nor is one such as 1e3, whose exponent has no sign.
NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+][0-9]{1,2})?")
# What programs write for a gap. No person picks one of these as a label.
GAPS = frozenset(
    {"nan", "<na>", "#n/a", "#div/0!", "#ref!", "#value!", "#name?", "#null!", "#num!", "#nv", "\\n"}
)
# What people write for a gap, and sometimes mean as a label.
PERHAPS_GAPS = frozenset({"na", "n/a", "n.a.", "null", "-", "--", "–", "—", ".", "*", "?", "-1"})
# Each pair says false and true. Numbers and yes or no are not matched, since 0 may be a list's first option.
TRUTH = ("false", "true")
LIKE_TRUTH = (("0", "1"), ("no", "yes"))


def with_decimal_point(cell: str) -> str:
    return DECIMAL_COMMA.sub(r"\1.\2\3", cell)


def as_number(cell: str) -> str | None:
    """A number in its plainest spelling: 2,5 and 2.50 and 2.5E+00 are all 2.5. None for any other cell."""
    text = with_decimal_point(unicodedata.normalize("NFKC", cell[:80]).strip().replace("−", "-"))
    if len(text) > 40 or not NUMBER.fullmatch(text):
        return None
    plain = f"{Decimal(text):f}"
    plain = plain.rstrip("0").rstrip(".") if "." in plain else plain
    return "0" if plain == "-0" else plain


def label_key(label: str) -> str:
    """What is the same in all spellings of a label, whatever its capitals, spacing or way of writing a number."""
    return as_number(label) or " ".join(unicodedata.normalize("NFKC", label).split()).casefold()


def typed_key(name: str) -> str:
    """The same for a label or a name that was typed by hand, and may have got a full stop after it."""
    key = label_key(name)
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def same_truth(key: str, keys: Collection[str]) -> str | None:
    """Of labels that are just false and true in some spelling, the one that says what `key` says."""
    for pair in LIKE_TRUTH:
        for own, other in ((TRUTH, pair), (pair, TRUTH)):
            if key in own and set(keys) == set(other):
                return other[own.index(key)]
    return None


def means_no_label(cell: str) -> bool:
    """Whether a cell that is none of a question's options stands for a gap, as `NA` and `-1` do."""
    key = label_key(cell)
    return not key or key in GAPS or key in PERHAPS_GAPS or key == "none"
