"""An item as a worker would see it, in words; and the reply as a label."""

import re
from collections.abc import Sequence
from typing import Any

from annotation.models import Item, Study
from annotation.work import display

Choices = Sequence[dict[str, Any]]


def prompt_for(study: Study, item: Item, order: str) -> tuple[str, Choices]:
    page = display.page_context(study, [item], [order])
    [card] = page["cards"]
    parts = [study.instructions.strip(), "---"]
    if thread := page["thread"]:
        parts += [f"Thread: {thread['title']}", thread["intro"]]
    parts += [f"{name}: {text}" for name, text in card["context"]]
    parts += [card["text"] and f"Text: {card['text']}", study.question]
    # A scale's own numbers would be mistaken for the choices' numbers.
    parts.append(
        "\n".join(
            f"{letter}. {c['text']} {c['help']}".strip()
            for letter, c in zip(_letters(card["choices"]), card["choices"], strict=True)
        )
    )
    return "\n\n".join(
        filter(None, [*parts, "Reply with the letter of your choice, and nothing else."])
    ), card["choices"]


def read_reply(reply: str, choices: Choices) -> str | None:
    """A choice's letter, its text, or both. Anything else is no answer: a guess could be the wrong one."""
    plain = re.sub(r"<think>.*?</think>|[*_`\"]", "", reply, flags=re.DOTALL).strip().casefold()
    plain = re.sub(r"^(?:the |my |final )*(?:answer|choice)(?: is)?:?\s*", "", plain).strip(" .")
    found = [
        choice["label"]
        for letter, choice in zip(_letters(choices), choices, strict=True)
        if plain == choice["text"].casefold().strip(" .")
        or re.match(rf"\(?{letter.lower()}(?:$|[.):\n])", plain)
    ]
    return found[0] if len(found) == 1 else None


def _letters(choices: Choices) -> list[str]:
    return [chr(65 + place % 26) * (1 + place // 26) for place in range(len(choices))]
