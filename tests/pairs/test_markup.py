import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairs.reddit.markup import readable, with_readable_headings


def plain(text):
    return readable(pl.Series([text]))[0].item()


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**Why** *bees*, _really_?", "Why bees, really?"),
        ("***Why bees?***", "Why bees?"),
        (r"Seen [this](https://example.com/a_(b\))?", "Seen this?"),
        ("See [my\nbook]( https://example.com/a ) or [this](https://exam", "See my\nbook or this"),
        ("&gt; I keep bees\n\nWhy?", "I keep bees\n\nWhy?"),
        ("# Why ~~wasps~~ `bees` ^(though)?", "Why wasps bees though?"),
        (r"Is a\_b \*odd\*?", "Is a_b *odd*?"),
        ("Why&amp;nbsp;caf&amp;eacute;s&amp;#63;\n\n&amp;#x200B;", "Why cafés?"),
    ],
)
def test_markup_is_undone(typed, shown):
    assert plain(typed) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Is 2*3*4 more than 2^4?",
        "Why snake_case_names?",
        "What the f*** is s**t?",
        "Do you edit your own films?",
        "Any update: is it out?",
        "Update on the bees?",
        "Update, please?",
        "Your favourite subreddit: which?",
        "Why #1?",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain(text) == text


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.sampled_from([" ", "\n", "\n\n", "\r\n\r\n"]),
    st.sampled_from(["{}", "**{}**", "*{}*", "({})", "[{}]"]),
    st.sampled_from(
        ["EDIT:", "Edit:", "edit -", "Edit 2:", "EDIT", "edit", "Update:", "ETA:", "Ninja edit:"]
    ),
)
def test_a_note_of_an_edit_is_cut_off(space, frame, marker):
    assert plain(f"Why bees?{space}{frame.format(marker)} thanks for answering!\nWhy?") == "Why bees?"


def test_an_intro_outlives_the_notes_around_it():
    intro = "**Update:** gone home.\n\nEdit 2: really.\n\nI keep *bees*.\n\nEDIT: yes, they sting."
    assert with_readable_headings(pl.DataFrame({"title": ["*"], "intro": [intro]})).row(0) == (
        "*",
        "I keep bees.",
    )
