"""Writes Parquet, with a type for each column that is taken from its cells."""

import io
from collections.abc import Sequence
from types import NoneType
from typing import Any

import msgspec
import polars as pl


def parquet_bytes(header: Sequence[str], columns: Sequence[Sequence[Any]]) -> bytes:
    """A Parquet file of these columns. One whose cells have no type in common is written as text."""
    series = []
    for name, cells in zip(header, columns, strict=True):
        if (kind := _common_type(cells)) is None:
            series.append(pl.Series(name, [_as_text(cell) for cell in cells], pl.String))
        else:
            series.append(pl.Series(name, cells, kind, strict=False))
    file = io.BytesIO()
    pl.DataFrame(series).write_parquet(file)
    return file.getvalue()


def _common_type(cells: Sequence[Any]) -> pl.DataType | None:
    types = set(map(type, cells)) - {NoneType}
    if all(issubclass(each, str) for each in types):
        return pl.String()
    if types == {bool}:
        return pl.Boolean()
    if types == {int}:
        return pl.Int64() if all(abs(cell or 0) < 2**63 for cell in cells) else None
    if all(each is int or issubclass(each, float) for each in types):
        return pl.Float64()
    if types <= {list, tuple}:
        inner = _common_type([member for cell in cells for member in cell or ()])
        return None if inner is None else pl.List(inner)
    if types == {dict} and len(keys := {tuple(cell) for cell in cells if cell is not None}) == 1:
        parts = {key: _common_type([cell[key] for cell in cells if cell]) for key in keys.pop()}
        known = {key: kind for key, kind in parts.items() if kind is not None}
        return pl.Struct(known) if parts and len(known) == len(parts) else None
    return None


def _as_text(cell: Any) -> str | None:
    if isinstance(cell, list | tuple | dict | bool):
        return msgspec.json.encode(cell).decode()
    return None if cell is None else str(cell)
