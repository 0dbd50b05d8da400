"""Each item's final answer to one question, and what it rests on.

Each function gives a frame by item id. Its columns are named by their endings, and "" is the answer.
"""

from collections.abc import Callable

import pandas as pd

import agreement
from agreement.spans import Spans
from annotation.questions.base import Question
from annotation.studies.counting import showings
from annotation.studies.frames import Answers, crowd_labels, final_labels
from reports.figures.span_votes import crowd_spans, scheme_of, texts_of


def final_answers(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    """By the question's figures. A new type with one label gets a majority, and any other a list."""
    usual = _one_label if question.is_categorical() else _listed
    table = BY_FIGURES.get(question.FIGURES, usual)(answers, question, items)
    counts = [name for name in table if name.startswith(("_votes", "_agreeing"))]
    table[counts] = table[counts].fillna(0).astype(int)
    if "_outcome" in table:
        table["_outcome"] = table["_outcome"].astype(object).fillna("no votes")
    return table


def _one_label(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    study, frame = answers.study, answers.counted(question)
    inference = crowd_labels(study, question, agreement.Votes.of(frame))
    crowd = inference.labels.reindex(items)
    ruled = items.isin(study.rulings.filter(question=question.key).values_list("item_id", flat=True))
    table = pd.DataFrame(
        {
            "": final_labels(answers, question, inference).reindex(items),
            "_outcome": crowd["outcome"].astype(object).mask(ruled, "adjudicated"),
            "_crowd_label": answers.as_stored(question, crowd["label"]),
            "_probability": crowd["probability"].astype(float).round(4),
            "_votes": crowd["votes"],
            "_agreeing": crowd["agreeing"],
        }
    ).join(_counts(question, frame["item"], frame["stored_label"]))
    if study.method == "majority" or frame.empty:
        return table
    chances = inference.probabilities.rename_axis(index="item", columns="label").stack().reset_index(name="p")
    chances["label"] = answers.as_stored(question, chances["label"], chances["item"])
    by_label = chances.pivot(index="item", columns="label", values="p").fillna(0).round(4)
    return table.join(by_label.add_prefix("_probability_"))


def _scale(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    frame = answers.stored(question)
    table = _one_label(answers, question, items)
    return table.assign(
        _mean=_means(frame).drop(frame.loc[frame["label"] == question.discard, "item"].unique())
    )


def _number(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    frame = answers.stored(question)
    return pd.DataFrame({"": _means(frame), "_votes": frame["item"].value_counts()}).reindex(items)


def _set(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    frame, values = answers.stored(question), list(question.labels())
    sets, ticks = agreement.majority_sets(frame), frame[["item", "label"]].explode("label").dropna()
    for column in ("label", "tied"):
        sets[column] = sets[column].map(lambda chosen: [value for value in values if value in chosen])
    return _by_ending(sets, items).join(_counts(question, ticks["item"], ticks["label"]))


def _ranking(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    return _by_ending(agreement.consensus_orders(answers.stored(question)), items)


def _spans(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    study, scheme = answers.study, scheme_of(question)
    texts = texts_of(scheme, dict(showings(study, study.dataset.items.all())))
    return _by_ending(crowd_spans(study, scheme, Spans.of(answers.stored(question), texts)), items)


def _listed(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    given: dict[int, list[object]] = {item: [] for item in items}
    frame = answers.stored(question)
    for item, answer in zip(frame["item"], frame["label"], strict=True):
        given.setdefault(item, []).append(answer)
    lists = pd.Series(given, dtype=object).reindex(items)
    return pd.DataFrame({"": lists, "_votes": lists.map(len)})


def _means(frame: pd.DataFrame) -> pd.Series:
    return frame["label"].astype(float).groupby(frame["item"]).mean()


def _counts(question: Question, items: pd.Series, labels: pd.Series) -> pd.DataFrame:
    """By item, the votes for each of the question's labels."""
    counts = pd.DataFrame({"item": items, "label": labels}).value_counts().unstack()
    return counts.reindex(columns=list(question.labels())).add_prefix("_votes_")


def _by_ending(table: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    return table.add_prefix("_").rename(columns={"_label": ""}).reindex(items)


BY_FIGURES: dict[str, Callable[[Answers, Question, pd.Index], pd.DataFrame]] = {
    "scales": _scale,
    "numbers": _number,
    "sets": _set,
    "rankings": _ranking,
    "spans": _spans,
}
