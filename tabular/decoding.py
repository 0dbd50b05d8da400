"""Turns the bytes of a table into text."""

import codecs

import chardet

from tabular.reading import Unclear

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets and editors save today. Among all code pages, a short file often fits a rare one best.
CODE_PAGES = (
    *(f"cp{number}" for number in (*range(1250, 1258), 874, 932, 949)),
    *("iso8859-2", "mac-roman", "koi8-r", "gb18030", "big5hkscs", "euc_jis_2004"),
)
ENCODINGS = ("ascii", *UNICODE, *CODE_PAGES)


def decode(name: str, content: bytes, encoding: str = "") -> tuple[str, str]:
    """The text with \\n for every line end, and the encoding that it was read in."""
    text, encoding = decode_exactly(name, content, encoding)
    return with_plain_line_ends(text), encoding


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_exactly(name: str, content: bytes, encoding: str = "") -> tuple[str, str]:
    """As `decode`, with the line ends as they are."""
    if not encoding:
        found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
        encoding = found["encoding"] or "utf-8"
        if codecs.lookup(encoding).name in CODE_PAGES and _is_damaged_utf8(content):
            encoding = "utf-8"
    try:
        text = content.decode(encoding)
    except LookupError:
        raise Unclear(f"There is no encoding named {encoding!r}", "encoding", ENCODINGS) from None
    except UnicodeError as error:
        place = f" near byte {error.start:,}" if isinstance(error, UnicodeDecodeError) else ""
        raise Unclear(
            f"{name} is not {encoding} text, or is damaged{place}", "encoding", CODE_PAGES
        ) from None
    return text.removeprefix("\ufeff"), codecs.lookup(encoding).name


def _is_damaged_utf8(content: bytes) -> bool:
    """One bad byte in UTF-8 must be refused, since in a code page every other accent would be garbled."""
    sound = content.decode("utf-8", "ignore")
    return len(sound) - len(sound.encode("ascii", "ignore")) >= len(content) - len(sound.encode())
