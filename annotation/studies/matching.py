"""Changes how a question's known labels are matched to its options. No vote depends on that, so it is never locked."""

import hashlib
import random
from collections.abc import Mapping

import msgspec

from annotation.models import Item, Page, Study
from annotation.plurals import counted
from annotation.questions.base import MAX_MATCHES, Question
from annotation.questions.known import option_named
from annotation.studies import audit
from annotation.studies.design import Design, design_of, study_fields
from annotation.studies.locking import locked
from annotation.studies.unmatched import LABELS_NAMED, shortened
from annotation.work.checks import make_checks
from annotation.work.gold import drawn_gold
from errors import UserError


def state_of(question: Question) -> str:
    """A digest of all that a form for matching shows of a question."""
    shown = question.reference, question.ignore_reference, sorted(question.match.items()), question.labels()
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]


def match_labels(
    study: Study,
    key: str,
    options: Mapping[str, str | None],
    ignore: bool | None = None,
    seen: str | None = None,
) -> bool:
    """Match labels to options: an empty one is no label, and None undoes a match. False if nothing changed.

    `ignore` says whether the column is to be left out, and `seen` is the `state_of` that the user saw.
    """
    with locked(study.id) as study:
        before = design_of(study)
        old = before.question(key)
        if seen not in (None, state_of(old)):
            raise UserError("Nothing was saved: someone has changed this match since you opened the page.")
        if ignore and not old.reference:
            raise UserError(f"The question {old.key} has no column of known labels to leave out.")
        new = msgspec.structs.replace(
            old,
            match=_changed_match(old, options),
            ignore_reference=old.ignore_reference if ignore is None else ignore,
        )
        if new == old:
            return False
        design = msgspec.structs.replace(before, questions=[new if q is old else q for q in before.questions])
        if design.gold:
            design = _keeping_gold(study, before, design)
            _mark_gold(study, design)
        fields = study_fields(design)
        Study.objects.filter(id=study.id).update(task_json=fields["task_json"], drawing=fields["drawing"])
        audit.record(study, _in_words(study, old, new))
    return True


def _changed_match(question: Question, options: Mapping[str, str | None]) -> dict[str, str]:
    match = dict(question.match)
    for label, name in options.items():
        if name is None:
            match.pop(label, None)
            continue
        try:
            match[label] = option_named(question, name)
        except ValueError as wanted:
            raise UserError(
                f"{shortened(label)!r} cannot be matched to {shortened(name)!r}: {question.key} takes {wanted}."
            ) from None
    if len(match) > MAX_MATCHES:
        raise UserError(
            f"A question takes up to {MAX_MATCHES:,} matches. With more, the column is hardly its answer."
        )
    return match


def _keeping_gold(study: Study, before: Design, design: Design) -> Design:
    """The design, which names its gold items if it would no longer draw those that are on its pages."""

    def keys(of: Design) -> list[str]:
        return [gold.key for gold in drawn_gold(study.dataset, of, random.Random(of.seed))]

    drawn = keys(before)
    try:
        make_checks(study.dataset, design)
        if keys(design) == drawn:
            return design
    except UserError:
        pass
    return msgspec.structs.replace(design, gold_ids=drawn)


def _mark_gold(study: Study, design: Design) -> None:
    """Give the gold items that were drawn the answers that they now have. Votes are graded as they are read."""
    first = len(design.checks) + 1
    drawn = {f"gold-{number}" for number in range(first, first + design.gold)}
    made = make_checks(study.dataset, design)[0][Page.Purpose.CHECK.value]
    references = {item.key: item.references for item in made}
    pages = study.pages.filter(purpose=Page.Purpose.CHECK).values_list("item_ids", flat=True)
    stored = [item for item in Item.objects.in_bulk(set().union(*pages)).values() if item.key in drawn]
    for item in stored:
        item.references = references[item.key]
    Item.objects.bulk_update(stored, ["references"], batch_size=500)


def _in_words(study: Study, old: Question, new: Question) -> str:
    """The audit log's line. Viewers read it, so it quotes no column that they do not get."""
    said = []
    if new.ignore_reference != old.ignore_reference:
        said.append(f"the column {new.reference} is {'not ' if new.ignore_reference else ''}its answer")
    labels = [label for label in old.match | new.match if old.match.get(label) != new.match.get(label)]
    if len(labels) > LABELS_NAMED or (labels and new.reference not in ("", study.dataset.columns.label)):
        said.append(counted(len(labels), "label"))
    else:
        said += [
            f"“{shortened(label)}” is {new.match.get(label, 'as it is spelled') or 'no label'}"
            for label in labels
        ]
    return f"Matched the known labels of {new.key}: {'; '.join(said)}"
