"""What a file is, judged by its content, and which command reads it."""

import json
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from errors import UserError
from tabular.files import open_bytes
from tabular.table import column_name

Record = dict[str, Any]

PARQUET = b"PAR1\x15"
NOT_DATA = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"PK\x03\x04": "a workbook or archive inside another packing",
    rb"(?s).{257}ustar": "a tar archive",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"SQLite format 3": "a database",
    PARQUET: "a Parquet file inside another packing",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "a web page or XML",
    rb"\{\\rtf": "a document",
    rb"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
}
BEFORE_AN_OBJECT = re.compile(r"[\s\[\],\ufeff]*(?=\{)")
# The first object of most files ends within the smaller size.
HEAD_SIZES = (65_536, 16_000_000)


class Format(NamedTuple):
    description: str
    # Whether one JSON object is of this format.
    fits: Callable[[Record], bool]
    command: str = ""
    # The names that it has in common with the tables that people make. A caller that finds any other name
    # that it expects, such as a column that the user chose, means to read the file as a table.
    common_names: frozenset[str] = frozenset()
    # Whether it is also saved as a table, and so can be told by a header alone.
    as_table: bool = False


class OtherKind(UserError):
    """A file is for another command. `problem` says so without naming the command."""

    def __init__(self, name: str, kind: Format) -> None:
        self.problem, self.command = f"{name} looks like {kind.description}", kind.command
        super().__init__(f"{self.problem}, which {kind.command} reads.")


VOTES = Format(
    "votes",
    lambda record: (
        "hitid" in record
        or {"annotations", "data"} <= record.keys()
        or any(re.fullmatch(r"(worker|annotator|rater|coder)(_?id)?", name) for name in record)
    ),
    "import_votes",
    frozenset({"id", "label"}),
    as_table=True,
)
# What the table reader leaves to another command. A package that reads a format of its own adds it here.
OTHER_FORMATS = [VOTES]


def refuse_other_kinds(name: str, record: Record, expected: Collection[str], is_header: bool = False) -> None:
    """Raise if a JSON object, or a table's header, is of a format that another command reads."""
    found = {column_name(key) for key in record} & set(expected)
    for each in OTHER_FORMATS:
        if (each is VOTES and "worker" in expected) or (is_header and not each.as_table):
            continue
        if expected and each.fits(record) and found <= each.common_names:
            raise OtherKind(name, each)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(PARQUET)) == PARQUET


def first_objects(path: Path) -> list[Record]:
    """The first JSON objects of a file, on lines or in an array. A file that is not data is refused."""
    for size in HEAD_SIZES:
        with open_bytes(path) as (stream, _):
            head = stream.read(size)
            packed = not hasattr(stream, "raw")
        if head.startswith((b"PK\x03\x04", PARQUET)) and not packed:
            return []
        for magic, kind in NOT_DATA.items():
            if re.match(magic, head):
                raise UserError(
                    f"{path.name} looks like {kind}, which no command reads: give CSV, xlsx, Parquet or JSON files."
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
