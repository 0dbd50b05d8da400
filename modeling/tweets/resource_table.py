"""Reads a table that a model's setting names. No flag could answer a question about it, so none is asked."""

from collections.abc import Collection

from errors import UserError
from modeling.tweets.settings import resource_file
from tabular import Table, read_table
from tabular.reading import NONE, Reading, Unclear


def resource_table(path: str, expected: Collection[str]) -> Table:
    """Every row is an entry, even the word “total”. Where the header is in doubt, it is the first row."""
    for header in ("", "1"):
        try:
            return read_table(resource_file(path), expected, Reading(header=header, skip_rows=NONE))
        except Unclear as unclear:
            problem = unclear.problem
    raise UserError(f"{problem}: save the table alone as “CSV UTF-8”, with its headings in the first row.")
