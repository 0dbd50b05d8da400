from html import escape

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairs.text import cleaned, has_several_sentences, question_count, quotes_a_question, word_count


def apply(rule, text):
    return pl.DataFrame({"text": [text]}).select(rule(pl.col("text"))).item()


@pytest.mark.parametrize(
    "text",
    [
        "Did Dr. Lee visit the U.S. in May?",
        "Cats vs. dogs, e.g. in a flat?",
        "Is J. Smith a 4.0 student?",
        "You did what?!",
        "So... why now?",
        "...how?",
        "Are hens etc. hard to keep?",
        "Have you seen [this](https://example.com/a.Html?x=1)?",
        "What is your No. 1 tip?",
    ],
)
def test_one_sentence(text):
    assert not apply(has_several_sentences, text)


@pytest.mark.parametrize(
    "text",
    [
        "Hi! Why bees?",
        "i keep bees. do you?",
        "Why?how?",
        "I am in my 20's. Is that late?",
        "You had hens etc. Was it fun?",
        "Bees or wasps...\nWhich?",
        "Nice hives\nWhy bees?",
        "Nice.Why bees?",
        "So do I. Why bees?",
        'You said "never." Why?',
        "Hello there\n\nWhy bees?",
        "See https://example.com. Is it yours?",
    ],
)
def test_several_sentences(text):
    assert apply(has_several_sentences, text)


@pytest.mark.parametrize(
    ("text", "count"), [("Why?!? Tell me", 1), ("Why? How?", 2), ("https://example.com/?q=1", 0)]
)
def test_question_count(text, count):
    assert apply(question_count, text) == count


def test_handles_links_and_emoji_are_not_words():
    assert apply(word_count, "@a .@b isn't #this it ? 😀 https://example.com") == 3


@pytest.mark.parametrize(
    ("text", "quoted"),
    [('He said "why?" twice', True), ("“Why me?”", True), ('Is it "art" or "junk"?', False)],
)
def test_quoted_questions(text, quoted):
    assert apply(quotes_a_question, text) == quoted


@given(st.lists(st.sampled_from(["&", "<", ">", "&lt;", "&amp;", "amp;", "&copy", "a"])).map("".join))
def test_escaping_is_undone_exactly_once(typed):
    assert apply(cleaned, escape(typed, quote=False)) == typed
