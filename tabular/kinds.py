"""What a file is, judged by its content, and which command reads it."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from errors import UserError
from tabular.files import open_bytes
from tabular.table import column_name

Record = dict[str, Any]

NOT_DATA = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"PK\x03\x04": "a workbook or archive inside another packing",
    rb"(?s).{257}ustar": "a tar archive",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"SQLite format 3": "a database",
    rb"PAR1\x15": "a Parquet file",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "a web page or XML",
    rb"\{\\rtf": "a document",
    rb"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
}
BEFORE_AN_OBJECT = re.compile(r"[\s\[\],\ufeff]*(?=\{)")
# The first object of most files ends within the smaller size.
HEAD_SIZES = (65_536, 16_000_000)
REPLY_TO = (
    *("reply_to", "reply_to_id", "replyto", "in_reply_to", "in_reply_to_id", "in_reply_to_tweet_id"),
    *("in_reply_to_status_id", "inreplytotweetid", "reply_to_status_id", "parent", "parent_id"),
    "referenced_tweets.replied_to.id",
)


class Format(NamedTuple):
    description: str
    # Whether one JSON object is of this format.
    fits: Callable[[Record], bool]
    command: str = ""


def is_v2(record: Record) -> bool:
    keys = record.keys()
    if keys <= {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}:
        first = data[0] if isinstance(data := record.get("data"), list) and data else data
        return bool(keys - {"data", "meta"}) or (isinstance(first, dict) and {"id", "text"} <= first.keys())
    if keys & {"__twarc", "referenced_tweets", "edit_history_tweet_ids"}:
        return True
    from_the_api = bool(keys & {"conversation_id", "public_metrics", "created_at"})
    return from_the_api and {"id", "text", "author_id"} <= keys and not keys & {*REPLY_TO, "label"}


def is_bluesky(record: Record) -> bool:
    if isinstance(commit := record.get("commit"), dict):
        return "rkey" in commit
    inner = record
    for key in ("feed", "posts", "records", "thread", "post"):
        value = inner.get(key)
        value = value[0] if isinstance(value, list) and value else value
        inner = value if isinstance(value, dict) else inner
    return str(inner.get("uri")).startswith("at://") and not inner.keys() & REPLY_TO


TWEETS_V1 = Format(
    "API v1.1 tweets",
    lambda record: bool(record.keys() & {"id_str", "in_reply_to_status_id", "search_metadata", "statuses"}),
    "import_tweets",
)
TWEETS_V2 = Format("API v2 tweets", is_v2, "import_tweets")
BLUESKY = Format("Bluesky posts", is_bluesky, "import_tweets")
REDDIT_POSTS = Format(
    "a Reddit dump",
    lambda record: {"link_id", "body"} <= record.keys() or {"selftext", "created_utc"} <= record.keys(),
    "import_reddit",
)
REDDIT_REPLY = Format(
    "a reply from Reddit's API", lambda record: {"kind", "data"} <= record.keys(), "import_reddit"
)
VOTES = Format(
    "votes",
    lambda record: (
        "hitid" in record
        or {"annotations", "data"} <= record.keys()
        or any(re.fullmatch(r"(worker|annotator|rater|coder)(_?id)?", name) for name in record)
    ),
    "import_votes",
)
# The names that a format has in common with the tables that people make. A caller that finds any other
# name that it expects, such as a column that the user chose, means to read the file as a table.
POST_FIELDS = {"id", "text", "user", "thread", "title", "created_utc", "parent_id"}
COMMON_NAMES = {
    **dict.fromkeys((REDDIT_POSTS, REDDIT_REPLY, TWEETS_V1, TWEETS_V2, BLUESKY), POST_FIELDS),
    VOTES: {"id", "label"},
}


def refuse_other_kinds(
    name: str, record: Record, expected: Collection[str], formats: Iterable[Format] = COMMON_NAMES
) -> None:
    found = {column_name(key) for key in record} & set(expected)
    for each in formats:
        if each is VOTES and "worker" in expected:
            continue
        if expected and each.fits(record) and found <= COMMON_NAMES[each]:
            raise UserError(f"{name} looks like {each.description}, which {each.command} reads.")


def first_objects(path: Path) -> list[Record]:
    """The first JSON objects of a file, on lines or in an array. A file that is not data is refused."""
    for size in HEAD_SIZES:
        with open_bytes(path) as (stream, _):
            head = stream.read(size)
            packed = not hasattr(stream, "raw")
        if head.startswith(b"PK\x03\x04") and not packed:
            return []
        for magic, kind in NOT_DATA.items():
            if re.match(magic, head):
                raise UserError(
                    f"{path.name} looks like {kind}, which no command reads: give CSV, xlsx or JSON files."
                )
        text = head.decode(json.detect_encoding(head), "replace")
        objects = leading_objects(text)
        if objects or len(head) < size or not BEFORE_AN_OBJECT.match(text):
            break
    return objects


def leading_objects(text: str) -> list[Record]:
    decoder, objects, position = json.JSONDecoder(strict=False), [], 0
    for _attempt in range(20):
        if start := BEFORE_AN_OBJECT.match(text, position):
            try:
                record, position = decoder.raw_decode(text, start.end())
                objects.append(record)
                continue
            except (ValueError, RecursionError):
                pass
        # Step over a bad line, but not into the indented parts of one large object.
        if not (position := text.find('\n{"', position) + 1):
            break
    return objects
