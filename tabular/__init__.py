"""The one reader of users' tables. It needs no Django."""

from tabular.loading import read_table, read_tables
from tabular.reading import Reading
from tabular.table import Table

__all__ = ["Reading", "Table", "read_table", "read_tables"]
