"""The images and audio of checks that are written out. They are files that the dataset already has."""

from functools import cached_property

from annotation.media.kinds import is_media_name
from annotation.models import Dataset, Item
from errors import UserError


class CheckFiles:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    @cached_property
    def by_name(self) -> dict[tuple[str, str], set[str]]:
        """By kind and by what a cell calls them, the stored files."""
        found: dict[tuple[str, str], set[str]] = {}
        for fields, media in self.dataset.items.values_list("fields", "media").iterator():
            for column, stored in (media or {}).items():
                found.setdefault((self.dataset.columns.media[column], fields[column].strip()), set()).add(
                    stored
                )
        return found

    def attach(self, item: Item, number: int, may_be_words: bool) -> None:
        """Give a check the files that it names. An attention check may have words in a file's place."""
        for column, kind in self.dataset.columns.media.items():
            name = item.fields.get(column, "").strip()
            if not name or (may_be_words and not is_media_name(name)):
                continue
            if len(files := self.by_name.get((kind, name), set())) != 1:
                raise UserError(
                    f"Check {number} has the {column} {name[:100]!r}, which is not one file of {self.dataset}: "
                    "import it as a row of the dataset, and name that row by its id."
                )
            item.media = (item.media or {}) | {column: next(iter(files))}
