"""Reads the answers that a model gave elsewhere, from a file or from the API."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from annotation.imports.answers import Parser, items_of
from annotation.imports.matching import item_ids
from annotation.imports.reading import AnswerFile, purpose_of
from annotation.models import Study
from errors import UserError
from modeling.predictions import Predicted, as_label
from tabular.reading import VOTES_UNSAID
from tabular.table import Table
from tabular.votes.answers import AnswerReader
from tabular.votes.found import Found

MAX_NAME = 80


class Source(NamedTuple):
    """Where predictions came from. The other fields are those of `VoteFile`."""

    name: str = "the API"
    item_columns: tuple[str, ...] = ()
    is_own: bool = False
    # How the offsets of spans without a text count.
    offsets: str = ""


API = Source()


def models_in(study: Study, read: AnswerFile, name: str | None) -> dict[str, pd.DataFrame]:
    """By model, its rows of a file, or those of the one that is named."""
    votes, parts = read.file.votes, []
    for key, cells in read.questions.items():
        part = votes[["worker", "item"]].assign(question=key, label=cells.answer, text=cells.text)
        part["item_text"] = votes.get("text", "")
        # One confidence cannot be that of several answers.
        if len(read.questions) == 1:
            part["confidence"] = _confidence(study, key, votes, cells.answer)
        parts.append(part[part["label"] != ""])
    models = {str(model): frame for model, frame in pd.concat(parts).groupby("worker", sort=False)}
    if name and len(models) > 1 and name not in models:
        raise UserError(f"{read.file.name} has no model {name!r}, only {', '.join(list(models)[:20])}.")
    if not models:
        raise UserError(f"{read.file.name} has no predictions: each needs an item and a label.")
    return {name: models.get(name, next(iter(models.values())))} if name else models


def with_labels_matched(study: Study, frame: pd.DataFrame, match: Mapping[str, str]) -> pd.DataFrame:
    """Rows of `question` and `label`, with their labels read as a file's are. It may raise Unmatched."""
    asked = purpose_of(study.task, VOTES_UNSAID, "").questions or {}
    table = Table("the predictions", [], [], list(range(1, len(frame) + 1)))
    labels = frame["label"].astype(object)
    for given, rows in frame.groupby("question"):
        key = study.task.question(str(given)).key
        found = Found(table, rows, rows["label"].to_frame(key), rows, VOTES_UNSAID)
        labels[rows.index] = AnswerReader(found, match, may_stay=True).read(key, asked[key])[0]
    return frame.assign(label=labels)[labels != ""]


def predictions_in(study: Study, name: str, frame: pd.DataFrame, source: Source) -> list[Predicted]:
    """A model's answers, without those on items that the dataset lacks.

    `frame` has `item` (a key), `label`, and perhaps `question`, `confidence`, `item_text` and the option's `text`.
    """
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise UserError(f"A model's name takes 1 to {MAX_NAME} printable characters.")
    if frame.empty or not {"item", "label"} <= set(frame):
        raise UserError(f"{name} has no predictions: each needs an item and a label.")
    frame = frame.reindex(
        columns=["item", "question", "label", "text", "item_text", "confidence"]
    ).reset_index(drop=True)
    # Spans count in their text as it is.
    frame["text"] = frame["text"].astype("str").fillna("").str.replace("\0", "")
    for column in ("item", "question", "label", "item_text"):
        frame[column] = frame[column].astype("str").fillna("").str.replace("\0", "").str.strip()
    keys = {key: study.task.question(key).key for key in frame["question"].unique()}
    marked = [field for key in keys.values() if (field := study.task.by_key[key].marked_column())]
    ids = item_ids(
        study.dataset, frame["item"], source.item_columns, frame["item_text"], "".join(marked[-1:])
    )
    if not ids.any():
        raise UserError(
            f"The dataset {study.dataset} has none of the items of {name}, such as {frame['item'][0]!r}."
        )
    frame = frame.assign(id=ids, question=frame["question"].map(keys))[(ids > 0) & (frame["label"] != "")]
    if frame.empty:
        raise UserError(f"{name} has no predictions: each needs an item and a label.")
    return _parsed(study, frame.drop_duplicates(["id", "question"], keep="last"), source)


def _parsed(study: Study, frame: pd.DataFrame, source: Source) -> list[Predicted]:
    """Parse each row. A label that is no option is here only if the user kept it, to count as wrong."""
    items, predictions = items_of(study, frame["id"]), []
    parsers = {each.key: Parser(study, each, source.is_own, source.offsets) for each in study.task.questions}
    rows = frame[["id", "question", "label", "text"]].to_numpy(object).tolist()
    for (item_id, key, cell, text), confidence in zip(rows, _confidences(frame["confidence"]), strict=True):
        parser = parsers[key]
        try:
            label = as_label(parser.question, parser.answer(cell, items[item_id], text))
        except ValueError as wanted:
            if parser.by_item or not parser.question.is_categorical():
                raise parser.refusal(cell, items[item_id], wanted) from None
            label = cell
        predictions.append(Predicted(item_id, key, label, confidence))
    return predictions


def confidence_from_score(scores: pd.Series, label_count: int) -> pd.Series:
    """Of two labels, `predict` writes the score of the second. The label given has the larger share."""
    numbers = pd.to_numeric(scores, errors="coerce")
    if not numbers.dropna().between(0, 1).all():
        return pd.Series(None, scores.index, dtype=float)
    return numbers.where(numbers >= 0.5, 1 - numbers) if label_count == 2 else numbers


def _confidences(cells: pd.Series) -> list[float | None]:
    numbers = pd.to_numeric(cells, errors="coerce")
    if len(wrong := cells[cells.notna() & (cells != "") & ~numbers.between(0, 1)]):
        raise UserError(f"A confidence is a number from 0 to 1, such as 0.85, and {wrong.iloc[0]} is not.")
    return [None if pd.isna(number) else float(number) for number in numbers]


def _confidence(study: Study, key: str, votes: pd.DataFrame, labels: pd.Series) -> pd.Series | None:
    question = study.task.by_key[key]
    if "confidence" in votes or "score" not in votes or not question.is_categorical():
        return votes.get("confidence")
    count = max(labels.str.casefold().nunique(), len(set(question.labels()) - {question.discard}))
    return confidence_from_score(votes["score"], 2 if question.panes() else count)
