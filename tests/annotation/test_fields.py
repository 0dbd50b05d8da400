import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from annotation.fields import limits
from annotation.fields.handles import mask_handles
from annotation.fields.rendering import UNREADABLE_CHAT, as_html, as_words, problem_with
from annotation.work.framing import inlined
from tests.support.browser import PHONE, assert_accessible


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def markdown(text):
    return Parsed(as_html(text, "markdown"))


def chat(*contents):
    roles = ("user", "assistant")
    return json.dumps(
        [{"role": roles[n % 2], "content": c, "model": "secret"} for n, c in enumerate(contents)]
    )


@pytest.mark.parametrize("format", ["text", "context"])
def test_plain_text_is_exact_but_for_handles(format):
    html = as_html("  <b>\n\t*@ann*", format, mask=mask_handles)
    assert html == '<div class="post" dir="auto">  &lt;b&gt;\n\t*@user*</div>'


def test_plain_text_loads_no_library():
    script = (
        "import sys; from annotation.fields.rendering import as_html; as_html('a', 'text');"
        "assert not {'pygments', 'latex2mathml', 'markdown_it', 'django.db'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("# Title", "<h3>Title</h3>"),
        ("##### Title", "<h6>Title</h6>"),
        ("roses\nviolets", "roses<br>\nviolets"),
        ("~~old~~ **new** *too*", "<s>old</s> <strong>new</strong> <em>too</em>"),
        ("3. a\n7. b", '<li value="7">b'),
        ("|a|\n|-:|\n|1|", '<td class="cell-right">1'),
        ("```python\nreturn 1\n```", '<span class="hl-keyword">return</span>'),
        ("```\nreturn 1\n```", "<code>return 1</code>"),
        ("[a](https://example.org)", 'target="_blank" rel="noopener noreferrer nofollow">a</a>'),
        ("[](https://example.org)", ">https://example.org</a>"),
        ("![A cat](https://example.org/c.png)", "Image: A cat https://example.org/c.png"),
    ],
)
def test_markdown_is_formatted(source, html):
    assert html in as_html(source, "markdown")


@pytest.mark.parametrize(
    "source",
    [
        "<b>bold</b> <!-- aside -->",
        "[1]: https://example.org",
        "[a](javascript:alert(1)) [b](/console/)",
        "2*3*4 and x**2 + y**2 in __init__",
        "def f():\n    return 1",
        "|a|\n|-|\n|1|extra|",
        ">" * 50 + " deep",
        "$5 and $10",
        "$5-$10",
        "5$ or 6$",
        "$5 or US$ 6",
        "$HOME/$USER",
        r"$\frac{1}{$",
        r"$\nosuchcommand x$",
        r"$\href{https://example.org}{x}$",
        r"$\phantom{x}y$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_what_cannot_be_formatted_stays_as_written(source):
    assert markdown(source).text.strip() == source


@pytest.mark.parametrize(
    "source",
    ["$x^2$", "$$x^2$$", r"so \(x^2\).", r"so \[x^2\]", "so\n$$\nx^2\n+ 1\n$$", "- a\n  \\[\n  x^2\n  \\]"],
)
def test_formulas_become_mathml(source):
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in as_html(source, "markdown")


def test_a_percent_sign_does_not_cut_a_formula_short():
    assert markdown("$x = 50% + y$").text.strip() == "x=50%+y"


@pytest.mark.parametrize("language", ["", "Python", "console", "no-such"])
@pytest.mark.parametrize("text", ["", "\n\n\tif a < b:  # why\r\n  pass  \n\n", "$ ls"])
def test_code_is_exact(text, language):
    assert Parsed(as_html(text, "code", language)).text == text


def test_an_unknown_language_is_a_problem():
    assert problem_with("x", "code", "Python") == problem_with("x", "code") == ""
    assert "pithon" in problem_with("x", "code", "pithon")


@pytest.mark.parametrize(
    "source",
    [
        chat("Hi @ann", "**Yes**"),
        chat([{"type": "text", "text": "Hi @ann"}], "**Yes**").replace("@", r"\u0040"),
        '[{"from": "user", "value": "Hi @ann"}, {"speaker": "assistant", "text": "**Yes**"}]',
        "[{'role': 'user', 'content': 'Hi @ann', 'model': None}, {'role': 'assistant', 'content': '**Yes**'}]",
        "[{'role': 'user', 'content': 'Hi @ann'}\n {'role': 'assistant', 'content': '**Yes**'}]",
    ],
)
def test_a_chat_shows_only_roles_and_contents(source):
    assert problem_with(source, "chat") == ""
    assert as_words(source, "chat", mask_handles) == "user: Hi @user\n\nassistant: **Yes**"
    html = as_html(source, "chat", mask=mask_handles)
    assert Parsed(html).text == "userHi @user\nassistantYes\n"
    assert "secret" not in html


@pytest.mark.parametrize(
    "source",
    ["secret", '{"model": "secret"}', '[{"role": "secret"}]', chat("a")[:-1], "[" * 5_000, "{[]: 1}"],
)
def test_an_unreadable_chat_keeps_its_source_hidden(source):
    assert Parsed(as_html(source, "chat")).text == as_words(source, "chat") == UNREADABLE_CHAT
    assert problem_with(source, "chat") == "it is not a list of messages with a role and content"


def test_half_an_emoji_in_a_chat_can_be_sent():
    assert "a\ufffd".encode() in as_html(chat("a\ud83d"), "chat").encode()


def test_a_huge_field_is_shown_whole_and_plain():
    text = "**a** " * 200_000
    assert as_html(text, "markdown") == as_html(text, "text")
    assert as_html(text, "text") in as_html(chat(text), "chat")
    assert Parsed(as_html(text, "code", "python")).tags == ["pre", "code"]


def test_a_field_that_takes_too_long_is_shown_plain(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.01)
    text = "![" * 40_000
    assert as_html(text, "markdown") == as_html(text, "text")


PIECES = [
    *("<script>alert(1)</script>", "<img src=x onerror=alert(1)>", '" onclick="a', "javascript:alert(1)"),
    *("[a](", "![a](", "[a](JaVa&#115;cript:a)", "<javascript:a>", "https://example.org/", "|a|\n|:-:|\n"),
    *(r"\href{javascript:a}{x}", r"\text{<script>}", r"\style{color:red}{x}", r"\class{a}{x}", "&#x3C;"),
    *(r'\hspace{1em" onclick="a}', r'\color{" style="a}', r"\unicode{3C}script", "```html\n", "```"),
    *["$", "$$", "\\(", "\\)", "\\[", "\\]", "{", "}", ")", "`", "*", ">", '"', "x"],
    *("\n", " "),
]


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_no_input_runs_or_loads_anything(text):
    as_role = json.dumps([{"role": text, "content": text}])
    fields = [
        (text, "markdown"),
        (f"$${text}$$", "markdown"),
        (text, "code"),
        (text, "chat"),
        (as_role, "chat"),
    ]
    for source, format in fields:
        page = Parsed(as_html(source, format, "html"))
        assert not {"script", "style", "img", "iframe", "svg", "h1", "h2"} & set(page.tags)
        for name, value in page.attributes:
            assert name not in ("style", "src") and not name.startswith("on")
            assert name != "href" or value.lower().startswith(("http://", "https://", "mailto:"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_wide_fields_are_accessible_on_a_phone(browser, scheme):
    formula = "+".join("abcdefghijklmnopqrstuvwxyz")
    table = "|heading" * 12 + "|\n" + "|-" * 12 + "|"
    code = f"```python\ndef f(): return 'a', 1, {formula * 2}  # why\n```"
    answer = f"{table}\n\n${formula}$\n\n$${formula}$$\n\n{code}\n> [a](https://example.org)"
    page = browser(viewport=PHONE, color_scheme=scheme)
    page.set_content(
        f'<!doctype html><html lang="en"><title>Fields</title><style>{inlined("base.css", "fields.css")}</style>'
        f'<main class="card">{as_html(chat(answer, answer), "chat")}</main>'
    )
    assert_accessible(page)
