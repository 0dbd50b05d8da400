"""One item as an adjudicator gets it: the workers' own widget, and who said what."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from annotation.adjudication.discussion import comments_on
from annotation.adjudication.lessons import in_words
from annotation.adjudication.one_question import MISFITS, answer_in_words, asking_only, blind_showing
from annotation.adjudication.rulings import Case, ChangedMeanwhile, digest
from annotation.media.addresses import for_researchers
from annotation.media.kinds import AUDIO
from annotation.models import Vote, Worker
from annotation.models.rulings import Lesson
from annotation.questions.base import BadAnswer
from annotation.work import display
from annotation.work.answering import BadAnswers, Form, as_form, item_field, sent_in
from annotation.work.framing import frame_context
from console.adjudication.lanes import agreed_spans, in_lanes

FIELD = item_field(0)
# The keys that take the first answers.
LETTERS = "ABCDEFGH"
KEYS = {"skip": "j", "back": "k", "reason": "r"}
# The player has those three.
KEYS_BESIDE_AUDIO = {"skip": "m", "back": "q", "reason": "w"}
NO_ANSWER = "No final answer"


@dataclass
class Said:
    """One answer, and all who gave it."""

    words: str
    # None where the question was left blank, or not asked.
    answer: Any = None
    letter: str = ""
    workers: list[str] = field(default_factory=list)
    experts: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        """What a form calls it. If its worker changes it meanwhile, that names no answer."""
        return digest(self.answer)


class ItemPage:
    def __init__(self, case: Case) -> None:
        self.case, self.alone = case, asking_only(case.study, case.question, case.item)
        [self.question] = self.alone.task.questions
        self.shown = blind_showing(self.alone, self.question, case.item, for_researchers(case.study.dataset))

    def in_words(self, answer: Any) -> str:
        return NO_ANSWER if answer is None else answer_in_words(self.alone, answer, self.shown)

    @property
    def ruling_in_words(self) -> str:
        return self.in_words(self.case.ruling.answer) if self.case.ruling else ""

    def read(self, form: Form) -> Any:
        """The answer that a form takes from a worker, or else the one in its widget."""
        if taken := form.get("take"):
            if (answer := self.given_as(taken)) is None:
                raise ChangedMeanwhile("Nothing changed: that answer has changed since you opened that page.")
            return answer
        try:
            if (answer := self.question.read(self.shown, sent_in(form, FIELD))) is None:
                raise BadAnswer("needs_answer")
        except BadAnswer as bad:
            problem = self.shown.words.say(bad.words, **bad.values)
            raise BadAnswers(problem, {FIELD: problem}) from None
        return answer

    def given_as(self, name: str) -> Any:
        return next((answer for answer in self.case.answers if digest(answer) == name), None)

    def context(
        self, names: Mapping[str, str], entered: display.Entered | None, mend: str = ""
    ) -> dict[str, Any]:
        """`names` has real names by pseudonym. `mend` names the answer to start from."""
        case, study = self.case, self.case.study

        def name(worker: Worker) -> str:
            return names.get(worker.pseudonym, worker.pseudonym)

        said = self._said({vote.worker_id: name(vote.worker) for vote in case.votes})
        entered = entered or display.Entered(self._first_form(mend))
        page = display.page_context(self.alone, [case.item], {FIELD: self.shown}, entered)
        page["cards"][0]["remark"] = ""
        remarks = case.item.remarks.select_related("worker").order_by("id")
        lessons = {
            each.kind: each for each in study.lessons.filter(item=case.item, question=case.question.key)
        }
        return page | {
            "assets": frame_context(self.alone.task)["assets"],
            "placing": "",
            "press": KEYS_BESIDE_AUDIO if AUDIO in self.alone.task.media.values() else KEYS,
            "is_asked": self.question.is_about(self.shown),
            "said": said,
            "ticks": self._ticks(said),
            "chunks": in_lanes(self.question, self.shown, {s.letter: s.answer for s in said if s.letter}),
            "remarks": [(name(each.worker), each) for each in remarks if each.worker.study_id == study.id],
            "comments": [(name(c.worker) if c.worker else c.by, c) for c in comments_on(study, case.item)],
            "lessons": [(lesson, in_words(lesson)) for lesson in lessons.values()],
            "untaught": [kind for kind in Lesson.Kind.values if kind not in lessons],
        }

    def _said(self, names: Mapping[int, str]) -> list[Said]:
        """The commonest first, and last those who gave none."""
        found: dict[str, Said] = {}
        for vote in self.case.votes:
            answer = vote.answers.get(self.question.key)
            blank = "Left blank" if self.question.key in vote.answers else "Not asked"
            key = blank if answer is None else digest(answer)
            if key not in found:
                found[key] = Said(blank if answer is None else self.in_words(answer), answer)
            givers = found[key].experts if vote.status == Vote.Status.EXPERT else found[key].workers
            givers.append(names[vote.worker_id])
        said = sorted(found.values(), key=lambda each: (each.answer is None, -len(each.workers)))
        for each, letter in zip(said, LETTERS, strict=False):
            each.letter = "" if each.answer is None else letter
        return said

    def _ticks(self, said: list[Said]) -> list[tuple[str, int, int]]:
        """Where several options can be ticked: each one's name, and how many of how many workers ticked it."""
        if self.question.FIGURES != "sets":
            return []
        answers = [each.answer for each in said if each.answer is not None for _ in each.workers]
        counts = Counter(value for answer in answers for value in answer)
        return [(self.in_words([value]), count, len(answers)) for value, count in counts.most_common()]

    def _first_form(self, mend: str) -> dict[str, str]:
        """What the widget starts with: the answer to mend, the ruling, or the spans that everyone marked."""
        answer = self.given_as(mend) if mend else None
        if answer is None and self.case.ruling:
            answer = self.case.ruling.answer
        elif answer is None:
            answer = agreed_spans(self.question, self.case.answers)
        with suppress(*MISFITS):
            if answer is not None:
                return as_form([self.question], self.shown, FIELD, {self.question.key: answer})
        return {}
