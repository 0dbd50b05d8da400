"""The questions of the final labels or of one round, each with the rounds whose votes answer it."""

from typing import NamedTuple

from annotation.models import Study
from annotation.questions.base import Question
from annotation.studies.scopes import final_scopes, of_round, task_of, within


class Source(NamedTuple):
    # As it stands for those rounds.
    study: Study
    question: Question

    @property
    def name(self) -> str:
        return " ".join([self.question.key, *map(str, self.study.round_numbers)])

    def condition(self, key: str, sources: list["Source"]) -> "Source":
        """A question that this one follows from. A later round may have asked that again without this one.

        So it is the one among `sources`, if this is too. Where that no longer takes the answers given in this
        one's rounds, it is read from those of them that asked it alike.
        """
        study, question = self.study, self.study.task.by_key[key]
        latest = next((source for source in sources if source.question.key == key), None)
        if (
            latest
            and self.name in [each.name for each in sources]
            and latest.question.takes_answers_of(question)
        ):
            return latest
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
            waiting += (source.condition(key, sources) for key in source.question.when)
    return list(found.values())
