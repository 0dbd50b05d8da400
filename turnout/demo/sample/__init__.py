"""The demo's sample, written out in the formats of real files. Every person and post in it is invented."""

import csv
import json
import random
import tomllib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

# The sample's threads are far smaller than the paper's.
MIN_FIRST_TIER = 10
START = 1_700_000_000

Record = dict[str, Any]


def write_sample(folder: Path) -> None:
    """Write ama.jsonl, tweets.jsonl and tweet_labels.csv, the same each time."""
    folder.mkdir(parents=True, exist_ok=True)
    posts = (post for number, ama in enumerate(load("ama")) for post in ama_posts(number, ama))
    write_lines(folder / "ama.jsonl", posts)
    labelled = [pair for number, root in enumerate(load("tweets")) for pair in conversation(number, root)]
    write_lines(folder / "tweets.jsonl", (tweet for tweet, _ in labelled))
    with (folder / "tweet_labels.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(tweet["id_str"], label) for tweet, label in labelled if label in ("IQ", "RQ", "I")]
        csv.writer(file).writerows([("id", "label"), *rows])


def load(name: str) -> list[Record]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))["thread"]


def write_lines(path: Path, records: Iterable[Record]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def ama_posts(number: int, ama: Record) -> Iterator[Record]:
    chance, serial = random.Random(number), count(1)
    thread, host, start = f"17x{number:03}", ama["host"], START + number * 3 * 86_400

    def comment(body: str, time: int, parent: Record | None = None, author: str = "") -> Record:
        key = next(serial)
        return {
            "id": f"k9{number:02}{key:03}",
            "link_id": f"t3_{thread}",
            "parent_id": f"t1_{parent['id']}" if parent else f"t3_{thread}",
            "author": author or f"curious_reader_{number}{key}",
            "is_submitter": author == host,
            "body": escape(body, quote=False),
            "created_utc": time,
            "subreddit": "IAmA",
        }

    yield {
        "id": thread,
        "author": host,
        "title": escape(ama["title"], quote=False),
        "selftext": escape(ama["intro"], quote=False),
        "created_utc": start,
        "subreddit": "IAmA",
    }
    yield comment(
        "Hosts, please post proof. I am a bot, and cannot reply.", start + 1, author="AutoModerator"
    )
    yield comment("[removed]", start + 60, author="[deleted]")
    for index, body in enumerate(ama["others"]):
        yield comment(body, start + 200 + 700 * index)
    for index, (answered, unanswered) in enumerate(ama.get("pairs", [])):
        time = start + 600 * (index + 1)
        question = comment(answered, time)
        answer = comment("Thanks for asking! It is a long story, but here goes.", time + 400, question, host)
        yield from (question, comment(unanswered, time + chance.choice((-1, 1)) * chance.randint(15, 200)))
        yield answer
        if index == 0:
            yield comment("Could you say more about that?", time + 500, answer)
    yield comment("Am I too late to ask something?", start + 86_400)


def conversation(number: int, root: Record) -> Iterator[tuple[Record, str]]:
    """The tweets of one thread, each with the tag that it has in tweets.toml."""
    serial = count()

    def tweet(text: str, author: str, parent: Record | None, tag: str = "") -> Record:
        position = next(serial)
        time = START + number * 40_000 + position * 170
        # Twitter's ids hold the milliseconds since its own epoch.
        key = ((time * 1000 - 1_288_834_974_657) << 22) + 4097 * position + 1
        if parent:
            text = f"@{parent['user']['screen_name']} {text}"
        return {
            "created_at": datetime.fromtimestamp(time, UTC).strftime("%a %b %d %H:%M:%S +0000 %Y"),
            "id": key,
            "id_str": str(key),
            "text": escape(text, quote=False),
            "in_reply_to_status_id_str": parent["id_str"] if parent else None,
            "user": {"screen_name": author, "verified": tag == "verified"},
            "entities": {"urls": [{"url": word} for word in text.split() if word.startswith("https://")]},
            "lang": "es" if tag == "spanish" else "en",
        }

    previous = first = tweet(root["text"], root["by"], None)
    yield first, ""
    for index, reply in enumerate(root["replies"]):
        tag, text = reply.split(" ", 1)
        parent = {"deep": previous, "orphan": first | {"id_str": "1"}}.get(tag, first)
        previous = tweet(text, f"passerby_{number}_{index}", parent, tag)
        yield previous, tag
