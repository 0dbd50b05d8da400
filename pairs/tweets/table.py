"""A plain table with one tweet on each row, and a column for the tweet that it replies to."""

import re
from pathlib import Path

from annotation.datasets.table_reader import TableReader
from pairs.signatures import REPLY_TO
from pairs.tweets.record import Post
from tabular import Table
from tabular.reading import Unclear

# Where a table has several of a column's names, the first wins.
HEADINGS = {
    "id": ("id_str", "tweet_id", "status_id", "id", "uri"),
    "text": ("full_text", "text", "tweet", "content", "rawcontent"),
    "reply_to": ("in_reply_to_status_id_str", *REPLY_TO),
    "thread": ("conversation_id", "thread_id", "thread"),
    "tweet_language": ("lang", "language"),
    "is_retweet": ("is_retweet", "retweet", "referenced_tweets.retweeted.id"),
    "has_media": ("has_media", "attachments.media_keys", "referenced_tweets.quoted.id"),
    "verified": ("verified", "user_verified", "user.verified", "author.verified", "is_verified"),
}
# How R, pandas and databases write an empty cell.
MISSING = {"", "na", "n/a", "nan", "null", "none", "<na>"}
FLAGS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "f", "no", "n"], False
)
# An id that was saved as a number, with a decimal point or with its thousands marked.
AS_A_NUMBER = re.compile(r"(\d+)\.0|(\d{1,3}(?:[,.'\s]\d{3})+)")


def read_tweet_table(path: Path, reader: TableReader) -> tuple[list[Post], list[str]]:
    table = reader.read([path], reader.expected(HEADINGS))
    found = reader.roles(table, HEADINGS, first_wins=True)
    # Tweets that reply to nothing can be kept, so the user may say that there is no such column.
    needed = ("id", "text") if "reply_to" in reader.columns else ("id", "text", "reply_to")
    if lacking := [role for role in needed if not found[role]]:
        problem = (
            f"{table.name} looks like a table with no {' or '.join(lacking)} column; "
            "tweets need id, text and reply_to, and import_items reads tables of other texts"
        )
        raise Unclear(problem, lacking[0], table.header)
    keys = ids(table, found["id"])
    texts = [cell if cell.strip() else None for cell in table.column(found["text"])]
    for index, (key, text) in enumerate(zip(keys, texts, strict=True)):
        if text and not key:
            raise table.mistake(index, "the tweet has no id")
    languages = [None if is_missing(cell) else cell.strip() for cell in table.column(found["tweet_language"])]
    facts = [flags(table, found[role]) for role in ("is_retweet", "has_media", "verified")]
    rows = zip(
        keys,
        texts,
        ids(table, found["reply_to"]),
        ids(table, found["thread"]),
        languages,
        *facts,
        strict=True,
    )
    return [Post(*row) for row in rows], table.notes


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def ids(table: Table, column: str | None) -> list[str | None]:
    cells = [plain_digits(cell) for cell in table.ids(column)] if column else table.column(None)
    # A spreadsheet keeps 15 digits, and may write zeros for the rest. By chance only a few ids end so.
    long = {cell for cell in cells if len(cell) > 17 and cell.isdigit()}
    if len(long) > 1 and not any(cell[15:].strip("0") for cell in long):
        index = next(index for index, cell in enumerate(cells) if cell in long)
        raise table.mistake(
            index, f"a spreadsheet has rounded the {column} to {cells[index]}; bring that column in as text"
        )
    return [None if is_missing(cell) else cell for cell in cells]


def plain_digits(cell: str) -> str:
    number = AS_A_NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1] or number[2]) if number else cell


def flags(table: Table, column: str | None) -> list[bool | None]:
    """twarc-csv's columns hold ids and keys, so there any content means yes."""
    cells = [cell.strip().lower() for cell in table.column(column)]
    if column and column.endswith((".id", "_keys")):
        return [not is_missing(cell) for cell in cells]
    for index, cell in enumerate(cells):
        if cell not in FLAGS and cell not in MISSING:
            raise table.mistake(index, f"{column} is {cell[:40]!r}, and must be 1 or 0, or true or false")
    return [FLAGS.get(cell) for cell in cells]
