"""JSON lines, or a JSON array, of objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from errors import UserError
from tabular.table import Table, column_name

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
SPACE = re.compile(r"\s*")
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
# Numbers stay as they are written. NaN is how Python's writers spell an empty cell.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def read_json_rows(name: str, text: str) -> Table:
    records = list(objects_in(name, text))
    keys = list(dict.fromkeys(key for record in records for key in record))
    table = Table(name, [column_name(key) for key in keys], [], [], headings=keys, records=records)
    for number, record in enumerate(records, 1):
        row = [as_typed(record.get(key)) for key in keys]
        if "".join(row).strip():
            table.rows.append(row)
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
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # Cutting a post short can leave half an emoji, which no database stores.
    return HALF_A_CHARACTER.sub("\ufffd", text)
