"""Keeps the known labels of a study that was made from files to those that its uploads have."""

import pandas as pd

from annotation import sql
from annotation.models import Item, Study, Upload


def follows_uploads(study: Study) -> bool:
    """Whether a study has known labels from files. They stay as they are once another study rests on them."""
    dataset = study.dataset
    return (
        study.imported and bool(dataset.columns.label) and not dataset.studies.exclude(id=study.id).exists()
    )


def truths_in(study: Study, votes: pd.DataFrame, item_ids: pd.Series) -> dict[str, str]:
    """The known labels that these votes give their items, as `Upload.truths` holds them."""
    if "truth" not in votes or not (study.imported and study.dataset.columns.label):
        return {}
    rows = pd.DataFrame({"item": item_ids, "truth": votes["truth"]})
    rows = rows[rows["truth"] != ""].drop_duplicates("item")
    return dict(zip(map(str, rows["item"].tolist()), rows["truth"].tolist(), strict=True))


def add_truths(study: Study, upload: Upload) -> list[str]:
    """Give an upload's known labels to the items that have none, and return notes."""
    if not upload.truths or not follows_uploads(study):
        return []
    stored = {str(id_): truth for id_, truth in sql.plain_values(study.dataset.items.all(), "id", "truth")}
    _store(study, {item: truth for item, truth in upload.truths.items() if not stored[item]})
    if differing := sum(stored[item] not in ("", truth) for item, truth in upload.truths.items()):
        return [f"Known labels that differ from an earlier upload's were not taken: {differing:,}."]
    return []


def remove_truths(study: Study, upload: Upload) -> None:
    """Give the items that an upload has labelled the label of the earliest other one, or none."""
    if not upload.truths or not follows_uploads(study):
        return
    left: dict[str, str] = {}
    for truths in study.uploads.exclude(id=upload.id).order_by("-id").values_list("truths", flat=True):
        left |= truths
    changed = {item: left.get(item, "") for item, truth in upload.truths.items() if left.get(item) != truth}
    _store(study, changed)


def _store(study: Study, truths: dict[str, str]) -> None:
    rows = [(truth, int(item)) for item, truth in truths.items()]
    sql.execute_many("UPDATE annotation_item SET truth = %s WHERE id = %s", rows)
    column = study.dataset.columns.label
    if not truths or column not in study.dataset.columns.names:
        return
    # An export's items have the label among their fields too.
    items = [item for item in study.dataset.items.iterator() if str(item.id) in truths]
    for item in items:
        item.fields = {name: cell for name, cell in (item.fields | {column: item.truth}).items() if cell}
    Item.objects.bulk_update(items, ["fields"], batch_size=500)
