"""Rankings of a stored study, and what the flags change in a study's table `systems`."""

from msgspec.structs import replace

from annotation.models import Study
from annotation.questions.systems import ITEM, Systems
from annotation.questions.task import Task
from annotation.studies.scopes import systems_of
from errors import UserError
from reports.systems.rankings import study_rankings
from tabular.reading import flag_of
from tabular.systems.verdicts import side_of
from tabular.table import column_name
from tabular.winners import SIDES
from turnout.ranking.flags import Wanted, listed_in
from turnout.ranking.ranked import Ranked

# The parts of a reading that mean something for a study. Its questions are its scores and winners.
OF_A_STUDY = {"prompt", "system", "a", "b", "score", "winner", "rank", "by", "metric", "round"}


def rank_study(study: Study, wanted: Wanted) -> Ranked:
    refuse_file_flags(wanted, OF_A_STUDY, f"{study} is a study")
    systems = systems_for(study.name, study.task, systems_of(study), wanted)
    analyses = {
        key: analysis
        for question in questions_named(wanted) or [""]
        for key, analysis in study_rankings(study, question, (), wanted.reading.round, systems).items()
    }
    return Ranked(study.title or study.name, analyses)


def questions_named(wanted: Wanted) -> list[str]:
    reading = wanted.reading
    return listed_in(wanted.question or ",".join([reading.score, reading.winner, reading.rank]))


def refuse_file_flags(wanted: Wanted, allowed: set[str], cause: str) -> None:
    given = [
        *wanted.reading.parts(),
        *(["outputs"] if wanted.outputs else []),
        *(["judge"] if wanted.judges else []),
    ]
    if others := [part for part in given if part not in allowed]:
        raise UserError(f"{flag_of(others[0])} is for files of votes from elsewhere, and {cause}.")


def systems_for(name: str, task: Task, stored: Systems | None, wanted: Wanted) -> Systems:
    """A study's settings, with what the flags say in their place."""
    reading = wanted.reading
    names = _names(task, *map(column_name, (reading.system, reading.a, reading.b)))
    if not (stored or names):
        raise UserError(
            f"{name} does not say which systems wrote its texts: give --system with the field that names one, "
            "or --a and --b where two are compared, or add a table [systems] to its study file."
        )
    if wanted.lower_is_better and task.questions[1:] and not questions_named(wanted):
        raise UserError(
            f"{name} has several questions: give --lower-is-better-in, from {', '.join(task.by_key)}."
        )
    systems = stored or Systems()
    lower = [*wanted.lower_in, *((questions_named(wanted) or task.by_key) if wanted.lower_is_better else ())]

    def with_more(own: list[str], given: str) -> list[str]:
        return list(dict.fromkeys([*own, *map(column_name, listed_in(given))]))

    return replace(
        systems,
        names=names or systems.names,
        prompt=column_name(reading.prompt) or systems.prompt,
        lower_is_better=[*systems.lower_is_better, *lower],
        weights=systems.weights | wanted.weights,
        metrics=with_more(systems.metrics, reading.metric),
        by=with_more(systems.by, reading.by),
    )


def _names(task: Task, system: str, a: str, b: str) -> dict[str, str]:
    """By each output, or each option that stands for one, the field that names its system."""
    if bool(a) != bool(b) or (a and system):
        raise UserError("Give either --system, or both --a and --b.")
    if not a:
        return {ITEM: system} if system else {}
    names: dict[str, str] = {}
    for question in task.questions:
        if (panes := question.panes()) and len(panes.columns) == 2:
            names |= zip(panes.columns, (a, b), strict=True)
        elif not panes:
            sides = {side_of(label, (a, b)): column_name(label) for label in question.labels()}
            if set(SIDES) <= set(sides):
                names |= {sides[SIDES[0]]: a, sides[SIDES[1]]: b}
    if not names:
        raise UserError(
            "--a and --b are for a question that compares two texts, or chooses between two sides."
        )
    return names
