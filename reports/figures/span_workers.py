"""What Review says of each worker's spans."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from agreement.workers import leans
from annotation.questions.span_scheme import SpanScheme
from annotation.questions.task import Task
from reports.figures.span_votes import profiles_of


def add_span_quality(task: Task, frames: dict[str, pd.DataFrame], quality: dict[str, dict[str, Any]]) -> None:
    """Add the flags, and the `agreement` of a worker who has none on labels.

    With several questions, `span_agreement` has that on each question of spans.
    """
    by_key = {}
    for question in task.questions:
        if isinstance(question, SpanScheme) and len(frames[question.key]):
            profiles = profiles_of(question, frames[question.key])
            by_key[question.key] = profiles["agreement"].dropna()
            for worker_id, words in _flags(question, profiles, "" if task.only else f" in {question.key}"):
                quality[str(worker_id)]["flags"].append(words)
    for worker_id, shares in pd.DataFrame(by_key).iterrows():
        row = quality[str(worker_id)]
        if row["agreement"] is None:
            row["agreement"] = float(shares.mean())
        if not task.only:
            row["span_agreement"] = shares.dropna().to_dict()


def _flags(scheme: SpanScheme, profiles: pd.DataFrame, where: str) -> Iterator[tuple[int, str]]:
    did = "Linked" if scheme.is_linking else "Marked"
    for row in profiles[leans(profiles["empty"], profiles["shared"], profiles["others_empty"])].itertuples():
        yield (
            row.Index,
            f"{did} nothing{where} {row.empty:.0%} of the time, where others did so {row.others_empty:.0%}.",
        )
    usual = profiles["agreement"].median()
    for row in profiles[profiles["far_below"]].itertuples():
        yield row.Index, f"Agrees with others on spans{where} at {row.agreement:.0%}; most reach {usual:.0%}."
