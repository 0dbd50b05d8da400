"""The words of the items' texts. A word is a run of non-spaces, or one character of a script without spaces."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
import regex

from agreement.spans.ranges import batches

# Chinese and Japanese share a few early code points with Latin, such as the dot in 6·61.
UNSPACED = r"(?![\0-\u2e7f])[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER, SPACE, ALONE, ACCENT = range(4)
CHARACTERS_AT_ONCE = 2**20
PUNCTUATION, DIGITS = regex.compile(r"^\p{P}+|\p{P}+$"), regex.compile(r"\d+")


@dataclass(frozen=True)
class Words:
    """All texts are laid end to end, a space apart, and their words are numbered through."""

    texts: np.ndarray
    # Where each text begins, and each word begins and ends.
    origin: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, texts: np.ndarray) -> Self:
        sizes = np.fromiter(map(len, texts), int, len(texts)) + 1
        origin = np.cumsum(sizes) - sizes
        edges = [
            _edges(" ".join(texts[some]) + " ") + origin[some.start]
            for some in batches(sizes, CHARACTERS_AT_ONCE)
        ]
        return cls(texts, origin, *np.concatenate([np.zeros((2, 0), int), *edges], axis=1))

    def counts(self) -> np.ndarray:
        """How many words each text has."""
        return np.diff(np.searchsorted(self.start, self.origin), append=len(self.start))

    def touched(self, item: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The range of the words of which each span has any part. It is empty where the text is not known."""
        first = np.searchsorted(self.end, self.origin[item] + start, side="right")
        past = np.searchsorted(self.start, self.origin[item] + end)
        return first, np.where((self.texts != "")[item], past, first)

    def forms(self) -> np.ndarray:
        """A number that words share which differ only in case, in digits, or in the punctuation around them."""
        joined, seen = " ".join(self.texts), dict[str, int]()
        spelling = np.zeros(len(self.start), int)
        for some in batches(self.end - self.start, CHARACTERS_AT_ONCE):
            places = zip(self.start[some].tolist(), self.end[some].tolist(), strict=True)
            spelling[some] = [seen.setdefault(joined[start:end], len(seen)) for start, end in places]
        plain = [DIGITS.sub("0", PUNCTUATION.sub("", word.casefold())) for word in seen]
        return pd.factorize(np.array(plain, object))[0][spelling]


def _edges(text: str) -> np.ndarray:
    """The starts and the ends of the words of a text that ends in a space."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    kind = _kinds(int(points.max()).bit_length())[points]
    before = np.roll(kind, 1)
    parts = (before == SPACE) | (kind == SPACE) | (kind == ALONE) | ((before == ALONE) & (kind != ACCENT))
    return np.array([np.flatnonzero(parts & (kind != SPACE)), np.flatnonzero(parts & (before != SPACE))])


@cache
def _kinds(bits: int) -> np.ndarray:
    """The kind of each code point that fits in so many bits."""
    points = np.arange(min(2**bits, 0x110000), dtype=np.uint32)
    every, kinds = (
        points.tobytes().decode("utf-32-le", "surrogatepass"),
        np.full(len(points), LETTER, np.int8),
    )
    # `\s` alone lacks four controls at which `str.split` cuts.
    for kind, pattern in ((ALONE, UNSPACED), (ACCENT, r"\p{M}"), (SPACE, r"[\s\x1c-\x1f]")):
        for found in regex.finditer(f"(?:{pattern})+", every):
            kinds[found.start() : found.end()] = kind
    return kinds
