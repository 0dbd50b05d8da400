"""Looks texts up in the resources. Each is opened on first use, and noted then."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from jobs.progress import Progress
from modeling.tweets import preprocessing
from modeling.tweets.acronyms import acronyms_note, read_acronyms
from modeling.tweets.lexicons import WordLists, specific_words, subjective_words
from modeling.tweets.preprocessing import Token
from modeling.tweets.settings import SMALL, Resources
from modeling.tweets.snippets import read_snippets, search_snippets
from modeling.tweets.topics import topic_scores, topics_note
from modeling.vectors import vectors_note, word_vectors

# The texts that a feature group can be computed on.
PARTS = ("question", "prior", "question_snippet", "prior_snippet")


class Reader:
    """It remembers only what the resources say of a text, so it learns nothing from the examples."""

    def __init__(self, settings: Resources, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self.notes = [preprocessing.NOTE, acronyms_note(settings.acronyms)]
        self._acronyms = read_acronyms(settings.acronyms)
        self._tokens: dict[str, list[Token]] = {}
        self._vectors: dict[int, dict[str, np.ndarray]] = {}

    def texts(self, examples: pd.DataFrame, source: str) -> list[str]:
        """`source` is parts joined by "+". A tweet stands in for a snippet that it lacks."""
        columns = []
        for part in source.split("+"):
            tweets = examples["text" if part.startswith("question") else "prior"].tolist()
            columns.append(self._snippets(tweets) if part.endswith("_snippet") else tweets)
        return [" ".join(dict.fromkeys(parts)) for parts in zip(*columns, strict=True)]

    def tokens(self, text: str) -> list[Token]:
        if text not in self._tokens:
            if len(self._tokens) % 1000 == 0:
                self.progress(0, "tagging the texts")
            self._tokens[text] = preprocessing.preprocess(text, self._acronyms)
        return self._tokens[text]

    def mean_vectors(self, texts: Sequence[list[str]], size: int) -> np.ndarray:
        """Over each text's known words."""
        source = (size == SMALL and self.settings.small_vectors) or self.settings.vectors
        self._note(vectors_note(source, size, "GloVe"))
        known = self._vectors.setdefault(size, {})
        # The empty word is unknown to every source, and gives a text without words its zeros.
        if new := sorted({"", *(word for words in texts for word in words)} - known.keys()):
            known.update(zip(new, word_vectors(new, source, size), strict=True))
        stacks = (np.array([known[word] for word in ["", *words]]) for words in texts)
        return np.array([stack.sum(axis=0) / max(stack.any(axis=1).sum(), 1) for stack in stacks])

    def topics(self, texts: Sequence[str]) -> np.ndarray:
        self._note(topics_note(self.settings.topics))
        return topic_scores(texts, self.settings.topics, self.progress)

    @cached_property
    def subjective(self) -> WordLists:
        lists = subjective_words(self.settings.mpqa)
        self._note(lists.note)
        return lists

    @cached_property
    def specific(self) -> WordLists:
        lists = specific_words(self.settings.norms)
        self._note(lists.note)
        return lists

    def _snippets(self, tweets: list[str]) -> list[str]:
        file, engine = self.settings.snippets, self.settings.search
        if not file and not engine:
            self._note("There are no snippets, so each tweet stands in for its own.")
            return tweets
        found = read_snippets(file) if file else {}
        if engine:
            found |= search_snippets(engine, [tweet for tweet in tweets if tweet not in found], self.progress)
        origin = " and ".join(filter(None, [Path(file).name, engine and f"a search of {engine}"]))
        self._note(f"Snippets from {origin} stand in for Google's.")
        if not all(found.get(tweet) for tweet in tweets):
            how_many = "Some" if any(map(found.get, tweets)) else "All"
            self._note(f"{how_many} of the tweets have no snippet, and stand in for their own.")
        return [found.get(tweet) or tweet for tweet in tweets]

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)
