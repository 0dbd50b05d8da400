from annotation.models import Study
from annotation.studies import audit
from errors import UserError


def adjudicate(study: Study, item_key: str, label: str, by: str) -> None:
    """Set an item's final label, or with an empty label leave it to the crowd again. No vote changes."""
    item = study.dataset.items.filter(key=item_key, votes__study=study).first()
    if not item:
        raise UserError(f"{study} has no votes on an item {item_key!r}.")
    if label and label not in study.label_values:
        raise UserError(f"The label must be one of {', '.join(study.label_values)}.")
    study.rulings.filter(item=item).delete()
    if label:
        study.rulings.create(item=item, label=label, by=by)
    audit.record(study, f"Set the final label of {item_key} to {label or 'that of the crowd'}")
