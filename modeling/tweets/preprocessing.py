"""A tweet as tokens with their lemmas and parts of speech, without URLs, hashtags or acronyms."""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

import regex
from simplemma import lemmatize
from textblob.en import parser

NOTE = "Turnout's tokeniser, TextBlob's tagger and Simplemma stand in for Twokenizer and CoreNLP."

URL_OR_HASHTAG = re.compile(r"\b(?:https?://|www\.)\S*[^\s?!.,]|(?<!\w)#\w+", re.IGNORECASE)
CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|m|d|re|ve|ll))\b", re.IGNORECASE)
# A flag, a family or a face with a skin tone is several code points and one emoji.
EMOJI = regex.compile(r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X")
EMOTICON = regex.compile(r"(?:[:;=]['-]?[()\[\]DPp/|*]+|\(:|</?3+|[-^]_+[-^])(?!\w)")
TOKEN = regex.compile(
    rf"""{EMOJI.pattern}
    | {EMOTICON.pattern}
    | @\w+
    | '(?i:s|m|d|re|ve|ll)\b
    | \d+(?:[.,:/]\d+)+
    | \w+(?:['&-]\w+)*
    | [?!]+ | \.+ | [^\s\p{{Cc}}\p{{Cf}}]""",
    regex.VERBOSE,
)
# What is left of "can't", "won't" and "ain't", and the clitics that have one meaning.
LEMMAS = {"ca": "can", "wo": "will", "ai": "be", "n't": "not", "'m": "be", "'re": "be", "'ve": "have"}


class Token(NamedTuple):
    text: str
    lemma: str
    # Of the Penn Treebank, and empty for what is not a word.
    tag: str


def tokenise(text: str, acronyms: Mapping[str, str]) -> list[str]:
    text = URL_OR_HASHTAG.sub(" ", html.unescape(text)).replace("’", "'").replace("？", "?")
    return [part for token in _split(text) for part in _expanded(token, acronyms)]


def preprocess(text: str, acronyms: Mapping[str, str]) -> list[Token]:
    tokens = tokenise(text, acronyms)
    # The tagger takes any unknown word for a noun, and it knows none in capitals.
    tagged = parser.find_tags([t.lower() if t.isupper() and t != "I" else t for t in tokens])
    return [
        Token(token, _lemma(token.lower()), tag if is_word(token) else "")
        for token, (_, tag) in zip(tokens, tagged, strict=True)
    ]


def is_word(token: str) -> bool:
    return token.lstrip("'")[:1].isalnum()


def _split(text: str) -> list[str]:
    return TOKEN.findall(CLITIC.sub(r" \1", text))


def _expanded(token: str, acronyms: Mapping[str, str]) -> list[str]:
    return _split(acronyms[token.lower()]) if token.lower() in acronyms else [token]


def _lemma(word: str) -> str:
    if word.startswith("@"):
        return "@user"
    return LEMMAS.get(word) or (lemmatize(word, "en").lower() if word.isalpha() else word)
