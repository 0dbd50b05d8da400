"""A dump that was saved as a table, with one submission or comment on each row."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from annotation.datasets.table_reader import TableReader
from pairs.reddit.posts import POST, Batch, Post, post_frame
from tabular.dates import times

# pandas saves a column of whole numbers as 12.0 if any of its cells is empty.
NEEDLESS_DECIMAL = re.compile(r"(?<=\d)\.0$")


def read_dump_table(
    path: Path, reading: Callable[[int], None], notes: list[str], tables: TableReader | None = None
) -> Iterator[Batch]:
    table = (tables or TableReader()).read([path], POST.names())
    notes += table.notes
    columns: dict[str, list[str] | list[float | None]] = {
        name: table.column(table.find(name)) for name in ("author", "title", "selftext", "body", "permalink")
    }
    for name in ("id", "link_id", "parent_id"):
        if found := table.find(name):
            columns[name] = table.ids(found)
    for name in ("subreddit", "num_comments", "is_submitter", "edited", "distinguished"):
        cells = (cell.strip() for cell in table.column(table.find(name)))
        columns[name] = [
            cell if name == "subreddit" else NEEDLESS_DECIMAL.sub("", cell.lower()) for cell in cells
        ]
    columns["created_utc"] = times(table, table.require("created_utc"))
    posts = []
    for index, row in enumerate(zip(*columns.values(), strict=True)):
        fields = {name: cell for name, cell in zip(columns, row, strict=True) if cell not in ("", None)}
        try:
            posts.append(msgspec.convert(fields, Post, strict=False))
        except msgspec.ValidationError as error:
            raise table.mistake(index, f"this post cannot be read ({error})") from None
    yield Batch(post_frame(posts))
