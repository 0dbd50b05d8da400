"""Matches the items that a file names to those that are stored."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from annotation.imports.long_keys import stored_key
from annotation.models import Dataset
from annotation.studies.frames import frame_of
from errors import UserError
from tabular.reading import BY_ROW, Unclear
from tabular.spans.offsets import letters_of
from tabular.votes.keys import key_of
from tabular.votes.tidying import trimmed


def item_ids(
    dataset: Dataset,
    keys: pd.Series,
    columns: Sequence[str] = (),
    texts: pd.Series | None = None,
    marked: str = "",
) -> pd.Series:
    """The id for each key, or 0 where the dataset has no such item.

    `columns` are those that the keys were made of. Where the items have them too, they can match by those.
    `texts` has the text that the file gives each, which shows when its keys are not the dataset's. For spans,
    `marked` names the items' field that it stands for, and spaces do not count.
    """
    ids = _by_keys(dataset, keys, columns)
    is_said = bool(columns) and not (marked and (tuple(columns) in ((BY_ROW,), ("text",), (marked,))))
    if texts is None or is_said or not (marked or dataset.columns.text) or not texts.any():
        return ids
    own = _by_columns(dataset, [marked or dataset.columns.text])
    if marked:
        texts, own = texts.map(cache(letters_of)), own.rename(index=letters_of)
    pairs = pd.DataFrame({"id": ids.to_numpy(), "text": texts.to_numpy()}).drop_duplicates()
    known = pairs[pairs["text"].isin(own.index) & (pairs["text"] != "")]
    is_right = pd.MultiIndex.from_frame(known).isin(list(zip(own.tolist(), own.index, strict=True)))
    if is_right.all():
        return ids
    by_text = texts.map(own[~own.index.duplicated(keep=False)]).fillna(0).astype(int)
    if marked and tuple(columns) == (BY_ROW,):
        # The places of CoNLL's sentences only tell those apart that are alike.
        is_there = pd.MultiIndex.from_arrays([ids, texts]).isin(
            list(zip(own.tolist(), own.index, strict=True))
        )
        return by_text.where(by_text > 0, ids.where(is_there | ~texts.isin(own.index), 0))
    # Another tool numbers the items in its own way.
    if by_text.all() and (not is_right.any() or not ids.all()):
        return by_text
    wrong = known[~is_right]
    if not wrong["id"].any():
        return ids
    raise Unclear(
        f"The text {wrong.loc[wrong['id'] > 0, 'text'].iloc[0][:60]!r} has one id in the file and another in {dataset}",
        "item",
        {"text": "to match by text", "id": "or the like, to match by that column all the same"},
    )


def _by_keys(dataset: Dataset, keys: pd.Series, columns: Sequence[str]) -> pd.Series:
    stored = frame_of(dataset.items.all(), key="key", id="id")
    found = keys.map(ids := stored.set_index("key")["id"])
    by_key = found.fillna(keys[found.isna()].map(stored_key).map(ids)).fillna(0).astype(int)
    if (
        not columns
        and set(keys[by_key == 0]) == {"0"}
        and set(stored["key"]) - set(keys) == {str(len(stored))}
    ):
        problem = f"The file counts its items from 0, and {dataset} from 1"
        raise Unclear(problem, "item", {BY_ROW: "if its rows are the items in their order"})
    if not columns or not set(columns) <= set(dataset.columns.names):
        return by_key
    named, own = " and ".join(columns), _by_columns(dataset, columns)
    shared = keys[keys.isin(own.index[own.index.duplicated()])]
    by_columns = keys.map(own[~own.index.duplicated(keep=False)]).fillna(0).astype(int)
    if len(either := keys[(by_key > 0) & (by_columns > 0) & (by_key != by_columns)]):
        raise UserError(
            f"{either.iloc[0]!r} is the id of one item of {dataset}, and the {named} of another: "
            "rename the file's column to item if it holds ids, or import the items with it as their --id."
        )
    if len(shared) and not by_key.all():
        raise Unclear(
            f"Several items of {dataset} have the {named} {shared.iloc[0]!r}, and more columns must tell them apart",
            "item",
        )
    return by_key if (by_key > 0).sum() >= (by_columns > 0).sum() else by_columns


def _by_columns(dataset: Dataset, columns: Sequence[str]) -> pd.Series:
    """The items' ids, by the key that their own cells make."""
    keys, ids = [], []
    for item_id, fields in dataset.items.values_list("id", "fields"):
        cells = [trimmed(fields.get(column, "")) for column in columns]
        keys.append(key_of(cells) if len(cells) > 1 else cells[0])
        ids.append(item_id)
    return pd.Series(ids, keys)
