"""What changed between two versions of a text, word by word."""

import re
from difflib import SequenceMatcher

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

# A word with the space after it. Chinese and Japanese have no spaces, so each of their characters is one.
WORD = re.compile(r"[\u3000-\u9fff\uff00-\uffef]|[^\s\u3000-\u9fff\uff00-\uffef]+|\s+")
# Comparing takes quadratic time, so a longer passage that changed is shown as replaced whole.
MOST_PAIRS = 4_000_000
# Of a run of unchanged lines, so many are kept at each end that has a change beside it.
CONTEXT_LINES = 2


def changes_html(before: str, after: str) -> SafeString:
    """The new text, escaped, with `del` and `ins` around what changed. Long unchanged passages are left out.

    It needs `white-space: pre-wrap`, which the class `changes` of team.css gives.
    """
    old, new = (f"{line}\n" for line in before.splitlines()), (f"{line}\n" for line in after.splitlines())
    runs = _runs(list(old), list(new))
    parts: list[str] = []
    for place, (removed, added) in enumerate(runs):
        if removed == added:
            parts.append(escape(_shortened(added, is_first=place == 0, is_last=place == len(runs) - 1)))
        else:
            parts += [_marked(*run) for run in _runs(WORD.findall(removed), WORD.findall(added))]
    return mark_safe("".join(parts).strip("\n"))


def _runs(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Both texts, cut into passages that are the same and passages that differ."""
    if len(old) * len(new) > MOST_PAIRS:
        return [("".join(old), "".join(new))]
    # Spaces alone must not pass for a passage in common, or a rewritten sentence would fall to pieces.
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
    return [("".join(old[a:b]), "".join(new[c:d])) for _, a, b, c, d in matcher.get_opcodes()]


def _marked(removed: str, added: str) -> str:
    if removed == added:
        return escape(added)
    if removed.endswith("\n") and added.endswith("\n"):
        return _marked(removed[:-1], added[:-1]) + "\n"
    tagged = (("del", removed), ("ins", added))
    return "".join(format_html("<{0}>{1}</{0}>", tag, text) for tag, text in tagged if text)


def _shortened(text: str, is_first: bool, is_last: bool) -> str:
    lines = text.splitlines(keepends=True)
    head, tail = [] if is_first else lines[:CONTEXT_LINES], [] if is_last else lines[-CONTEXT_LINES:]
    if (is_first and is_last) or len(lines) <= len(head) + len(tail) + 1:
        return text
    return "".join([*head, "\u2026\n", *tail])
