"""Plain SQL for the statements that run on every vote, and for rows in bulk.

Building a queryset costs several times more than running these, and would do so inside the study's lock.
SQLite also uses a partial index only when the statement spells out its condition.
"""

import json
from collections.abc import Iterable, Sequence, Sized
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def execute(sql: str, *values: Any) -> int:
    """Run a statement, and return how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return cursor.rowcount


def execute_many(sql: str, values: Sequence[Sequence[Any]]) -> None:
    """Run a statement once for each row of plain values."""
    if values:
        with connection.cursor() as cursor:
            cursor.executemany(sql, values)


def read_integer(text: str) -> int | None:
    """The number in a form's field, if it is plain digits that fit a database's integer."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def marks(values: Sized) -> str:
    """The placeholders of an IN clause."""
    return ", ".join(["%s"] * len(values))


def rows(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return cursor.fetchall()


def instances(model: type[Row], sql: str, *values: Any) -> list[Row]:
    """As `raw`, which works out anew on every call how to read the columns. All the model's must be selected."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        names, found = [column[0] for column in cursor.description], cursor.fetchall()
    return [_instance(model, dict(zip(names, row, strict=True))) for row in found]


def _instance(model: type[Row], row: dict[str, Any]) -> Row:
    columns, conversions = _reading(model)
    for name, convert, column in conversions:
        row[name] = convert(row[name], column, connection)
    made = model.from_db(DEFAULT_DB_ALIAS, columns, [row.pop(name) for name in columns])
    vars(made).update(row)
    return made


@cache
def _reading(model: Any) -> tuple[list[str], list[tuple[str, Any, Any]]]:
    columns = {field.column: field.cached_col for field in model._meta.concrete_fields}
    return list(columns), [
        (name, convert, column)
        for name, column in columns.items()
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]


def follow_indexes() -> None:
    """For the rest of the transaction. PostgreSQL would sort all the rows that its statistics have not yet seen."""
    if connection.vendor == "postgresql":
        # The price that it puts on a sort which it cannot avoid would set off its compiler.
        execute("SET LOCAL enable_sort = off; SET LOCAL jit = off")


def plain_values(found: QuerySet[Any], *fields: str) -> list[tuple[Any, ...]]:
    """As `values_list`, but with the driver's own values: JSON is still text."""
    statement, values = found.values_list(*fields).query.sql_with_params()
    return rows(statement, *values)


def insert_rows(model: type[Model], columns: Sequence[str], values: Iterable[Sequence[Any]]) -> None:
    """Many rows at once, with JSON already as text. `bulk_create` spends longer on building instances."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
            # A plan from when the table was small would check each foreign key by reading all of it.
            cursor.execute("DISCARD PLANS")
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks(columns)})", list(values))


def _adapted(values: tuple[Any, ...]) -> list[Any]:
    return [
        connection.ops.adapt_datetimefield_value(value)
        if isinstance(value, datetime)
        else json.dumps(value)
        if isinstance(value, list | dict)
        else value
        for value in values
    ]
