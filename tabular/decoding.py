"""Turns the bytes of a table into text."""

import re

from errors import UserError

# Western European text has none of these. Read as Windows-1252, other alphabets and binary files do.
NOT_WESTERN = re.compile(r"[\0\x80-\x9f]|[^\0-\x7f\s–—‘’“”…]{4}|[a-z][¡-¨ª-¬¯±³¹¼-¿][a-z]")
ACCENTED_WORD = re.compile(r"\S{0,20}[^\0-\x7f]\S{0,20}")
GUESSES = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac Roman"}


def decode(name: str, content: bytes) -> tuple[str, list[str]]:
    """The text with \\n for every line end, and a note if the encoding was a guess."""
    from ftfy import badness, guess_bytes

    advice = "save it as UTF-8, which Excel calls “CSV UTF-8”"
    try:
        text, encoding = guess_bytes(content)
    except UnicodeDecodeError as error:
        raise UserError(f"{name} is cut off or damaged near byte {error.start:,}: {advice}.") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if encoding not in GUESSES:
        return text, []
    words = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isascii() and (word := ACCENTED_WORD.search(line)):
            if NOT_WESTERN.search(line) or badness.is_bad(line):
                raise UserError(
                    f"{name}, line {number}: the file is not UTF-8 text, and {word[0]!r} shows that it is "
                    f"not {GUESSES[encoding]} either; {advice}."
                )
            words.append(word[0])
    examples = ", ".join(list(dict.fromkeys(words))[:3])
    return text, [f"{name} was read as {GUESSES[encoding]}, giving {examples}. If that is wrong, {advice}."]
