"""JSON lines, or a JSON array, of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import msgspec

from errors import UserError
from tabular.limits import check_size, within_limits
from tabular.table import Table, column_name

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
# A list of labels, or lists of cells.
LISTS_START = re.compile(r'\s*\[\s*(\[\s*)?(-?[0-9.]+|"[^"\n]*"|true|false|null)\s*[,\]]')
SPACE = re.compile(r"\s*")
BETWEEN_ROWS = re.compile(r"[\s,\[\]]*")
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
# Whole numbers, such as offsets and ratings, come again and again.
NUMERALS_KEPT = 2**14
# A Numeral is written as it was read.
RAW = lru_cache(NUMERALS_KEPT)(lambda numeral: msgspec.Raw(numeral.encode()))
ENCODE = msgspec.json.Encoder(enc_hook=RAW).encode


class Numeral(str):
    """A number, as it was written."""

    __slots__ = ()


# NaN is how Python's writers spell an empty cell.
DECODER = json.JSONDecoder(
    parse_int=lru_cache(NUMERALS_KEPT)(Numeral),
    parse_float=Numeral,
    parse_constant=lambda _: None,
    strict=False,
)


def read_json_rows(name: str, text: str) -> Table:
    """Read JSON lines or a JSON array."""
    if not within_limits(rows=text.count("{")):
        check_row_count(name, text)
    return table_of_records(name, objects_in(name, text))


def json_grid(name: str, text: str) -> list[list[str]] | None:
    """The rows of a JSON list of labels, a list of lists, or a list on each line. None if the text is not that."""
    check_size(name, cells=text.count(","))
    try:
        values = DECODER.decode("[" + re.sub(r"\]\s*\n\s*\[", "],[", text) + "]")
    except (ValueError, RecursionError):
        return None
    rows = values[0] if len(values) == 1 else values
    return [list(map(as_typed, row if isinstance(row, list) else [row])) for row in rows]


def check_row_count(name: str, text: str) -> None:
    """Refuse too many objects without keeping any. Bad JSON is left for `objects_in` to name."""
    check_size(name, rows=text.count("}\n{"))
    decode = json.JSONDecoder(strict=False).raw_decode
    position = count = 0
    while within_limits(rows=count):
        try:
            _, position = decode(text, BETWEEN_ROWS.match(text, position).end())  # type: ignore[union-attr]
        except (ValueError, RecursionError):
            return
        count += 1
    check_size(name, rows=count)


def table_of_records(name: str, objects: Iterable[dict[str, Any]]) -> Table:
    """A row for each object. A list or an object in one becomes its JSON text."""
    records: list[dict[str, Any]] = []
    seen: dict[str, None] = {}
    unread = iter(objects)
    while batch := list(islice(unread, 1000)):
        records += batch
        seen |= dict.fromkeys(chain.from_iterable(batch))
        check_size(name, len(records), len(seen))
    keys = list(seen)
    table = Table(name, [column_name(key) for key in keys], [], [], headings=keys)
    for number, record in enumerate(records, 1):
        row = [as_typed(record.get(key)) for key in keys]
        if any(map(str.strip, row)):
            table.rows.append(row)
            table.records.append(record)
            table.row_numbers.append(number)
    return table


def objects_in(name: str, text: str) -> Iterator[dict[str, Any]]:
    position = 0
    while (position := SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" starting at")
            raise UserError(f"{name}, line {error.lineno}: this is not valid JSON ({cause}).") from None
        except RecursionError:
            raise UserError(f"{name} is nested too deeply to be a table.") from None
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                line = text.count("\n", 0, position) + 1
                raise UserError(f"{name}, line {line}: each row must be a JSON object.")
            yield record


def as_typed(value: Any) -> str:
    if type(value) is str and value.isascii():
        return value
    if value is None:
        return ""
    if type(value) is bool:
        return "true" if value else "false"
    try:
        text = str(value) if isinstance(value, str) else _as_json(value)
    except RecursionError:
        raise UserError("A cell is nested too deeply to be read.") from None
    # Cutting a post short can leave half an emoji, which no database stores.
    return text if text.isascii() else HALF_A_CHARACTER.sub("\ufffd", text)


def _as_json(value: Any) -> str:
    """As `json.dumps`, which would put a Numeral in quotes."""
    try:
        return msgspec.json.format(ENCODE(value), indent=0).decode()
    except UnicodeEncodeError:
        return _as_json(_whole(value))


def _whole(value: Any) -> Any:
    """The value without halves of characters."""
    if isinstance(value, list):
        return list(map(_whole, value))
    if isinstance(value, dict):
        return {_whole(key): _whole(part) for key, part in value.items()}
    return HALF_A_CHARACTER.sub("\ufffd", value) if type(value) is str else value
