"""What Review says of each worker's spans."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from agreement.workers import leans
from annotation.questions.span_scheme import SpanScheme
from reports.figures.judged import Asked
from reports.figures.span_votes import profiles_of


def add_span_quality(asked: list[Asked], quality: dict[str, dict[str, Any]]) -> None:
    """Add the flags, and the `agreement` of a worker who has none on labels.

    With several questions, `span_agreement` has that on each question of spans.
    """
    by_key: dict[str, pd.Series] = {}
    only = len(asked) == 1
    for question, frame in asked:
        if isinstance(question, SpanScheme) and len(frame):
            profiles = profiles_of(question, frame)
            # A question whose labels changed comes twice, its latest form first.
            by_key[question.key] = by_key.get(question.key, pd.Series(dtype=float)).combine_first(
                profiles["agreement"].dropna()
            )
            for worker_id, words in _flags(question, profiles, "" if only else f" in {question.key}"):
                quality[str(worker_id)]["flags"].append(words)
    for worker_id, shares in pd.DataFrame(by_key).iterrows():
        row = quality[str(worker_id)]
        if row["agreement"] is None:
            row["agreement"] = float(shares.mean())
        if not only:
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
