"""Items as a study's workers get them."""

from collections.abc import Sequence

from annotation import sql
from annotation.media.addresses import Addresses
from annotation.models import Item, Study
from annotation.questions.showing import AS_GIVEN, Showing
from annotation.work.answering import item_field


def load_items(item_ids: Sequence[int]) -> list[Item]:
    """The items with these ids, in this order."""
    statement = f"SELECT * FROM annotation_item WHERE id IN ({sql.marks(item_ids)})"
    found = {item.id: item for item in sql.instances(Item, statement, *item_ids)}
    return [found[item_id] for item_id in item_ids]


def showing(
    study: Study,
    item: Item | None,
    draw: str = AS_GIVEN,
    naming: str = "",
    addresses: Addresses | None = None,
) -> Showing:
    """An item with only the fields that the study names, so that no other can reach a worker. None for a survey.

    A file's own name stays behind too: its field holds the hash that it is stored under.
    """
    task = study.task
    fields = {column: item.fields[column] for column in task.columns if column in item.fields} if item else {}
    if not (item and item.media):
        return Showing(fields, task.said, draw, naming, study.mask_handles)
    stored = {column: name for column, name in item.media.items() if column in fields}
    files = {column: addresses(item, column) for column in stored} if addresses else {}
    return Showing(fields | stored, task.said, draw, naming, study.mask_handles, files=files)


def as_drawn(
    study: Study,
    items: Sequence[Item | None],
    draws: Sequence[str],
    naming: str = "",
    addresses: Addresses | None = None,
) -> dict[str, Showing]:
    """A page's items by their fields' names."""
    pairs = enumerate(zip(items, draws, strict=True))
    return {
        item_field(position): showing(study, item, draw, naming, addresses)
        for position, (item, draw) in pairs
    }
