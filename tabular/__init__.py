"""The one reader of users' tables. It needs no Django."""

from tabular.loading import read_table, read_tables
from tabular.table import Table

__all__ = ["Table", "read_table", "read_tables"]
