"""Makes and undoes an adjudicator's rulings. No vote changes."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import F
from django.utils import timezone

from annotation.adjudication.one_question import blind_showing, form_of
from annotation.models import Item, Ruling, Study, Vote
from annotation.questions.base import Question
from annotation.studies import audit
from annotation.studies.locking import locked
from annotation.studies.scopes import final_scope
from errors import UserError

MAX_REASON = 2000
UNDOS_KEPT = 20


class ChangedMeanwhile(UserError):
    """The ruling is no longer the one that the adjudicator saw."""


@dataclass(frozen=True)
class Case:
    """One question about one item, with the votes that a ruling on it settles."""

    # As it stands for the rounds of the question's final labels.
    study: Study
    question: Question
    item: Item
    round: int
    # The counted votes of that round, and each expert's latest.
    votes: list[Vote]
    ruling: Ruling | None

    def __str__(self) -> str:
        return self.item.key if self.study.task.only else f"{self.item.key} ({self.question.key})"

    @property
    def answers(self) -> list[Any]:
        return [answer for vote in self.votes if (answer := vote.answers.get(self.question.key)) is not None]

    @property
    def stamp(self) -> str:
        """What a form carries as `seen`. It changes with the ruling, the round and the question."""
        ruling = self.ruling and (self.ruling.answer, self.ruling.reason, self.ruling.by, self.ruling.at)
        return digest([self.round, msgspec.to_builtins(self.question), ruling])

    def ruling_on(self, key: str) -> Ruling | None:
        """The ruling on another question about this item."""
        return _ruling(self.study, self.item, key, self.round)

    def blocked_by(self, question: Question | None = None) -> Question | None:
        """The earlier question whose ruling does not lead to this one, if there is any."""
        for key, values in (question or self.question).when.items():
            condition, ruling = self.study.task.by_key[key], self.ruling_on(key)
            if ruling and not condition.meets(ruling.answer, values):
                return condition
            if earlier := self.blocked_by(condition):
                return earlier
        return None


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def case_of(study: Study, question: Question, item: Item) -> Case:
    """Read one item's votes and ruling. The study and the question are those of `scopes.final_scope`."""
    # By the item alone, or SQLite may choose the index of the study's votes and read them all.
    rows = item.votes.filter(status__in=[Vote.Status.COUNTED, Vote.Status.EXPERT]).select_related("worker")
    votes = [vote for vote in rows if vote.study_id == study.id and vote.round in study.round_numbers]
    votes.sort(key=lambda vote: (vote.round, vote.worker_id))
    counted = [vote for vote in votes if vote.status == Vote.Status.COUNTED]
    experts = {vote.worker_id: vote for vote in votes if vote.status == Vote.Status.EXPERT}
    ruling = _ruling(study, item, question.key, counted[-1].round if counted else 0)
    if not (votes or ruling):
        raise UserError(f"The item {item.key} has no votes in the rounds of the final labels.")
    number = (counted or votes)[-1].round if votes else ruling.round  # type: ignore[union-attr]
    standing = [*(vote for vote in counted if vote.round == number), *experts.values()]
    return Case(study, question, item, number, standing, ruling)


def adjudicate(
    study: Study,
    item_key: str,
    answer: Any,
    by: str,
    seen: str | None = None,
    question_key: str = "",
    reason: str = "",
) -> bool:
    """Set an item's final answer, as a vote would store it. None rules that it has none. False if it was so.

    `seen` is the `stamp` of the case that the adjudicator looked at.
    """
    reason = reason.replace("\0", "").strip()
    if len(reason) > MAX_REASON:
        raise UserError(f"A reason may have {MAX_REASON:,} characters, and this one has {len(reason):,}.")
    with open_case(study, item_key, question_key) as case:
        before, question = case.ruling, case.question
        if before and (before.answer, before.reason) == (answer, reason):
            return False
        require_unchanged(case, seen)
        if condition := case.blocked_by():
            raise UserError(
                f"The ruling on {condition.key} does not lead to {question.key}: change that first."
            )
        is_known = answer in [None, *case.answers] or (before and answer == before.answer)
        if not (is_known or form_of(question, answer, blind_showing(case.study, question, case.item))):
            raise UserError(f"That is no answer to the question {question.key}.")
        now = {"answer": answer, "reason": reason, "by": by, "at": timezone.now()}
        if before:
            kept = {name: getattr(before, name) for name in now} | {"at": before.at and before.at.isoformat()}
            Ruling.objects.filter(id=before.id).update(**now, replaced=[*before.replaced, kept][-UNDOS_KEPT:])
        else:
            study.all_rulings.create(item=case.item, question=question.key, round=case.round, **now)
        if before and before.answer == answer:
            record(case, f"Changed the reason for the ruling on {case}")
        else:
            record(case, f"Ruled on {case}: {_for_the_log(question, answer)}")
    return True


def undo(study: Study, item_key: str, seen: str | None = None, question_key: str = "") -> None:
    """Restore the ruling that this one replaced, or else leave the item to its votes."""
    with open_case(study, item_key, question_key) as case:
        require_unchanged(case, seen)
        if not (ruling := case.ruling):
            raise UserError(f"There is no ruling on {case} to undo.")
        if ruling.replaced:
            Ruling.objects.filter(id=ruling.id).update(**ruling.replaced[-1], replaced=ruling.replaced[:-1])
        else:
            ruling.delete()
            study.lessons.filter(item=case.item, question=case.question.key, round=None).delete()
        record(case, f"Undid the ruling on {case}")


@contextmanager
def open_case(study: Study, item_key: str, question_key: str) -> Iterator[Case]:
    """The case as it stands under the study's lock."""
    with locked(study.id) as study:
        if not (item := study.dataset.items.filter(key=item_key).first()):
            raise UserError(f"{study} has no item {item_key!r}.")
        yield case_of(*final_scope(study, question_key), item)


def require_unchanged(case: Case, seen: str | None) -> None:
    if seen not in (None, case.stamp):
        what = f"{case.ruling.by} has ruled on {case}" if case.ruling else f"the item {case} has changed"
        raise ChangedMeanwhile(f"Nothing changed: {what} since you opened that page.")


def record(case: Case, what: str) -> None:
    """Log a change that leaves the votes as they were. Call it once for each `open_case` that wrote."""
    Study.objects.filter(id=case.study.id).update(ruling_changes=F("ruling_changes") + 1)
    audit.record(case.study, what)


def _ruling(study: Study, item: Item, key: str, since: int) -> Ruling | None:
    """The item's latest ruling in the study's rounds. One from before the round `since` has given way."""
    rulings = study.all_rulings.filter(item=item, question=key, round__in=study.round_numbers)
    return rulings.filter(round__gte=since).order_by("round").last()


def _for_the_log(question: Question, answer: Any) -> str:
    if answer is None:
        return "no final answer"
    if question.is_written():
        return "a text"  # It may be a worker's own words, and the log outlasts their erasure.
    text = answer if question.is_categorical() else json.dumps(answer, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}…"
