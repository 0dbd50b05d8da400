"""All that has been said about one item, in every round of a study."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec

from annotation import sql
from annotation.models import Edit, Item, Page, Ruling, Study, Vote, Worker
from annotation.questions.base import Question
from annotation.studies.scopes import of_round
from annotation.work.items import showing
from reports.items.answers import encoded
from reports.items.marks import skips_in
from reports.items.rows import Cell, cells_of
from reports.items.table import Table
from reports.items.wording import Piece, in_words, marked_text
from reports.systems.naming import option_names

OF_CHECKS = (Page.Purpose.CHECK, Page.Purpose.PRACTICE, Page.Purpose.QUIZ)


class Voter(NamedTuple):
    name: str
    vote: Vote
    # What they had answered before each change: the question's key, and that answer in words.
    changes: list[tuple[str, str]]


class Group(NamedTuple):
    """Those who gave one answer in one round."""

    words: str
    pieces: Sequence[Piece]
    voters: list[Voter]
    is_answer: bool

    @property
    def counted(self) -> int:
        return sum(voter.vote.status == Vote.Status.COUNTED for voter in self.voters)


class InRound(NamedTuple):
    number: int
    # Only where it differs from the question's latest.
    prompt: str
    groups: list[Group]
    # With its answer in words.
    ruling: tuple[Ruling, str] | None


class Asked(NamedTuple):
    """One question's history, the latest round first."""

    key: str
    prompt: str
    rounds: list[InRound]
    # None where the table has no such question, or no such item.
    cell: Cell | None


class History:
    def __init__(self, table: Table, item: Item) -> None:
        self.table, self.item, study = table, item, table.study
        # The study is picked out here, since SQLite would rather read all of its votes than those of one item.
        votes = [
            vote
            for vote in item.votes.select_related("worker").order_by("-round", "id")
            if vote.study_id == study.id and vote.status not in OF_CHECKS
        ]
        self.rulings = {(each.round, each.question): each for each in study.all_rulings.filter(item=item)}
        numbers = {vote.round for vote in votes} | {number for number, _ in self.rulings}
        self.views = {number: of_round(study, number) for number in sorted(numbers, reverse=True)}
        edits = defaultdict(list)
        for edit in item.edits.order_by("id"):
            edits[edit.worker_id, edit.round].append(edit)
        self.voters = [
            Voter(table.name_of(vote.worker), vote, self._changes(vote, edits[vote.worker_id, vote.round]))
            for vote in votes
        ]

    def questions(self) -> list[Asked]:
        table, item = self.table.narrowed([self.item.id]), self.item
        row = table.rows_of([item.id])[0] if table.is_ready else None
        forms = {
            key: (source.study, source.question) for key, source in table.sources.items() if row is not None
        }
        for view in self.views.values():
            forms |= {key: (view, each) for key, each in view.task.by_key.items() if key not in forms}
        asked = []
        for key, (study, question) in forms.items():
            prompt = self._prompt(study, question)
            rounds = [
                self._in_round(view, key, prompt) for view in self.views.values() if key in view.task.by_key
            ]
            source = table.sources.get(key)
            cell = cells_of(table, source, {row: item})[row] if source and row is not None else None
            asked.append(Asked(key, prompt, [each for each in rounds if each.groups or each.ruling], cell))
        return asked

    def remarks(self) -> list[dict[str, Any]]:
        """The flags and comments that came with votes."""
        remarks = self.item.remarks.select_related("worker").order_by("id")
        return [
            {"name": self.table.name_of(remark.worker), "flag": remark.flag, "text": remark.text}
            for remark in remarks
            if remark.worker.study_id == self.table.study.id and (remark.flag or remark.text)
        ]

    def skips(self) -> list[tuple[str, int]]:
        """Who skipped a page with this item, and in which round."""
        skips = sql.plain_values(skips_in(self.table.study), "worker_id", "page__round", "page__item_ids")
        found = [
            (worker, number) for worker, number, ids in skips if self.item.id in msgspec.json.decode(ids)
        ]
        workers = Worker.objects.in_bulk([worker for worker, _ in found])
        return [(self.table.name_of(workers[worker]), number) for worker, number in found]

    def _prompt(self, view: Study, question: Question) -> str:
        if self.table.withheld.intersection(question.columns()):
            return question.prompt
        return question.worded(question.prompt, showing(view, self.item))

    def _in_round(self, view: Study, key: str, latest_prompt: str) -> InRound:
        question, shown = view.task.by_key[key], showing(view, self.item)
        groups: dict[str, Group] = {}
        for voter in self.voters:
            if voter.vote.round == view.round:
                answer = voter.vote.answers.get(key)
                name = encoded(answer) if key in voter.vote.answers else ""
                if name not in groups:
                    words = self._words(view, voter.vote.answers, key)
                    groups[name] = Group(words, marked_text(question, answer, shown), [], answer is not None)
                groups[name].voters.append(voter)
        prompt, ruling = self._prompt(view, question), self.rulings.get((view.round, key))
        ruled = ruling and (
            "No final answer" if ruling.answer is None else self._in_words(view, question, ruling.answer)
        )
        return InRound(
            view.round,
            "" if prompt == latest_prompt else prompt,
            sorted(groups.values(), key=lambda group: (not group.is_answer, -group.counted)),
            (ruling, ruled or "") if ruling else None,
        )

    def _changes(self, vote: Vote, edits: list[Edit]) -> list[tuple[str, str]]:
        view, states = self.views[vote.round], [*(edit.answers for edit in edits), vote.answers]
        return [
            (key, self._words(view, before, key))
            for before, after in pairwise(states)
            for key in view.task.by_key
            if before.get(key) != after.get(key)
        ]

    def _words(self, view: Study, answers: dict[str, Any], key: str) -> str:
        if answers.get(key) is None:
            return "Left blank" if key in answers else "Not asked"
        return self._in_words(view, view.task.by_key[key], answers[key])

    def _in_words(self, view: Study, question: Question, answer: Any) -> str:
        return in_words(
            view, question, answer, showing(view, self.item), option_names(view, question, self.item)
        )
