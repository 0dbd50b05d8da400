"""What every format is read into."""

from typing import NamedTuple

import polars as pl

from tabular.table import ROUNDED_NUMBER


class Post(NamedTuple):
    """None stands for what the file does not say."""

    id: str | None
    text: str | None
    parent: str | None = None
    root: str | None = None
    # Codes, with commas between them.
    language: str | None = None
    retweet: bool | None = None
    attachment: bool | None = None
    verified: bool | None = None
    # False for a copy that only came inside another post. It can be a prior tweet, but not an item.
    collected: bool = True

    def as_context(self) -> "Post":
        return self._replace(retweet=None, collected=False)


SCHEMA = pl.Schema(
    dict.fromkeys(Post._fields[:5], pl.String()) | dict.fromkeys(Post._fields[5:], pl.Boolean())
)
Id = str | int | float | None


def exact_id(*spellings: Id) -> str | None:
    """The first that is given."""
    given = next((each for each in spellings if each), None)
    if isinstance(given, float) or (isinstance(given, str) and ROUNDED_NUMBER.fullmatch(given)):
        raise ValueError(f"the id {given} has been rounded")
    return None if given is None else str(given)
