"""Changes how a question's known labels are matched to its options. No vote depends on that, so it is never locked."""

import hashlib
import random
from collections.abc import Mapping

import msgspec

from annotation.models import Item, Page, Study
from annotation.plurals import counted
from annotation.questions.base import MAX_MATCHES, Question
from annotation.questions.known import impossible_matches, option_named
from annotation.studies import audit
from annotation.studies.design import Design, design_of, study_fields
from annotation.studies.locking import locked
from annotation.studies.scopes import of_round, task_of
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

    `ignore` says whether the column is to be left out, and `seen` is the `state_of` that the user saw. The
    match holds in every round that asks the question alike. `study` may stand for an earlier round.
    """
    scope = study.scope
    with locked(study.id) as study:
        old = (of_round(study, scope[-1]) if scope else study).task.question(key)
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
        for number in range(1, study.round + 1):
            _match_in(of_round(study, number), new)
        audit.record(study, _in_words(study, old, new))
    return True


def round_asking(study: Study, key: str | None, number: int | None = None) -> Study:
    """The study as it stands for the round of this number, or else for the last that has a question of this key."""
    if number:
        return of_round(study, number)
    asking = [each.number for each in study.rounds.all() if key in task_of(study, each).by_key]
    return of_round(study, asking[-1]) if asking else study


def _match_in(view: Study, matched: Question) -> None:
    """Give one round's form of the question those of these matches that name its options."""
    old = view.task.by_key.get(matched.key)
    if not old or old.reference != matched.reference:
        return
    if not (matched.takes_answers_of(old) or old.takes_answers_of(matched)):
        return
    new = msgspec.structs.replace(old, match=matched.match, ignore_reference=matched.ignore_reference)
    impossible = impossible_matches(new)
    new = msgspec.structs.replace(new, match={k: v for k, v in new.match.items() if k not in impossible})
    before = design_of(view)
    design = msgspec.structs.replace(
        before, questions=[new if q.key == new.key else q for q in before.questions]
    )
    if design.gold:
        design = _keeping_gold(view, before, design)
        _mark_gold(view, design)
    fields = {name: study_fields(design)[name] for name in ("task_json", "drawing")}
    if view.scope:
        round_ = view.rounds.get(number=view.round)
        round_.settings |= fields
        round_.save(update_fields=["settings"])
    else:
        Study.objects.filter(id=view.id).update(**fields)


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
    pages = study.round_pages.filter(purpose=Page.Purpose.CHECK).values_list("item_ids", flat=True)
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
