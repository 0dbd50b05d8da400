"""Spells any text in LaTeX, as pieces whose widths are roughly known and between which a line may break."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from reports.render.tex.scripts import in_other_script

GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
GREEK_LETTERS = dict(
    zip("αβγδεζηθικλμνξπρστφχψω", f"{GREEK} pi rho sigma tau phi chi psi omega".split(), strict=True)
)
SYMBOLS = GREEK_LETTERS | {"≤": "leq", "≥": "geq", "±": "pm", "×": "times", "→": "rightarrow", "≈": "approx"}
LETTERS = dict(
    zip("ßæÆœŒøØłŁı£§", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i", "pounds", "S"], strict=True)
)
SPELLINGS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"$\\{name}$" for character, name in SYMBOLS.items()},
    **{character: f"\\{name}{{}}" for character, name in LETTERS.items()},
    # After the end of a row, LaTeX would read these two as part of that command.
    "[": "{[}",
    "*": "{*}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\textasciigrave}",
    "<": "$<$",
    ">": "$>$",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\ldots{}",
    "“": "``",
    "”": "''",
    "‘": "{`}",
    "’": "'",
    "€": r"\texteuro{}",
    "°": r"\textdegree{}",
    "¿": r"\textquestiondown{}",
    "¡": r"\textexclamdown{}",
    "\N{NO-BREAK SPACE}": "~",
}
# By combining mark, the accents that even LaTeX's oldest font encoding has.
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
# Widths are in ems, and no less than those of Computer Modern, which is wider than Times.
WIDTHS = {
    **dict.fromkeys(" \N{NO-BREAK SPACE}f", 0.34),
    **dict.fromkeys("ijl.,:;!'’‘[]|", 0.3),
    **dict.fromkeys("rst()I-", 0.4),
    **dict.fromkeys("0123456789acegovxyz/–“”?*$", 0.52),
    **dict.fromkeys("bdhknpqu_", 0.56),
    **dict.fromkeys("MWÆŒ—…→", 1.2),
}
OTHER_WIDTH, SPACE = 0.84, WIDTHS[" "]
# A word that is wider may be broken into parts, above all after one of the JOINTS.
WIDEST_WORD, WIDEST_PART = 10.0, 7.0
JOINTS = ("-", "/", "_")
# Pairs that a font would join into another character.
LIGATURES = {"--", "''", ",,"}
# Words that run from right to left stay together, so that they can be set in their order.
RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
WORD = re.compile(rf"(?:[{RIGHT_TO_LEFT}] (?=[{RIGHT_TO_LEFT}])|[^ ])+")


class Piece(NamedTuple):
    tex: str
    width: float
    # That of its widest part which cannot be broken.
    least: float
    # What joins it to the piece before.
    before: str = ""

    @property
    def room(self) -> float:
        return max(self.width, self.least)


def spelled(text: str) -> str:
    return joined(pieces_of(text))


def joined(pieces: Sequence[Piece]) -> str:
    return "".join(piece.before * (place > 0) + piece.tex for place, piece in enumerate(pieces))


def width_of(pieces: Sequence[Piece]) -> float:
    return sum(piece.width for piece in pieces) + SPACE * sum(piece.before == " " for piece in pieces[1:])


def pieces_of(text: str) -> list[Piece]:
    text = re.sub(r"[^\S\N{NO-BREAK SPACE}]+", " ", unicodedata.normalize("NFC", text))
    return [piece for word in WORD.findall(text) for piece in _word(word)]


def _word(word: str) -> Iterator[Piece]:
    """One piece, or several for a word that is too wide for a narrow column."""
    parts = list(_characters(word))
    is_long = sum(part.room for part in parts) > WIDEST_WORD
    piece = Piece("", 0, 0, " ")
    for part in parts:
        if is_long and piece.tex and (piece.tex.endswith(JOINTS) or piece.room + part.room > WIDEST_PART):
            yield piece
            piece = Piece("", 0, 0, r"\allowbreak{}")
        piece = Piece(piece.tex + part.tex, piece.width + part.width, piece.least + part.least, piece.before)
    yield piece


def _characters(word: str) -> Iterator[Piece]:
    # One Greek letter is a symbol. With others it is a word, which takes a font.
    is_greek = sum("\u0370" <= each <= "\u03ff" for each in word) > 1

    def is_plain(character: str) -> bool:
        return bool(_spelling(character)) and not (is_greek and character in GREEK_LETTERS)

    for plain, characters in groupby(word, is_plain):
        run = "".join(characters)
        if not plain:
            yield from (Piece(*each) for each in in_other_script(run))
            continue
        for place, character in enumerate(run):
            width = WIDTHS.get(character, OTHER_WIDTH)
            yield Piece(_spelling(character) + "{}" * (run[place : place + 2] in LIGATURES), width, width)


def _spelling(character: str) -> str:
    """How every engine can write it, or nothing."""
    if character in SPELLINGS:
        return SPELLINGS[character]
    if "!" <= character <= "~":
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return ""
