"""Keys for items that a file names by their whole text. PostgreSQL's index takes about 2,700 bytes."""

import hashlib
from collections.abc import Sequence

import pandas as pd

from annotation.imports.matching import item_ids
from annotation.models import Dataset

MAX_KEY_BYTES, CHARACTERS_KEPT = 2000, 200


def stored_key(key: str) -> str:
    """The key itself, or for a long one its start and a hash of it all."""
    if len(whole := key.encode()) <= MAX_KEY_BYTES:
        return key
    return f"{key[:CHARACTERS_KEPT]}…{hashlib.sha256(whole).hexdigest()[:32]}"


def ids_of(
    dataset: Dataset,
    keys: pd.Series,
    columns: Sequence[str] = (),
    texts: pd.Series | None = None,
    marked: str = "",
) -> pd.Series:
    """As `item_ids`, but it also finds the items whose keys were shortened."""
    ids = item_ids(dataset, keys, columns, texts, marked)
    missing = keys[ids == 0]
    if len(short := (shortened := missing.map(stored_key))[shortened != missing]):
        return item_ids(dataset, short).reindex(ids.index, fill_value=0) + ids
    return ids
