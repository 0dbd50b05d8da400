"""The parts of an index that hold the items' own text, in small letters, to be searched and sorted.

field COLUMN   for each item: its `text`, the `number` that this is, and its `rank` among the items
id             the same of its key
search         `text`, its key and all the fields that every role may see
"""

from collections.abc import Collection, Iterator

import msgspec
import polars as pl

from annotation import sql
from annotation.models import Dataset

ROWS_AT_ONCE = 900


def field_parts(
    dataset: Dataset, ids: list[int], withheld: Collection[str]
) -> Iterator[tuple[str, pl.DataFrame]]:
    names = dataset.columns.names
    schema = dict.fromkeys(["id", *(f"field {name}" for name in names)], pl.String)
    batches = [pl.DataFrame(schema=schema)]
    for start in range(0, len(ids), ROWS_AT_ONCE):
        batch = ids[start : start + ROWS_AT_ONCE]
        statement = f"SELECT id, key, fields FROM annotation_item WHERE id IN ({sql.marks(batch)})"
        found = {id_: (key, msgspec.json.decode(fields)) for id_, key, fields in sql.rows(statement, *batch)}
        items = [found.get(id_, ("", {})) for id_ in batch]
        cells = [[key for key, _ in items], *([fields.get(name) for _, fields in items] for name in names)]
        batches.append(pl.DataFrame(cells, schema, orient="col"))
    texts = pl.concat(batches).select(pl.all().str.strip_chars().str.to_lowercase())
    for column in texts:
        yield column.name, _sortable(column)
    searched = texts.drop([f"field {name}" for name in names if name in withheld])
    yield "search", searched.select(text=pl.concat_str(pl.all(), separator="\n", ignore_nulls=True))


def _sortable(texts: pl.Series) -> pl.DataFrame:
    """Numbers stand first, by their size. Then come texts, with "t9" before "t10". An empty cell has no rank."""
    text = pl.col("text")
    frame = pl.DataFrame({"text": texts}).with_columns(
        number=text.cast(pl.Float64, strict=False).fill_nan(None)
    )
    ending = text.str.extract(r"([0-9]{1,18})$").cast(pl.Int64).fill_null(-1)
    keys = ["number", text.str.replace(r"[0-9]{1,18}$", ""), ending]
    rank = pl.arg_sort_by(keys, nulls_last=True, maintain_order=True).arg_sort()
    return frame.with_columns(rank=pl.when(text.is_not_null()).then(rank))
