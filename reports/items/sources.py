"""The questions of a table of items, each with the rounds whose votes answer it."""

from typing import NamedTuple

from annotation.models import Study
from annotation.questions.base import Question
from annotation.studies.scopes import final_scopes, of_round, task_of, within

# Sources as plain values, for a job: each one's rounds, and its question's key.
Plan = list[tuple[list[int], str]]


class Source(NamedTuple):
    # As it stands for those rounds.
    study: Study
    question: Question

    @property
    def name(self) -> str:
        return " ".join([self.question.key, *map(str, self.study.round_numbers)])

    def condition(self, key: str) -> "Source":
        """A question that this one follows from, in those of its rounds that asked that alike."""
        study, question = self.study, self.study.task.by_key[key]
        if len(study.round_numbers) == 1:
            return Source(study, question)
        rounds = study.rounds.filter(number__in=study.round_numbers)
        forms = {each.number: task_of(study, each).by_key.get(key) for each in rounds}
        alike = tuple(n for n, form in forms.items() if form and question.takes_answers_of(form))
        return Source(study if alike == study.round_numbers else within(study, alike), question)


def sources_of(study: Study, number: int | None = None) -> list[Source]:
    """One round's questions, or else those of the final labels. If no round is in them, the latest round's."""
    scopes = [] if number else final_scopes(study)
    if not scopes:
        view = of_round(study, number or study.round)
        scopes = [(view, view.task.questions)]
    places = {key: place for place, key in enumerate(scopes[0][0].task.by_key)}
    sources = [Source(view, view.task.by_key[each.key]) for view, questions in scopes for each in questions]
    return sorted(sources, key=lambda source: places.get(source.question.key, len(places)))


def with_conditions(sources: list[Source]) -> list[Source]:
    """These, and all that they follow from. Each stands once."""
    found, waiting = {}, list(sources)
    while waiting:
        if (source := waiting.pop(0)).name not in found:
            found[source.name] = source
            waiting += map(source.condition, source.question.when)
    return list(found.values())


def plan_of(sources: list[Source]) -> Plan:
    return [(list(source.study.round_numbers), source.question.key) for source in sources]


def planned(study: Study, plan: Plan) -> list[Source]:
    views = {numbers: within(study, numbers) for numbers in {tuple(numbers) for numbers, _ in plan}}
    return [Source(view := views[tuple(numbers)], view.task.question(key)) for numbers, key in plan]
