"""Each item's final answer to one question, and what it rests on.

Each function gives a frame by item id. Its columns are named by their endings, and "" is the answer.
"""

import copy
from collections.abc import Callable
from typing import Any

import pandas as pd

import agreement
from agreement.spans import Spans
from annotation.adjudication.outcomes import ADJUDICATED, DECIDED, NO_VOTES, NOT_ASKED
from annotation.adjudication.sources import Source, sources_of
from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.span_scheme import SpanScheme
from annotation.studies.counting import showings
from annotation.studies.frames import Answers, counted_answers, crowd_labels, rulings_of, study_item_ids
from annotation.studies.scopes import final_scopes, of_round, stored


def round_alone(study: Study, number: int) -> Study:
    """A copy whose final labels are one round's. `of_round` gives the study itself for the latest."""
    view = copy.copy(of_round(study, number))
    vars(view).update(scope=(number,), _stored=stored(study), _is_alone=True)
    return view


def labelled_scopes(study: Study) -> list[tuple[Study, list[Question]]]:
    """As `final_scopes`, but a copy that stands for some rounds has just those."""
    return [(study, study.task.questions)] if study.scope else final_scopes(study)


def final_answers(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    """The crowd's answers with the rulings laid over them. A ruling may be that there is no answer.

    A follow-up has none, ruled on or not, where the final answer to its condition does not lead to it.
    """
    table, rulings = crowd_answers(answers, question, items), rulings_of(answers.study, question)
    changed: dict[int, tuple[Any, str]] = {
        item: (as_final(question, answer), ADJUDICATED) for item, answer in rulings.items()
    }
    for key, values in question.when.items():
        condition, final = _final_of_condition(answers, question, key)
        for item, answer, outcome in zip(final.index, final[""], final["_outcome"], strict=True):
            if outcome in DECIDED and not condition.meets(answer, values):
                changed[item] = None, NOT_ASKED
    if changed:
        rows = list(map(changed.get, items, zip(table[""], table["_outcome"], strict=True)))
        for place, ending in enumerate(("", "_outcome")):
            table[ending] = pd.Series([row[place] for row in rows], items, object)
    return table


def as_final(question: Question, answer: Any) -> Any:
    """A ruling's answer as its column has it, which for written answers is a list."""
    is_listed = question.FIGURES not in BY_FIGURES and not question.is_categorical()
    return [answer] if is_listed and answer is not None else answer


def crowd_answers(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    """What the votes alone give, by the question's figures. A new type gets a majority, or else a list."""
    usual = _one_label if question.is_categorical() else _listed
    table = BY_FIGURES.get(question.FIGURES, usual)(answers, question, items)
    counts = [name for name in table if name.startswith(("_votes", "_agreeing"))]
    table[counts] = table[counts].fillna(0).astype(int)
    table["_outcome"] = table["_outcome"].astype(object).where(table["_votes"] > 0, NO_VOTES)
    return table


def _final_of_condition(answers: Answers, question: Question, key: str) -> tuple[Question, pd.DataFrame]:
    """An earlier question that this one follows from, and its final answers."""
    study = answers.study
    sources = [] if "_is_alone" in vars(study) else sources_of(stored(study))
    view, condition = Source(study, question).condition(key, sources)
    if key not in answers.conditions:
        votes = answers if view.round_numbers == study.round_numbers else counted_answers(view)
        final = final_answers(votes, condition, pd.Index(study_item_ids(view)))
        final = final[["", "_outcome"]].astype(object)
        answers.conditions[key] = final.where(final.notna(), None)
    return condition, answers.conditions[key]


def _one_label(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    study, frame = answers.study, answers.counted(question)
    inference = crowd_labels(study, question, agreement.Votes.of(frame))
    crowd = inference.labels.reindex(items)
    labels = answers.as_stored(question, crowd["label"])
    table = pd.DataFrame(
        {
            "": labels,
            "_outcome": crowd["outcome"],
            "_crowd_label": labels,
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
    discarded = frame.loc[frame["label"] == question.discard, "item"].unique()
    return table.assign(_mean=_means(frame).drop(discarded).reindex(items))


def _number(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    frame = answers.stored(question)
    table = pd.DataFrame({"": _means(frame), "_outcome": "mean", "_votes": frame["item"].value_counts()})
    return table.reindex(items)


def _set(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    frame, values = answers.stored(question), list(question.labels())
    sets, ticks = agreement.majority_sets(frame), frame[["item", "label"]].explode("label").dropna()
    for column in ("label", "tied"):
        sets[column] = sets[column].map(lambda chosen: [value for value in values if value in chosen])
    return _by_ending(sets, items).join(_counts(question, ticks["item"], ticks["label"]))


def _ranking(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    return _by_ending(agreement.consensus_orders(answers.stored(question)), items)


def _spans(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    assert isinstance(question, SpanScheme)
    study = answers.study
    texts = {id_: question.text_of(item) for id_, item in showings(study, study.dataset.items.all())}
    spans = Spans.of(answers.stored(question), pd.Series(texts, dtype=object))
    return _by_ending(agreement.merge_spans(spans, method=study.method, fixed=question.fixed), items)


def _listed(answers: Answers, question: Question, items: pd.Index) -> pd.DataFrame:
    given: dict[int, list[object]] = {item: [] for item in items}
    frame = answers.stored(question)
    for item, answer in zip(frame["item"], frame["label"], strict=True):
        given.setdefault(item, []).append(answer)
    lists = pd.Series(given, dtype=object).reindex(items)
    return pd.DataFrame({"": lists, "_outcome": "listed", "_votes": lists.map(len)})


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
