"""Tells from a column's cells how it is best shown."""

import re
from collections.abc import Sequence

from annotation.fields import chat

MARKDOWN = re.compile(
    r"```|^#{1,6} \S|\*\*\S[^*\n]*\*\*|^\|.+\|\s*$|^(?:[-*]|\d+\.) .+\n+(?:[-*]|\d+\.) ", re.M
)
# So many of a column's cells must have Markdown's marks.
MARKDOWN_SHARE = 0.1


def format_of(cells: Sequence[str], share: float = MARKDOWN_SHARE) -> str:
    """ "chat" or "markdown" where the cells plainly are that, or else "text"."""
    filled = [cell for cell in cells if cell.strip()]
    if filled and all(cell.lstrip().startswith("[") and chat.read(cell) for cell in filled):
        return "chat"
    marked = sum(bool(MARKDOWN.search(cell[:5000])) for cell in filled)
    return "markdown" if marked and marked >= share * len(filled) else "text"
