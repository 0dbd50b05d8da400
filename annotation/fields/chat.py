"""Conversations: read a list of messages, and show only who spoke and what they said."""

import ast
import json
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

KEYS = (("role", "content"), ("from", "value"), ("speaker", "text"))
ASKING_ROLES = {"user", "human", "prompter"}
BACKGROUND_ROLES = {"system", "developer", "tool", "function"}
# Python's parser takes some hundred bytes of memory for each character.
LONGEST_LITERAL = 1_000_000


class Message(NamedTuple):
    role: str
    content: str


def read(text: str, mask: Callable[[str], str] = str) -> tuple[Message, ...] | None:
    """The messages in a JSON or Python list, or None if it is not such a list. An empty cell has none."""
    try:
        entries = _load(text.strip() or "[]")
        if not isinstance(entries, list):
            return None
        messages = [_message(entry) for entry in entries]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError):
        return None
    return tuple(Message(role, mask(content)) for role, content in messages)


def render(messages: Sequence[Message], render_content: Callable[[str], str]) -> str:
    """The messages as bubbles, each headed by its role."""
    if not messages:
        return '<p class="hint">No messages.</p>'
    asking = _asking_role(messages)
    bubbles = []
    for role, content in messages:
        if role.lower() in BACKGROUND_ROLES:
            side = "background"
        elif role.lower() == asking:
            side = "asking"
        else:
            side = "answering"
        bubbles.append(
            f'<div class="turn turn-{side}"><p class="turn-role" dir="auto">{escape(role)}</p>'
            f"{render_content(content)}</div>"
        )
    return f'<div class="chat">{"".join(bubbles)}</div>'


def _asking_role(messages: Sequence[Message]) -> str:
    """The role that stands on the right: the user, or among named speakers the first."""
    roles = [message.role.lower() for message in messages]
    users = [role for role in roles if role in ASKING_ROLES]
    speakers = [role for role in roles if role not in BACKGROUND_ROLES and role not in ("assistant", "gpt")]
    return next(iter(users + speakers), "")


def _load(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except ValueError:
        if len(text) > LONGEST_LITERAL:
            raise
    # pandas writes a list from Parquet as NumPy prints it, with line breaks in place of commas.
    return ast.literal_eval(text.replace("}\n {", "}, {"))


def _message(entry: object) -> Message:
    if isinstance(entry, dict):
        for role, content in KEYS:
            if isinstance(entry.get(role), str | int) and content in entry:
                return Message(_encodable(str(entry[role])), _encodable(_words(entry[content])))
    raise ValueError("not a message")


def _words(content: object) -> str:
    if content is None:
        return ""
    if isinstance(content, str | int | float):
        return str(content)
    if isinstance(content, list):
        return "\n\n".join(_part(part) for part in content)
    raise ValueError("not a message's content")


def _part(part: object) -> str:
    if isinstance(part, dict) and isinstance(part.get("text"), str):
        return part["text"]
    return part if isinstance(part, str) else "(A part that is not text is left out.)"


def _encodable(text: str) -> str:
    """Replace the halves of emoji that a cut-off escape leaves, since no response could carry them."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
