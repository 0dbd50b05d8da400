"""What a release says of its items, and which split each is in."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

import msgspec
import polars as pl

from annotation.imports.long_keys import stored_key
from annotation.models import Dataset, Study
from annotation.sql import plain_values
from annotation.studies.scopes import systems_of
from errors import UserError
from reports.exports.columns import Names
from reports.release.choices import PLACES, SPLITS, USUAL_SHARES, Choices, own_splits, shown_columns
from reports.release.quotations import RUN
from reports.release.splitting import deal, groups_of

MEDIA = "media"


class Stored(NamedTuple):
    key: str
    thread: str
    split: str
    fields: dict[str, str]
    # By column, the stored name of its file.
    media: dict[str, str]


class Fields(NamedTuple):
    table: pl.DataFrame
    meanings: dict[str, str]
    # The stored names of the files that the table names.
    files: set[str]


class Dealt(NamedTuple):
    # For each item, its split's place in SPLITS.
    places: list[int]
    # The names of the splits that came with the data.
    kept: list[str]
    # How many groups of items that belong together lie in more than one of those.
    divided: int


def stored_items(dataset: Dataset) -> dict[int, Stored]:
    rows = plain_values(dataset.items.order_by("id"), "id", "key", "thread", "split", "fields", "media")
    decode = msgspec.json.decode
    return {
        id_: Stored(key, thread, split, decode(fields), (media and decode(media)) or {})
        for id_, key, thread, split, fields, media in rows
    }


def fields_of(rounds: list[Study], items: Sequence[Stored], choices: Choices, names: Names) -> Fields:
    """The items' ids and, unless only those are released, what workers saw and the columns that were chosen."""
    dataset, files = rounds[0].dataset, set[str]()
    shown = shown_columns(rounds)
    if not choices.text and any(_is_named_by_text(item, shown) for item in items):
        raise UserError(f"The items of {dataset} are named by their texts, so they have no ids to release.")
    cells = {"item": ("The item's id in its source", [item.key for item in items])}
    if any(item.thread for item in items):
        threads = [item.thread for item in items] if choices.text else _thread_ids(items)
        cells["thread"] = f"The id of its {'prompt' if dataset.columns.systems else 'conversation'}", threads
    if any(item.split for item in items):
        cells[names.own("source_split")] = "The split that came with the data", [item.split for item in items]
    if choices.text and any(each.task.has_thread for each in rounds):
        for part in ("title", "intro"):
            texts = dict(dataset.threads.values_list("key", part))
            column = [texts.get(item.thread, "") for item in items]
            cells[names.own(f"thread_{part}")] = f"The {part} of that, which annotators saw", column
    meanings = dict.fromkeys(dataset.columns.ids, "The id of one of the pair's texts")
    if choices.text:
        meanings |= dict.fromkeys(shown, "A field that annotators saw")
        meanings |= dict.fromkeys(choices.columns, "A field that annotators did not see")
    if systems := systems_of(rounds[0]):
        if choices.text and systems.prompt and systems.prompt not in shown:
            meanings[systems.prompt] = (
                "The prompt that the outputs answer. No prompt is in two splits"
                if choices.shares
                else "The prompt that the outputs answer"
            )
        for output, naming in systems.names.items():
            meanings[naming] = f"The system that wrote {f'`{output}`' if output in shown else 'an output'}"
    for name, meaning in meanings.items():
        if name in dataset.columns.media:
            files.update(item.media[name] for item in items if name in item.media)
            paths = [f"{MEDIA}/{item.media[name]}" if name in item.media else "" for item in items]
            cells[names.of_item(name)] = f"{meaning}: the path of its file in this folder", paths
        else:
            cells[names.of_item(name)] = meaning, [item.fields.get(name, "") for item in items]
    table = pl.DataFrame([pl.Series(name, column, pl.String) for name, (_, column) in cells.items()])
    return Fields(table, {name: meaning for name, (meaning, _) in cells.items()}, files)


def _may_be_text(name: str) -> bool:
    return " " in name or not name.isascii()


def _is_named_by_text(item: Stored, shown: Collection[str]) -> bool:
    """Whether its id is a text that workers saw, or as long as a quotation."""
    return _may_be_text(item.key) and (
        len(item.key.split()) >= RUN or any(stored_key(item.fields.get(c, "")) == item.key for c in shown)
    )


def _thread_ids(items: Sequence[Stored]) -> list[str]:
    """Each item's thread. One that a table names by its title goes by its first item's id."""
    first: dict[str, str] = {}
    return [
        first.setdefault(item.thread, item.key) if _may_be_text(item.thread) else item.thread
        for item in items
    ]


def splits_of(
    rounds: list[Study], items: Sequence[Stored], strata: Sequence[Hashable], choices: Choices
) -> Dealt:
    """Deal the items out. Where the data's own splits are kept, one that it lacks comes from its training set."""
    dataset, shown = rounds[0].dataset, shown_columns(rounds)
    roles, keys = dataset.columns, [item.key for item in items]
    judged = [column for column in roles.pair or [roles.text] if column in shown] or shown
    texts = [_content(item, judged, is_pair=judged == roles.pair) for item in items]
    ties: list[Sequence[Hashable]] = [[item.thread for item in items], texts]
    if (systems := systems_of(rounds[0])) and systems.prompt:
        ties.append([item.fields.get(systems.prompt, "").strip() for item in items])
    groups = groups_of(*ties)
    if choices.shares:
        return Dealt(deal(keys, groups, strata, choices.shares, choices.seed), [], 0)
    own, places = own_splits(dataset), [PLACES[item.split] for item in items]
    train = [n for n, place in enumerate(places) if place == 0]
    shares = [0 if place and place in own else share for place, share in enumerate(USUAL_SHARES)]
    dealt = deal(
        [keys[n] for n in train], [groups[n] for n in train], [strata[n] for n in train], shares, choices.seed
    )
    for n, place in zip(train, dealt, strict=True):
        places[n] = place
    spread = defaultdict(set)
    for group, place in zip(groups, places, strict=True):
        spread[group].add(place)
    return Dealt(places, [SPLITS[place] for place in own], sum(len(each) > 1 for each in spread.values()))


def _content(item: Stored, columns: Collection[str], is_pair: bool) -> Hashable:
    """What is equal where two items have the same text but for capitals and spaces, or the same file."""
    cells: Mapping[str, str] = item.fields | item.media if item.media else item.fields
    texts = [" ".join(cells.get(column, "").casefold().split()) for column in columns]
    return tuple(sorted(texts) if is_pair else texts) if any(texts) else None
