"""Answers that cost time or money to get, kept so that they are asked for once."""

import hashlib
from collections.abc import Sequence
from typing import Any

from modeling.models import Cached

AT_ONCE = 500


def recall(purpose: str, questions: Sequence[str]) -> dict[str, Any]:
    """Those of the questions that have an answer. `purpose` must name everything else that it depends on."""
    keys = {_key(purpose, question): question for question in questions}
    return {keys[key]: row.value for key, row in Cached.objects.in_bulk(list(keys)).items()}


def keep(purpose: str, answers: dict[str, Any]) -> None:
    rows = [Cached(key=_key(purpose, question), value=value) for question, value in answers.items()]
    Cached.objects.bulk_create(rows, batch_size=AT_ONCE, ignore_conflicts=True)


def _key(purpose: str, question: str) -> str:
    return hashlib.sha256(f"{purpose}\0{question}".encode()).hexdigest()
