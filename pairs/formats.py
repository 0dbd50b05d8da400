"""Recognises a file's format from its content."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mistakes import UserError
from pairs.json_lines import first_records


class Format(NamedTuple):
    description: str
    # Whether one JSON object is of this format.
    fits: Callable[[dict[str, Any]], bool]
    command: str = ""


REDDIT_DUMP = Format(
    "a Reddit dump",
    lambda record: (
        "answered" not in record and ("link_id" in record or {"title", "created_utc"} <= record.keys())
    ),
    "import_reddit",
)
TWEETS_V1 = Format(
    "API v1.1 tweets",
    lambda record: "id_str" in record or "in_reply_to_status_id" in record,
    "import_tweets",
)
REDDIT_API = Format("a reply from Reddit's API", lambda record: {"kind", "data"} <= record.keys())
TWEETS_V2 = Format("API v2 tweets", lambda record: bool({"author_id", "includes", "__twarc"} & record.keys()))
TABLE = Format("a table", lambda record: False, "import_items")

JSON_FORMATS = [REDDIT_DUMP, TWEETS_V1, REDDIT_API, TWEETS_V2]


def recognise(path: Path) -> Format:
    """Whatever is no known kind of JSON is left to the table reader."""
    for value in first_records(path):
        record = value[0] if isinstance(value, list) and value else value
        for each in JSON_FORMATS:
            if isinstance(record, dict) and each.fits(record):
                if record is not value and each.command:
                    raise UserError(f"{path.name} is one JSON array: write it with one post on each line.")
                return each
    return TABLE


def common_format(paths: Sequence[Path], accepted: Collection[Format]) -> Format:
    """The format that all the files share, which must be one that the caller reads."""
    if not paths:
        raise UserError("Name at least one file to import.")
    formats = [recognise(path) for path in paths]
    wanted = " or ".join(each.description for each in accepted)
    for path, found in zip(paths, formats, strict=True):
        if not path.stat().st_size:
            raise UserError(f"{path.name} is empty.")
        if found is TABLE and found not in accepted:
            raise UserError(
                f"{path.name} does not hold {wanted}, one on each line; {TABLE.command} reads tables."
            )
        if found not in accepted:
            advice = f"which {found.command} reads" if found.command else f"but this command reads {wanted}"
            raise UserError(f"{path.name} looks like {found.description}, {advice}.")
        if found is not formats[0]:
            raise UserError(
                f"{paths[0].name} is {formats[0].description} and {path.name} is {found.description}: "
                "import them as two datasets."
            )
    return formats[0]
