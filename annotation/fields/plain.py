"""Text exactly as written, which is also what the other formats fall back to."""

from html import escape


def render(text: str) -> str:
    """The text as HTML. The style sheet keeps its line breaks and indentation."""
    return f'<div class="post" dir="auto">{escape(text)}</div>'
