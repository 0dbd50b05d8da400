"""Items as a study's workers get them."""

from collections.abc import Sequence

from annotation import sql
from annotation.models import Item, Study
from annotation.questions.showing import AS_GIVEN, Showing
from annotation.work.answering import item_field


def load_items(item_ids: Sequence[int]) -> list[Item]:
    """The items with these ids, in this order."""
    statement = f"SELECT * FROM annotation_item WHERE id IN ({sql.marks(item_ids)})"
    found = {item.id: item for item in sql.instances(Item, statement, *item_ids)}
    return [found[item_id] for item_id in item_ids]


def showing(study: Study, item: Item | None, draw: str = AS_GIVEN, naming: str = "") -> Showing:
    """An item with only the fields that the study names, so that no other can reach a worker. None for a survey."""
    task = study.task
    fields = {column: item.fields[column] for column in task.columns if column in item.fields} if item else {}
    return Showing(fields, task.said, draw, naming, study.mask_handles)


def as_drawn(
    study: Study, items: Sequence[Item | None], draws: Sequence[str], naming: str = ""
) -> dict[str, Showing]:
    """A page's items by their fields' names."""
    pairs = enumerate(zip(items, draws, strict=True))
    return {item_field(position): showing(study, item, draw, naming) for position, (item, draw) in pairs}
