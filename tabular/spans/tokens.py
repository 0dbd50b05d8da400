"""Cuts a text into the pieces on whose edges a span may start and end."""

import regex

# These scripts put no spaces between words, so each character stands alone.
UNSPACED = r"[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# What a reader sees as one character: a letter with its marks, or a whole emoji.
CHARACTER = r"(?![\s\p{Cc}\p{Cf}])\X"
CHARACTERS = regex.compile(CHARACTER)
TOKENS = regex.compile(rf"(?:(?=[\p{{L}}\p{{N}}_])(?!{UNSPACED})\X)+|{CHARACTER}")


def tokens(text: str) -> list[tuple[int, int]]:
    """The start and end of each run of letters and digits, and of each other visible character.

    >>> tokens("Ada's 猫")
    [(0, 3), (3, 4), (4, 5), (6, 7)]
    """
    return [found.span() for found in TOKENS.finditer(text)]


def characters(text: str) -> list[tuple[int, int]]:
    """The start and end of each visible character."""
    return [found.span() for found in CHARACTERS.finditer(text)]
