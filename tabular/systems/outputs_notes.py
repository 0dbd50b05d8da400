"""What a researcher should know about outputs before people judge them."""

import re
from collections import Counter
from collections.abc import Iterator
from math import comb

from tabular.systems.outputs import EMPTY, Outputs

SYSTEMS_NAMED = 4
MODELS = (
    "chatgpt|gpt-?[345]|claude|gemini|gemma|bard|llama|mistral|qwen|deepseek|grok|copilot|open ?assistant"
)
MAKERS = "openai|anthropic|google|deepmind|meta|mistral|cohere|alibaba|deepseek|xai|microsoft|ai21|lmsys"
I_AM = r"(?:i am|i['’]m|my name is|call me|as) (?:an? |the )?"
GIVES_AWAY = re.compile(
    rf"\b(?:{I_AM}({MODELS})|(?:trained|developed|created|made|built|designed) by ({MAKERS}))\b"
)
# A text without one of these cannot match, and most texts are ruled out many times as fast.
HINTS = ("gpt", "assistant", " by ", *MODELS.split("|")[2:-1])


def notes_on(outputs: Outputs, are_set_together: bool) -> list[str]:
    """Sentences on what is missing, empty or not blind, and on equal outputs if they `are_set_together`."""
    notes, prompts = [], outputs.prompts
    written = Counter(system for prompt in prompts for system in prompt.outputs)
    lacking = +Counter({system: len(prompts) - written[system] for system in outputs.systems})
    if lacking:
        notes.append(f"Some systems lack some of the {len(prompts):,} prompts: {_by_system(lacking)}.")
    empty = Counter(s for prompt in prompts for s, output in prompt.outputs.items() if output.text == EMPTY)
    if empty:
        notes.append(f"Empty outputs are shown as {EMPTY}, and judged like any other: {_by_system(empty)}.")
    if ended := Counter(
        s for prompt in prompts for s, output in prompt.outputs.items() if output.had_end_token
    ):
        notes.append(
            f"End-of-text tokens were removed, as they would give a system away: {_by_system(ended)}."
        )
    if named := list(self_naming(outputs)):
        system, prompt_id, words = named[0]
        notes.append(
            "Outputs that name their own system or a maker are not blind: "
            f"{_by_system(Counter(system for system, _, _ in named))}. "
            f"On prompt {prompt_id[:40]!r}, {system} says “{words}”."
        )
    texts = (Counter(output.text.strip() for output in prompt.outputs.values()) for prompt in prompts)
    if are_set_together and (equal := sum(comb(count, 2) for own in texts for count in own.values())):
        notes.append(
            f"Pairs of outputs that are the same: {equal:,}. They stay in, "
            "since without them the systems would seem further apart than they are."
        )
    return notes


def self_naming(outputs: Outputs) -> Iterator[tuple[str, str, str]]:
    """The system, the prompt's id and the words of each output that says who wrote it, unprompted."""
    own = {system: _own_name(system) for system in outputs.systems}
    places = [outputs.table.header.index(name) for name in outputs.roles.prompt]
    for prompt in outputs.prompts:
        asked = " ".join(outputs.table.rows[prompt.row][place] for place in places).lower()
        for system, output in prompt.outputs.items():
            text, (word, pattern) = output.text.lower(), own[system]
            found = pattern.search(text) if word and word in text else None
            if not found and any(hint in text for hint in HINTS):
                found = GIVES_AWAY.search(text)
            if found and (found[1] or found[2]) not in asked:
                yield system, prompt.id, output.text[found.start() : found.end()]


def _own_name(system: str) -> tuple[str, re.Pattern[str]]:
    """The first word of a system's name, and how it would say that name. A plain word needs an "I am"."""
    name = system.lower().rpartition("/")[2]
    word = next(iter(re.findall(r"[^\W\d_]{3,}", name)), "")
    whole = re.escape(name) if any(map(str.isdigit, name)) else "(?!)"
    return word, re.compile(
        rf"\b(?:(?:i am|i['’]m|my name is|call me) ({re.escape(word)})|({whole}))(?![^\W\d_])"
    )


def _by_system(counts: Counter[str]) -> str:
    named = ", ".join(f"{count:,} for {system}" for system, count in counts.most_common(SYSTEMS_NAMED))
    rest = counts.most_common()[SYSTEMS_NAMED:]
    if not rest:
        return named
    return f"{named}, and {sum(n for _, n in rest):,} for {'another' if len(rest) == 1 else f'{len(rest)} others'}"
