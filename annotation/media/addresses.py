"""The addresses of an item's files. One for a worker is a keyed hash, so it names no file, item or column."""

import hmac
from collections.abc import Callable, Iterable

from django.urls import reverse
from django.utils.crypto import salted_hmac

from annotation.models import Dataset, Item, Study

# From an item and one of its columns, to where one viewer gets that file.
Addresses = Callable[[Item, str], str]


def for_researchers(dataset: Dataset) -> Addresses:
    """Addresses that need a login, and a role in the dataset."""
    return lambda item, column: reverse("dataset_file", args=[dataset.name, (item.media or {})[column]])


def file_of(dataset: Dataset, item: Item, column: str) -> dict[str, str] | None:
    """What templates/console/file.html needs to show a researcher this field, if it is a file."""
    if column not in (item.media or {}):
        return None
    address = for_researchers(dataset)(item, column)
    return {"kind": dataset.columns.media[column], "address": address}


def file_key(viewer: str, item: Item, column: str) -> str:
    """The secret in an address. It differs from viewer to viewer, and from item to item."""
    return salted_hmac("media", f"{viewer}\n{item.id}\n{column}", algorithm="sha256").hexdigest()[:32]


def shown_files(study: Study, items: Iterable[Item]) -> list[tuple[Item, str]]:
    """Each item and column that has a file which the study shows."""
    return [(item, column) for item in items for column in item.media or {} if column in study.task.media]


def file_with_key(key: str, viewer: str, study: Study, items: Iterable[Item]) -> str:
    """The stored name of the file among these items' that has this key, or nothing."""
    for item, column in shown_files(study, items):
        if hmac.compare_digest(key.encode(), file_key(viewer, item, column).encode()):
            return (item.media or {})[column]
    return ""
