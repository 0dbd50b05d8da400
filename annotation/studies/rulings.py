"""An adjudicator's final labels."""

from annotation.models import Study
from annotation.studies import audit
from annotation.studies.locking import locked
from errors import UserError


def adjudicate(study: Study, item_key: str, label: str, by: str, seen: str | None = None) -> None:
    """Set an item's final label, or with an empty label leave it to the crowd again. No vote changes.

    `seen` is the ruling that the adjudicator meant to replace, or empty for none.
    """
    with locked(study.id):
        item = study.dataset.items.filter(key=item_key, votes__study=study).first()
        if not item:
            raise UserError(f"{study} has no votes on an item {item_key!r}.")
        if label and label not in study.label_values:
            raise UserError(f"The label must be one of {', '.join(study.label_values)}.")
        ruling = study.rulings.filter(item=item)
        before = ruling.values_list("label", flat=True).first() or ""
        if label == before:
            return
        if seen not in (None, before):
            raise UserError(
                f"Nothing changed: the final label of {item_key} has changed since you opened that page."
            )
        ruling.delete()
        if label:
            study.rulings.create(item=item, label=label, by=by)
        audit.record(study, f"Set the final label of {item_key} to {label or 'that of the crowd'}")
