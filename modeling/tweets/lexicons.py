"""Which words are subjective, familiar or concrete: from the paper's files, or from what stands in."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from textblob.en import sentiment
from wordfreq import top_n_list

from errors import UserError
from modeling.tweets.resource_table import resource_table
from modeling.tweets.settings import resource_lines
from modeling.vectors import DEFAULT, word_vectors

# On MRC's scale of 100 to 700. It is the middle, as 3 is on Brysbaert's scale of 1 to 5.
MRC_THRESHOLD, BRYSBAERT_THRESHOLD = 400, 3
MRC_LINE = re.compile(r"\d{25}(?P<familiarity>\d{3})(?P<concreteness>\d{3}).{20}(?P<word>[^|]+)\|")
MPQA_LINE = re.compile(r"type=(strong|weak)subj\b.*?\bword1=(\S+)")
STRONGLY_SUBJECTIVE = 0.7
FAMILIAR_WORDS, RATED_WORDS = 10_000, 30_000
CONCRETE = (
    "apple dog table car shoe bottle tree phone hand house pizza ball shirt river baby knife bed truck "
    "bird door coffee guitar doctor school book hair rain ticket computer street"
)
ABSTRACT = (
    "idea truth hope justice reason belief freedom luck chance meaning theory purpose doubt maybe although "
    "whether ever quite would because seem become possible true important fair strange the of really"
)


class WordLists(NamedTuple):
    """Two lists, which give a count each."""

    first: frozenset[str]
    second: frozenset[str]
    note: str


def subjective_words(path: str) -> WordLists:
    """The strongly and the weakly subjective ones."""
    if path:
        entries = [found.groups() for found in map(MPQA_LINE.search, resource_lines(path)) if found]
        if not entries:
            raise UserError(f"{path} is not the MPQA lexicon, whose lines start with type=strongsubj.")
        strong = frozenset(word for strength, word in entries if strength == "strong")
        every, note = frozenset(word for _, word in entries), f"Subjectivity is from {Path(path).name}."
    else:
        rated = {word.lower(): by_tag[None][1] for word, by_tag in sentiment.items()}
        strong = frozenset(word for word, rating in rated.items() if rating >= STRONGLY_SUBJECTIVE)
        every = frozenset(word for word, rating in rated.items() if rating > 0)
        note = "TextBlob's subjectivity ratings stand in for MPQA."
    return WordLists(strong, every - strong, note)


def specific_words(path: str) -> WordLists:
    """The familiar and the concrete ones."""
    rated = _read_norms(path) if path else {}
    stand_ins: dict[str, tuple[Callable[[], frozenset[str]], str]] = {
        "familiarity": (_frequent_words, f"wordfreq's {FAMILIAR_WORDS:,} commonest words stand"),
        "concreteness": (_concrete_words, "Nearness to concrete words in MiniLM's embeddings stands"),
    }
    familiar, concrete = (rated[name] if name in rated else make() for name, (make, _) in stand_ins.items())
    notes = [
        f"Ratings of {name} are from {Path(path).name}." if name in rated else f"{what} in for MRC's {name}."
        for name, (_, what) in stand_ins.items()
    ]
    return WordLists(familiar, concrete, " ".join(notes))


def _frequent_words() -> frozenset[str]:
    return frozenset(top_n_list("en", FAMILIAR_WORDS))


def _concrete_words() -> frozenset[str]:
    """The words that lie nearer to the concrete examples than to the abstract ones."""
    words = top_n_list("en", RATED_WORDS)
    concrete, abstract = (word_vectors(s.split(), DEFAULT, 100).mean(axis=0) for s in (CONCRETE, ABSTRACT))
    vectors = word_vectors(words, DEFAULT, 100)
    nearer = (vectors - (concrete + abstract) / 2) @ (concrete - abstract) > 0
    return frozenset(np.array(words)[nearer & vectors.any(axis=1)].tolist())


def _read_norms(path: str) -> dict[str, frozenset[str]]:
    """MRC's own mrc2.dct, or a table of MRC's or Brysbaert's ratings."""
    if path.lower().endswith(".dct"):
        lines = [found for found in map(MRC_LINE.match, resource_lines(path)) if found]
        if not lines:
            raise UserError(f"{path} is not MRC's dictionary file.")
        return {
            name: frozenset(line["word"].lower() for line in lines if int(line[name]) >= MRC_THRESHOLD)
            for name in ("familiarity", "concreteness")
        }
    table = resource_table(path, ["word"])
    words = [word.strip().lower() for word in table.column(table.require("word"))]
    rated = {}
    for name, headings, threshold in [
        ("familiarity", ("fam", "familiarity"), MRC_THRESHOLD),
        ("concreteness", ("cnc", "conc", "concreteness"), MRC_THRESHOLD),
        ("concreteness", ("conc.m",), BRYSBAERT_THRESHOLD),
    ]:
        if heading := table.find(*headings):
            try:
                ratings = [float(cell.strip(" -") or 0) for cell in table.column(heading)]
            except ValueError:
                raise UserError(f"The column {heading} of {table.name} must hold numbers.") from None
            rated[name] = frozenset(w for w, r in zip(words, ratings, strict=True) if r >= threshold)
    if not rated:
        raise UserError(f"{table.name} has no column named Conc.M, concreteness or familiarity.")
    return rated
