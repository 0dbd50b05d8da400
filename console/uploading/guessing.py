"""Guesses which column of a table of items is which."""

import re
from collections.abc import Iterable
from typing import Any

from annotation.media.finding import names_files
from annotation.questions.compare import winner_named
from console.builder import guessing
from tabular import Table


def guess_columns(table: Table) -> dict[str, Any]:
    """A first guess, which the researcher sees in the preview. It ticks no context that might be an answer."""
    rows = table.rows[: guessing.ROWS_LOOKED_AT]
    sample = {name: [row[at] for row in rows] for at, name in enumerate(table.header) if name}
    few = [
        name
        for name, cells in sample.items()
        if len(set(cells)) <= max(len(cells) // 4, 3) and sum(map(len, cells)) < 30 * len(cells)
    ]

    def named(pattern: str, among: Any = sample) -> list[str]:
        return [name for name in among if re.search(pattern, name)]

    label = named(r"^label$") or named(r"label|class|type|category|gold|truth|winner|rating|sentiment", few)
    free = [name for name in guessing.showable(sample) if name not in label[:1]]
    files = [name for name in free if names_files(sample[name])]
    rivals, free = guessing.rivals(free), [name for name in free if name not in files]
    # Beside a file, the longest text may well be the answer, such as a transcript.
    text, other = guessing.subject(sample, named("^caption$", free) if files else free), ""
    if guessing.are_competing(rivals) or (rivals and set(rivals) <= set(files)):
        # Three or more are no pair, and none of them is the text.
        text, other = rivals if len(rivals) == 2 else ("", "")
    if other and label and not names_winners(table.column(label[0]), text, other):
        label = []
    context = [name for name in guessing.lead_ins(sample, free) + named("^question$", free) if name != text]
    ids = [name for name in named(r"^id$") if len(set(table.column(name)) - {""}) == len(table.rows)]
    found = {"label": label, "id": ids, "thread": named(r"^thread(_id)?$"), "split": named(r"^split$")}
    return {
        "text": text,
        "other": other,
        "context": context,
        **{role: names[0] for role, names in found.items() if names},
    }


def names_winners(labels: Iterable[str], *pair: str) -> bool:
    """Whether a column can be read as the known label of a pair."""
    return all(winner_named(label, pair) is not None for label in set(labels))
