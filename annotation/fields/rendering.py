"""A field's text as HTML for a worker, or as words for an LLM.

The formats are "text", "context", "markdown", "code" and "chat". The last three need fields.css. Their
libraries are imported on first use, so a plain study never loads them.
"""

from collections.abc import Callable
from functools import lru_cache

from django.utils.safestring import SafeString

from annotation.fields import chat, limits, plain
from annotation.media.kinds import MEDIA_FORMATS

UNREADABLE_CHAT = "This conversation cannot be shown."


def as_html(text: str, format: str, language: str = "", mask: Callable[[str], str] = str) -> SafeString:
    """Render a field as HTML that runs and loads nothing. `language` is for code, and `mask` hides handles."""
    if format == "chat":
        messages = chat.read(text, mask)
        if messages is None:
            # The source may name the model that wrote it.
            return SafeString(f'<p class="notice warn">{UNREADABLE_CHAT}</p>')
        if len(text) > limits.LONGEST_FIELD:
            return SafeString(chat.render(messages, plain.render))
        return _chat(messages)
    if format not in ("markdown", "code"):
        return SafeString(plain.render(mask(text)))
    render = _formatted.__wrapped__ if len(text) > limits.LONGEST_FIELD else _formatted
    return render(mask(text), format, language)


def as_words(text: str, format: str, mask: Callable[[str], str] = str) -> str:
    """A field as plain text, for a prompt or a list: its source, or a chat's "role: content" paragraphs.

    An image or a sound is only said to be one.
    """
    if format in MEDIA_FORMATS:
        return f"({format})"
    if format != "chat":
        return mask(text)
    messages = chat.read(text, mask)
    if messages is None:
        return UNREADABLE_CHAT
    return "\n\n".join(f"{message.role}: {message.content}" for message in messages)


def problem_with(text: str, format: str, language: str = "") -> str:
    """A clause that says why the text cannot be shown in this format, or "" if it can."""
    if format == "chat" and chat.read(text) is None:
        return "it is not a list of messages with a role and content"
    if format == "code" and language:
        from annotation.fields import code

        if not code.knows(language):
            return f"“{language}” is not a known code language, such as python, sql or json"
    return ""


@lru_cache(maxsize=256)
def _formatted(text: str, format: str, language: str) -> SafeString:
    from annotation.fields import code, markdown

    if format == "code":
        return SafeString(code.render(text, language, limits.Budget()))
    return SafeString(markdown.render(text, limits.Budget()))


@lru_cache(maxsize=128)
def _chat(messages: tuple[chat.Message, ...]) -> SafeString:
    from annotation.fields import markdown

    budget = limits.Budget()
    return SafeString(chat.render(messages, lambda content: markdown.render(content, budget)))
