"""Holds a request to botocore's service model. boto3 itself checks neither patterns nor upper bounds."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from marketplace.errors import RequestError

TYPES: dict[str, tuple[type, ...]] = {
    "structure": (dict,),
    "list": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "long": (int,),
    "timestamp": (int, float),
}
BITS = {"integer": 31, "long": 63}
# MTurk took ".20", although its model's pattern does not.
PATTERNS = {"CurrencyAmount": r"[0-9]+(\.[0-9]{0,2})?|\.[0-9]{1,2}"}
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
EPOCH = datetime.fromtimestamp(0, UTC)


@cache
def service_model() -> dict[str, Any]:
    from botocore.loaders import Loader

    return Loader().load_service_model("mturk", "service-2")


def checked_input(operation: str, body: Any) -> dict[str, Any]:
    """Without nulls and unknown members, and with timestamps as datetimes."""
    return _checked(body, service_model()["operations"][operation]["input"]["shape"], "The request")


def _checked(value: Any, shape_name: str, name: str) -> Any:
    shape = service_model()["shapes"][shape_name]
    kind = shape["type"]
    if type(value) not in TYPES[kind]:
        raise _invalid(name, f"be of the type {kind}")
    if kind == "structure":
        for member in shape.get("required", []):
            if value.get(member) is None:
                raise _invalid(member, "be given")
        return {
            member: _checked(value[member], entry["shape"], member)
            for member, entry in shape["members"].items()
            if value.get(member) is not None
        }
    if kind == "list":
        return [_checked(entry, shape["member"]["shape"], name) for entry in value]
    if kind == "timestamp":
        try:
            return EPOCH + timedelta(seconds=value)
        except (OverflowError, ValueError):
            raise _invalid(name, "be a time in seconds since 1970") from None
    if kind in BITS:
        least, most = shape.get("min", -(2 ** BITS[kind])), shape.get("max", 2 ** BITS[kind] - 1)
        if not least <= value <= most:
            raise _invalid(name, f"be from {least} to {most}")
    if kind == "string":
        _check_text(value, shape, PATTERNS.get(shape_name, shape.get("pattern")), name)
    return value


def _check_text(text: str, shape: dict[str, Any], pattern: str | None, name: str) -> None:
    if "max" in shape and not shape["min"] <= len(text) <= shape["max"]:
        raise _invalid(name, f"have {shape['min']} to {shape['max']} characters")
    if pattern and not re.fullmatch(pattern, text):
        raise _invalid(name, f"match the pattern {pattern}")
    if "enum" in shape and text not in shape["enum"]:
        raise _invalid(name, f"be one of {', '.join(shape['enum'])}")
    if UNSTORABLE.search(text):
        raise _invalid(name, "hold no NUL and no lone surrogate")


def _invalid(name: str, rule: str) -> RequestError:
    return RequestError(f"{name} must {rule}.")
