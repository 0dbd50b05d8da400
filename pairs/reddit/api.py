"""Replies from Reddit's API: a thread, a listing, or what `morechildren` gave for a stub."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from errors import UserError
from pairs.reddit.posts import Batch, Post, post_frame
from tabular.files import read_text

MAX_CHARACTERS = 200_000_000
BLANK = re.compile(r"\s*")
HALF_EMOJI = re.compile("[\ud800-\udfff]")


class Stub(msgspec.Struct):
    parent_id: str
    children: list[str] = []


def read_api(path: Path, reading: Callable[[int], None], notes: list[str]) -> Iterator[Batch]:
    posts, unfetched, trees = [], [], []
    waiting = list(documents(path))
    while waiting:
        node = waiting.pop()
        try:
            match node:
                case [{"data": {"children": [{"kind": "t3", "data": {"id": thread}}]}}, {"kind": "Listing"}]:
                    trees.append(str(thread))
                    waiting += node
                case list(nodes) | {"kind": "Listing", "data": {"children": list(nodes)}}:
                    waiting += nodes
                case {"json": {"data": {"things": list(nodes)}}}:
                    waiting += nodes
                case {"kind": "t1" | "t3", "data": dict(data)}:
                    posts.append(msgspec.convert(mended(data), Post, strict=False))
                    waiting.append(data.get("replies") or [])
                case {"kind": "more", "data": data}:
                    stub = msgspec.convert(data, Stub)
                    # A branch that was cut off for its depth names no children.
                    unfetched += [(stub.parent_id, child) for child in stub.children or [""]]
                case _:
                    raise UserError(f"{path.name} holds something other than posts: {json.dumps(node)[:80]}.")
        except msgspec.ValidationError as error:
            name = node["data"].get("id") if isinstance(node["data"], dict) else None
            raise UserError(
                f"{path.name}: the {node['kind']} with id {name} cannot be read ({error})."
            ) from None
    yield Batch(post_frame(posts), unfetched, trees)


def documents(path: Path) -> Iterator[Any]:
    """One reply, or several one after another, however they are indented."""
    text, decoder, end = read_text(path, MAX_CHARACTERS), json.JSONDecoder(strict=False), 0
    try:
        while (blank := BLANK.match(text, end)) and blank.end() < len(text):
            document, end = decoder.raw_decode(text, blank.end())
            yield document
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UserError(f"{path.name}, {place}: the JSON is cut off or damaged.") from None
    except (RecursionError, ValueError):
        raise UserError(f"{path.name} is nested too deeply, or holds a number that is too long.") from None


def mended(data: dict[str, Any]) -> dict[str, Any]:
    texts = (name for name in ("title", "selftext", "body") if isinstance(data.get(name), str))
    return data | {name: HALF_EMOJI.sub("\ufffd", data[name]) for name in texts}
