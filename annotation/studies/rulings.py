"""An adjudicator's final labels."""

from annotation.models import Study
from annotation.questions.base import Question
from annotation.studies import audit
from annotation.studies.locking import locked
from errors import UserError


def adjudicate(
    study: Study, item_key: str, label: str, by: str, seen: str | None = None, question_key: str = ""
) -> None:
    """Set an item's final label, or with an empty label leave it to the crowd again. No vote changes.

    `seen` is the ruling that the adjudicator meant to replace, or empty for none.
    """
    question = study.task.question(question_key)
    if not question.is_categorical():
        raise UserError(f"The question {question.key} has no single label to rule on.")
    about = item_key if study.task.only else f"{item_key} ({question.key})"
    with locked(study.id):
        item = study.dataset.items.filter(key=item_key, votes__study=study).first()
        if not item:
            raise UserError(f"{study} has no votes on an item {item_key!r}.")
        if label and label not in question.labels():
            raise UserError(f"The label must be one of {', '.join(question.labels())}.")
        ruling = study.rulings.filter(item=item, question=question.key)
        before = ruling.values_list("answer", flat=True).first() or ""
        if label == before:
            return
        if seen not in (None, before):
            raise UserError(
                f"Nothing changed: the final label of {about} has changed since you opened that page."
            )
        ruling.delete()
        if label:
            study.all_rulings.create(item=item, question=question.key, round=study.round, answer=label, by=by)
        audit.record(study, f"Set the final label of {about} to {label or 'that of the crowd'}")


def ruled_out(study: Study, question: Question) -> set[int]:
    """The ids of the items where a ruling on an earlier question does not lead to this one."""
    found: set[int] = set()
    for key, values in question.when.items():
        condition = study.task.by_key[key]
        rulings = study.rulings.filter(question=key).values_list("item_id", "answer")
        found |= {item for item, answer in rulings if not condition.meets(answer, values)}
        found |= ruled_out(study, condition)
    return found
