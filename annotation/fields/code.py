"""Code, character for character, highlighted by class if its language is known."""

from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType

from annotation.fields import limits

# The first that fits counts. A few colours are enough, and keep the page and its style sheet small.
CLASSES = (
    (Comment.Preproc, "hl-keyword"),
    (Comment.PreprocFile, "hl-string"),
    (Comment, "hl-comment"),
    (Keyword, "hl-keyword"),
    (Operator.Word, "hl-keyword"),
    (String, "hl-string"),
    (Number, "hl-number"),
    (Name.Function, "hl-name"),
    (Name.Class, "hl-name"),
    (Name.Builtin, "hl-name"),
    (Name.Decorator, "hl-name"),
    (Name.Tag, "hl-name"),
    (Generic.Inserted, "hl-string"),
    (Generic.Deleted, "hl-removed"),
)


def knows(language: str) -> bool:
    """Whether code in this language can be highlighted."""
    return language.lower() in _languages()


def render(text: str, language: str, budget: limits.Budget) -> str:
    """The code in a `<pre>`, whose long lines wrap."""
    body = _highlighted(text, language, budget) or escape(text)
    return f'<pre class="listing" dir="ltr" translate="no"><code>{body}</code></pre>'


def _highlighted(text: str, language: str, budget: limits.Budget) -> str:
    """The code with spans around its tokens, or "" if it has to stay plain."""
    if not language or not knows(language) or budget.is_spent() or _is_too_large(text):
        return ""
    pieces = []
    try:
        # Unlike get_tokens, this leaves line endings alone. Lexers expect a last one.
        for _, kind, piece in _lexer(language.lower()).get_tokens_unprocessed(text + "\n"):
            if budget.is_spent():
                return ""
            pieces.append((_class_of(kind), piece))
    except Exception:  # Some of the 600 lexers fail on text that is not in their language.
        return ""
    pieces = [(name, piece) for name, piece in pieces if piece]
    if "".join(piece for _, piece in pieces) != text + "\n":
        return ""
    pieces[-1] = (pieces[-1][0], pieces[-1][1][:-1])
    spans = []
    for name, run in groupby(pieces, key=lambda pair: pair[0]):
        words = escape("".join(piece for _, piece in run))
        spans.append(f'<span class="{name}">{words}</span>' if name else words)
    return "".join(spans)


def _is_too_large(text: str) -> bool:
    """Whether a lexer might backtrack for long within one token, where the budget cannot stop it."""
    if len(text) > limits.LONGEST_HIGHLIGHTED:
        return True
    if max(map(len, text.split("\n"))) > limits.LONGEST_HIGHLIGHTED_LINE:
        return True
    return any(blank and len(list(run)) > 200 for blank, run in groupby(text, str.isspace))


@cache
def _languages() -> frozenset[str]:
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    # Snippets of PHP seldom start with "<?php".
    return get_lexer_by_name(language, startinline=True)


@cache
def _class_of(kind: _TokenType) -> str:
    return next((name for family, name in CLASSES if kind in family), "")
