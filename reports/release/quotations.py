"""Takes the posts' words out of what a researcher wrote, for a release of ids."""

import re
from collections.abc import Iterable

import msgspec
import polars as pl

from annotation.fields.handles import HANDLE
from annotation.models import Dataset
from annotation.sql import plain_values

LEFT_OUT = "[left out, as it may quote a post]"
# So many words in a row are taken for a quotation. A whole post is with fewer, and in quotes with any number.
RUN, WHOLE = 6, 3
IN_QUOTES = re.compile(r"""["“„«‘*_`]+([^"“”„«»*_`]+?)["”“»’*_`]|(?<!\w)'(.+?)'(?!\w)""")
# Blocks that Markdown sets apart, which is how examples stand: quotes, with their run-on lines, and fenced code.
SET_APART = re.compile(
    r"^[-*+.\d \t]*>.*(?:\n[ \t]*\S.*)*|^ {0,3}(```|~~~)[^\n]*\n(?s:.*?)(?:^ {0,3}\1.*|\Z)", re.MULTILINE
)
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Extended_Pictographic}]"


class Quotations:
    """Finds which lines of these texts quote any of a dataset's items or threads."""

    def __init__(self, dataset: Dataset, texts: Iterable[str]) -> None:
        lines, runs, wholes = [], [], []
        for text in set(texts):
            own = text.splitlines()
            words = [line.split() for line in _plain(["", *own, ""])]
            for line, before, within, after in zip(own, words, words[1:], words[2:], strict=False):
                if within:
                    lines.append(line)
                    # A quotation may run on from the line before, or into the next.
                    runs.append(_runs([*before[1 - RUN :], *within, *after[: RUN - 1]], RUN))
                    wholes.append(_wholes(line, within))
        posts = _plain(_posts(dataset))
        found = set(posts.filter(posts.is_in(list(set().union(*wholes)))))
        if patterns := [f" {run} " for run in set().union(*runs)]:
            inside = (" " + posts + " ").str.extract_many(patterns, overlapping=True)
            found.update(inside.explode().drop_nulls().unique().str.strip_chars())
        self.quoting = {
            line for line, run, whole in zip(lines, runs, wholes, strict=True) if found & (run | whole)
        }

    def without(self, text: str) -> str:
        """The text without the blocks that are set apart, and without its lines that quote a post."""
        lines = SET_APART.sub(LEFT_OUT, "\n".join(text.splitlines())).split("\n")
        return "\n".join(LEFT_OUT if line in self.quoting else line for line in lines)


def _posts(dataset: Dataset) -> list[str]:
    rows = plain_values(dataset.items.all(), "fields")
    texts = {cell for (fields,) in rows for cell in msgspec.json.decode(fields).values()}
    texts.update(text for thread in dataset.threads.values_list("title", "intro") for text in thread)
    return [*texts, *dataset.questions.values_list("text", flat=True)]


def _runs(words: list[str], length: int) -> set[str]:
    return {" ".join(words[start : start + length]) for start in range(len(words) - length + 1)}


def _wholes(line: str, words: list[str]) -> set[str]:
    """A line's stretches that are too short for a run, and could be a whole post."""
    quoted = _plain(["".join(found) for found in IN_QUOTES.findall(line)])
    return {" ".join(words), *quoted}.union(*(_runs(words, length) for length in range(WHOLE, RUN))) - {""}


def _plain(texts: list[str]) -> pl.Series:
    """Texts as their words in lower case. Handles go, since an example may have them masked."""
    bare = [HANDLE.sub(" ", text) if "@" in text or "/" in text else text for text in texts]
    spaced = pl.Series(bare, dtype=pl.String).str.to_lowercase().str.replace_all(UNSPACED, " $0 ")
    return spaced.str.replace_all(r"[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]+", " ").str.strip_chars()
