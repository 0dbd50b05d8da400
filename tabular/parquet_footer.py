"""Reads the sizes in a Parquet file's footer, which polars does not give.

The footer is a struct in Thrift's compact encoding, whose fields go by number.
"""

import io
from collections import Counter
from typing import Any, BinaryIO, NamedTuple

MAGIC = b"PAR1"
MAX_FOOTER_BYTES = 16 * 10**6
TRUE, FALSE, BYTE, SHORT, INT, LONG, DOUBLE, BINARY, LIST, SET, MAP, STRUCT = range(1, 13)
# Fields of FileMetaData, RowGroup, ColumnChunk and ColumnMetaData in parquet.thrift.
ROWS, ROW_GROUPS, CHUNKS, ABOUT_CHUNK, PATH, VALUES, UNPACKED = 3, 4, 1, 3, 3, 5, 6


class Sizes(NamedTuple):
    rows: int
    # By column. Each member of a list is a value.
    values: Counter[str]
    unpacked_bytes: Counter[str]


def stated_sizes(file: BinaryIO) -> Sizes:
    """What a file says that it holds. Raises ValueError if its footer is missing or damaged."""
    try:
        file.seek(-8, io.SEEK_END)
        length = int.from_bytes(file.read(4), "little")
        if file.read(4) != MAGIC or length > MAX_FOOTER_BYTES:
            raise ValueError("no footer")
        file.seek(-8 - length, io.SEEK_END)
        footer = _struct(io.BytesIO(file.read(length)))
        sizes = Sizes(int(footer[ROWS]), Counter(), Counter())
        for group in footer[ROW_GROUPS]:
            for chunk in group[CHUNKS]:
                about = chunk[ABOUT_CHUNK]
                column = about[PATH][0].decode()
                sizes.values[column] += about[VALUES]
                sizes.unpacked_bytes[column] += about[UNPACKED]
    except (OSError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError("a damaged footer") from error
    return sizes


def _struct(stream: BinaryIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _value(stream, SHORT)
        fields[number] = kind == TRUE if kind in (TRUE, FALSE) else _value(stream, kind)
    return fields


def _value(stream: BinaryIO, kind: int) -> Any:
    if kind in (TRUE, FALSE, BYTE):
        return stream.read(1)[0]
    if kind in (SHORT, INT, LONG):
        half, is_negative = divmod(_varint(stream), 2)
        return -half - 1 if is_negative else half
    if kind == DOUBLE:
        return [stream.read(1)[0] for _ in range(8)]
    if kind == BINARY:
        return stream.read(_varint(stream))
    if kind in (LIST, SET):
        size, member = divmod(stream.read(1)[0], 16)
        return [_value(stream, member) for _ in range(_varint(stream) if size == 15 else size)]
    if kind == STRUCT:
        return _struct(stream)
    raise ValueError("a type that Parquet does not use")


def _varint(stream: BinaryIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        goes_on, bits = divmod(stream.read(1)[0], 128)
        number |= bits << shift
        if not goes_on:
            return number
    raise ValueError("a number without an end")
