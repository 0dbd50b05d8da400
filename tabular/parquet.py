"""Reads Parquet files. Their cells go by way of JSON, so both formats give the same text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from errors import UserError
from tabular.class_labels import class_names
from tabular.json_rows import objects_in, table_of_records
from tabular.limits import check_size
from tabular.parquet_footer import Sizes, stated_sizes
from tabular.spans.columns import remove_nul
from tabular.table import Table, column_name

if TYPE_CHECKING:
    import polars as pl

ROWS_AT_ONCE = 10_000


def read_parquet(path: Path, max_bytes: int) -> Table:
    """A Parquet file as a table, without its binary columns."""
    import polars as pl

    with _naming_damage(path):
        # Given a name in place of an open file, polars would take `[1]` in it for a pattern.
        with path.open("rb") as file:
            sizes = stated_sizes(file)
        with path.open("rb") as file:
            schema = pl.read_parquet_schema(file)
        binary = [name for name, kind in schema.items() if _holds_bytes(kind)]
        kept = [name for name in schema if name not in binary]
        if not kept:
            raise UserError(f"{path.name} has only binary columns, such as images or sound, and no text.")
        _check_counts(path.name, sizes, kept)
        _check_bytes(path.name, sum(sizes.unpacked_bytes[name] for name in kept), max_bytes)
        with path.open("rb") as file:
            # Columns go by number, as polars takes a heading such as `^a$` for a pattern.
            places = [place for place, name in enumerate(schema) if name not in binary]
            frame = pl.scan_parquet(file).select(pl.nth(n).alias(str(n)) for n in places).collect()
        # The footer counts a text that repeats only once.
        _check_bytes(path.name, sum(map(_text_bytes, frame)), max_bytes)
        with path.open("rb") as file:
            metadata = pl.read_parquet_metadata(file)
        table = table_of_records(path.name, list(_records(path.name, frame, kept)))
    # A file with no rows has columns all the same.
    table.headings, table.header = kept, [column_name(name) for name in kept]
    table.classes = class_names(metadata.get("huggingface", ""))
    if binary:
        table.notes.append(
            f"These columns of {path.name} are binary, and were left out: {', '.join(binary)}."
        )
    if remove_nul(table):
        table.notes.append(f"NUL characters were removed from {path.name}.")
    return table


def parquet_header(path: Path) -> list[str]:
    """The column names, from the footer alone."""
    import polars as pl

    with _naming_damage(path), path.open("rb") as file:
        return [column_name(name) for name in pl.read_parquet_schema(file)]


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    import polars as pl

    try:
        yield
    except (ValueError, OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise UserError(
            f"{path.name} is cut off or damaged, or is a kind of Parquet that cannot be read: get a fresh copy."
        ) from None


def _check_counts(name: str, sizes: Sizes, columns: list[str]) -> None:
    """A few kilobytes of Parquet can stand for millions of rows."""
    check_size(name, sizes.rows, len(columns), sum(sizes.values[column] for column in columns))


def _check_bytes(name: str, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise UserError(f"{name} unpacks to more than {max_bytes // 10**6} MB: split it.")


def _holds_bytes(kind: Any) -> bool:
    """Whether a type is binary, or has a binary part, as an image has."""
    import polars as pl

    if isinstance(kind, pl.Struct):
        return any(_holds_bytes(field.dtype) for field in kind.fields)
    if isinstance(kind, pl.List | pl.Array):
        return _holds_bytes(kind.inner)
    if isinstance(kind, pl.Map):
        return _holds_bytes(kind.key) or _holds_bytes(kind.value)
    return bool(kind == pl.Binary)


def _text_bytes(column: "pl.Series") -> int:
    """The size of a column's texts, and of the keys in its objects."""
    import polars as pl

    if isinstance(column.dtype, pl.Map):
        return _text_bytes(column.map.entries())
    if column.dtype.is_extension():
        return _text_bytes(column.ext.storage())
    if isinstance(column.dtype, pl.Struct):
        return sum(len(part.name) * len(part) + _text_bytes(part) for part in column.struct.unnest())
    if isinstance(column.dtype, pl.List | pl.Array):
        return _text_bytes(column.explode())
    if isinstance(column.dtype, pl.String | pl.Categorical | pl.Enum):
        return int(column.cast(pl.String).str.len_bytes().cast(pl.Int64).sum())
    return 0


def _records(name: str, frame: "pl.DataFrame", headings: list[str]) -> Iterator[dict[str, Any]]:
    """Each row as the JSON reader would give it."""
    for part in frame.iter_slices(ROWS_AT_ONCE):
        for record in objects_in(name, part.write_json()):
            yield dict(zip(headings, record.values(), strict=True))
