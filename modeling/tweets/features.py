"""The paper's feature groups. One is named as `group` or `group:source`, as in `lda:prior_snippet`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from errors import UserError
from modeling.tweets.lexicons import WordLists
from modeling.tweets.preprocessing import EMOJI, EMOTICON, Token, is_word
from modeling.tweets.reader import PARTS, Reader
from modeling.tweets.settings import LARGE, SMALL

FEWEST_OCCURRENCES, LDA_TOPICS, LDA_PASSES = 3, 25, 10
WH_WORDS = ("who", "when", "what", "where", "which", "why", "how")
NEGATION = re.compile(
    r"no|not|never|none|nobody|nothing|nowhere|neither|nor|cannot|"
    r"(do|does|did|is|are|was|were|ai|ca|wo|has|have|had|could|would|should)n'?t"
)
ELONGATED = re.compile(r"([^\W\d])\1\1", re.IGNORECASE)

QUESTION_FEATURES = ["unigrams", "attributes", "post_question", "subjectivity"]
QUESTION_TOPICS = ["nouns", "specificity", "lda", "topics"]
QT_SVM = QUESTION_FEATURES + QUESTION_TOPICS
WITH_PRIOR = [*QT_SVM, "small_embedding:prior", "subjectivity:prior"]
BEST_COMBINATION = [*WITH_PRIOR, "specificity:prior", "lda:prior_snippet", "topics:prior_snippet"]


class Group:
    """All that `fit` learns is in `state`, as JSON."""

    def __init__(self, reader: Reader, source: str, seed: int) -> None:
        self.reader, self.source, self.seed = reader, source, seed
        self.state: dict[str, Any] = {}

    def fit(self, examples: pd.DataFrame) -> None:
        """Most groups have nothing to learn."""

    def transform(self, examples: pd.DataFrame) -> Any:
        """A matrix, dense or sparse, with a row for each example."""
        raise NotImplementedError

    def tweets(self, examples: pd.DataFrame) -> list[list[Token]]:
        return [self.reader.tokens(text) for text in self.reader.texts(examples, self.source)]


class Terms(Group):
    """Counts of terms that the training texts have often enough."""

    fewest = FEWEST_OCCURRENCES

    def terms(self, tweet: list[Token]) -> list[str]:
        raise NotImplementedError

    def fit(self, examples: pd.DataFrame) -> None:
        counts = Counter(term for tweet in self.tweets(examples) for term in self.terms(tweet))
        # A matrix needs a column, even where there are no prior tweets.
        self.state["terms"] = sorted(term for term, count in counts.items() if count >= self.fewest) or [""]

    def counts(self, examples: pd.DataFrame) -> Any:
        counter = CountVectorizer(analyzer=self.terms, vocabulary=self.state["terms"], dtype=float)
        return counter.transform(self.tweets(examples))


class Unigrams(Terms):
    def terms(self, tweet: list[Token]) -> list[str]:
        return [token.lemma for token in tweet]

    def fit(self, examples: pd.DataFrame) -> None:
        super().fit(examples)
        texts_with = self.counts(examples).getnnz(axis=0)
        self.state["idf"] = (1 + np.log((1 + len(examples)) / (1 + texts_with))).tolist()

    def transform(self, examples: pd.DataFrame) -> Any:
        return normalize(self.counts(examples).multiply(np.array(self.state["idf"])))


class Bigrams(Unigrams):
    """Not one of the paper's."""

    def terms(self, tweet: list[Token]) -> list[str]:
        return [" ".join(pair) for pair in pairwise(super().terms(tweet))]


class Attributes(Terms):
    """The question's leading bigram, its first WH word, and its negations."""

    fewest = 1

    def terms(self, tweet: list[Token]) -> list[str]:
        words = [token.lemma for token in split_at_question(tweet)[0] if is_word(token.text)]
        asking = [word for word in words if word in WH_WORDS] or ["none"]
        negations = ["negation" for word in words if NEGATION.fullmatch(word)]
        # Most replies open with a handle, so the bigram is taken both with and without it.
        starts = [f"starts {' '.join(pair[:2])}" for pair in (["@user", *words], words)]
        return [*starts, f"asks {asking[0]}", *negations]

    def transform(self, examples: pd.DataFrame) -> Any:
        return self.counts(examples)


class Lda(Terms):
    def terms(self, tweet: list[Token]) -> list[str]:
        return [t.lemma for t in tweet if t.lemma.isalpha() and t.lemma not in ENGLISH_STOP_WORDS]

    def fit(self, examples: pd.DataFrame) -> None:
        super().fit(examples)
        model = LatentDirichletAllocation(LDA_TOPICS, max_iter=LDA_PASSES, random_state=self.seed)
        # Without any words, its perplexity is 0 / 0.
        with np.errstate(invalid="ignore"):
            self.state["topics"] = model.fit(self.counts(examples)).exp_dirichlet_component_.tolist()

    def transform(self, examples: pd.DataFrame) -> Any:
        model = LatentDirichletAllocation(LDA_TOPICS)
        # Inference needs only these of what scikit-learn fitted, which spares a pickle.
        model.components_ = model.exp_dirichlet_component_ = np.array(self.state["topics"])
        model.doc_topic_prior_ = 1 / LDA_TOPICS
        return model.transform(self.counts(examples))


class Counts(Group):
    def count(self, tweet: list[Token]) -> list[int]:
        raise NotImplementedError

    def transform(self, examples: pd.DataFrame) -> Any:
        # Logarithms did a little better than raw or standardised counts, in cross-validation within train.
        return np.log1p(np.array([self.count(tweet) for tweet in self.tweets(examples)], float))


class PostQuestion(Counts):
    """Whether anything follows the question, whether emoji or emoticons do, and how many."""

    def count(self, tweet: list[Token]) -> list[int]:
        after = [token.text for token in split_at_question(tweet)[1]]
        emoji = sum(bool(EMOJI.match(text) or EMOTICON.match(text)) for text in after)
        return [bool(after), emoji > 0, emoji]


class Subjectivity(Counts):
    def count(self, tweet: list[Token]) -> list[int]:
        words = [token.text for token in tweet if is_word(token.text)]
        return [
            sum(bool(ELONGATED.search(word)) for word in words),
            sum(len(word) > 1 and word.isupper() for word in words),
            sum(token.text.count("!") for token in tweet),
            *_listed(tweet, self.reader.subjective),
        ]


class Specificity(Counts):
    def count(self, tweet: list[Token]) -> list[int]:
        return _listed(tweet, self.reader.specific)


class Embedding(Group):
    def __init__(self, *arguments: Any, size: int, tag: str = "") -> None:
        super().__init__(*arguments)
        self.size, self.tag = size, tag

    def transform(self, examples: pd.DataFrame) -> Any:
        words = [
            [t.text.lower() for t in tweet if t.tag.startswith(self.tag)] for tweet in self.tweets(examples)
        ]
        return self.reader.mean_vectors(words, self.size)


class Topics(Group):
    def transform(self, examples: pd.DataFrame) -> Any:
        return self.reader.topics(self.reader.texts(examples, self.source))


GROUPS: dict[str, Callable[[Reader, str, int], Group]] = {
    "unigrams": Unigrams,
    "bigrams": Bigrams,
    "embedding": partial(Embedding, size=LARGE),
    "small_embedding": partial(Embedding, size=SMALL),
    "attributes": Attributes,
    "post_question": PostQuestion,
    "subjectivity": Subjectivity,
    "nouns": partial(Embedding, size=SMALL, tag="NN"),
    "specificity": Specificity,
    "lda": Lda,
    "topics": Topics,
}


def make_group(name: str, reader: Reader, seed: int) -> Group:
    kind, _, source = name.partition(":")
    if kind not in GROUPS:
        raise UserError(f"There is no feature group {kind!r}; there are {', '.join(GROUPS)}.")
    if source and not set(source.split("+")) <= set(PARTS):
        raise UserError(f"In {name}, the text after the colon must be one of {', '.join(PARTS)}.")
    return GROUPS[kind](reader, source or "question", seed)


def side_by_side(blocks: Iterable[Any]) -> Any:
    return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr", dtype=float)


def split_at_question(tweet: list[Token]) -> tuple[list[Token], list[Token]]:
    """The sentence that the first question mark ends, and what follows. Without one, it is all question."""
    end = next((at for at, token in enumerate(tweet) if "?" in token.text), None)
    if end is None:
        return tweet, []
    last_word = max((at for at in range(end) if is_word(tweet[at].text)), default=0)
    start = max((at + 1 for at in range(last_word) if tweet[at].text[0] in ".!"), default=0)
    return tweet[start:end], tweet[end + 1 :]


def _listed(tweet: list[Token], lists: WordLists) -> list[int]:
    return [
        sum(token.lemma in words or token.text.lower() in words for token in tweet if token.tag)
        for words in (lists.first, lists.second)
    ]
