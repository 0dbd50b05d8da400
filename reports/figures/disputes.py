"""The items on which workers differ most, with what they saw and what they said."""

from collections import Counter
from typing import Any

import pandas as pd

from annotation.models import Item
from annotation.work.items import load_items, showing
from reports.figures.evidence import Evidence
from reports.render.items import cut, item_texts
from reports.systems.naming import option_names

DISPUTED_SHOWN = 20
# With more options than this, only those that have a vote are listed.
ALL_CHOICES_UP_TO = 7


def disputed_labels(evidence: Evidence, support: pd.Series, outcomes: pd.Series) -> list[dict[str, Any]]:
    """The items whose top label has the least `support`, and those that an adjudicator has ruled on."""
    study, question = evidence.study, evidence.question
    rulings = dict(
        study.rulings.filter(question=question.key).order_by("id").values_list("item_id", "answer")
    )
    open_ = support[(support < 1) & ~support.index.isin(rulings)].sort_values(kind="stable")
    ids = [*open_.index[:DISPUTED_SHOWN].tolist(), *list(rulings)[-DISPUTED_SHOWN:]]
    # Long texts stand above the choices, as they did for the worker, and short ones in them.
    apart = question.panes() in study.task.panes
    rows = []
    for item, given in with_answers(evidence, ids):
        counts, offered = Counter(given), question.offered(showing(study, item))
        names = option_names(study, question, item)
        choices = [
            {
                "label": label,
                "text": names.get(label) or (question.labels()[label] if apart else cut(text)),
                "votes": counts[label],
            }
            for label, text in offered.items()
            if counts[label] or len(offered) <= ALL_CHOICES_UP_TO or label == rulings.get(item.id)
        ]
        verdict = {"outcome": outcomes.get(item.id, "no votes"), "ruling": rulings.get(item.id)}
        verdict["is_ruled"] = item.id in rulings
        rows.append(described(evidence, item, apart or bool(names)) | verdict | {"choices": choices})
    return rows


def disputed_answers(evidence: Evidence, discord: pd.Series) -> list[dict[str, Any]]:
    """The items with the most `discord`, for a question whose answer is not one label."""
    rows = []
    for item, given in with_answers(evidence, most_disputed(discord)):
        shown, names = showing(evidence.study, item), option_names(evidence.study, evidence.question, item)
        counts = Counter(
            " › ".join(names.get(each, each) for each in answer)
            if names
            else cut(evidence.question.in_words(answer, shown))
            for answer in sorted(given)
        )
        answers = [{"text": text, "votes": votes} for text, votes in counts.most_common(12)]
        rows.append(described(evidence, item, bool(names)) | {"answers": answers})
    return rows


def most_disputed(discord: pd.Series) -> list[int]:
    """The ids of the items to list. None with 0 is among them."""
    return (
        discord[discord > 1e-12].sort_values(ascending=False, kind="stable").index[:DISPUTED_SHOWN].tolist()
    )


def unlike_share(frame: pd.DataFrame) -> pd.Series:
    """By item, the share of its votes that are not its commonest list."""
    codes = pd.factorize(frame["label"].map(tuple))[0]
    counts = frame.assign(code=codes).groupby(["item", "code"]).size().groupby(level="item")
    return 1 - counts.max() / counts.sum()


def with_answers(evidence: Evidence, ids: list[int]) -> list[tuple[Item, list[Any]]]:
    """Each of these items, and its answers as they are stored."""
    given: dict[int, list[Any]] = {item_id: [] for item_id in ids}
    rows = evidence.frame[evidence.frame["item"].isin(ids)]
    for item_id, answer in zip(rows["item"].tolist(), rows["stored_label"].tolist(), strict=True):
        given[item_id].append(answer)
    return [(item, given[item.id]) for item in load_items(ids)] if ids else []


def described(evidence: Evidence, item: Item, panes: bool, without: str = "") -> dict[str, Any]:
    """What workers saw of an item, but for the column `without`."""
    question = evidence.question
    fields = item_texts(evidence.study, item, [question], panes, without)
    prompt = question.worded(question.prompt, showing(evidence.study, item))
    return {
        "item": item.key,
        "context": [field["text"] for field in fields if field["is_context"]],
        "text": "\n\n".join(field["text"] for field in fields if not field["is_context"]),
        "fields": fields,
        "prompt": "" if prompt == question.prompt else cut(prompt),
    }
