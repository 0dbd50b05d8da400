"""A study as it stands for some of its rounds.

Each function gives a copy with that round's questions and settings, whose `votes`, `rulings` and `work_pages`
are those rounds' alone. Whatever takes a study then works on it unchanged. Such a copy must never be saved.
"""

import copy
from collections import defaultdict
from collections.abc import Collection, Iterable

from annotation.models import Round, Study
from annotation.questions.base import Question
from annotation.questions.systems import Systems
from annotation.questions.task import Task, read_task
from errors import UserError

# The fields of Study that may differ from round to round.
ROUND_SETTINGS = (
    *("task_json", "instructions", "instructions_version", "mask_handles"),
    *("votes_per_item", "overlap", "stop_early", "items_per_page", "drawing", "seed"),
    *("item_count", "page_count", "check_page_count", "check_every", "quiz_pass", "max_pages"),
)


def of_round(study: Study, number: int) -> Study:
    """The study as one round has it. An earlier round is closed. The latest costs no query."""
    return study if study.round_numbers == (number,) else within(study, [number])


def within(study: Study, numbers: Iterable[int]) -> Study:
    """The study with the votes of these rounds, and the questions of the last of them."""
    study, scope = stored(study), tuple(sorted(set(numbers)))
    if scope == (study.round,):
        return study
    rounds = rounds_numbered(study, scope)
    view = copy.copy(study)
    vars(view).update(rounds[-1].settings, scope=scope, round=scope[-1], _stored=study)
    if view.round < study.round:
        view.state = Study.State.CLOSED
    if rounds[1:]:
        view.item_count = sum(
            each.settings.get("item_count", study.item_count) - _repeats(each, scope) for each in rounds
        )
        view.page_count = sum(each.settings.get("page_count", study.page_count) for each in rounds)
        view.stop_early = any(each.settings.get("stop_early", study.stop_early) for each in rounds)
    return view


def rounds_numbered(study: Study, numbers: Collection[int]) -> list[Round]:
    """These rounds, in order. It refuses a number that the study does not have."""
    if unknown := [number for number in numbers if not 1 <= number <= study.round]:
        raise UserError(f"{study} has no round {min(unknown)}: its latest is {study.round}.")
    return list(study.rounds.filter(number__in=numbers))


def _repeats(round_: Round, scope: tuple[int, ...]) -> int:
    """How many of a round's items an earlier one of these rounds has too."""
    return sum(n for earlier, n in round_.repeats.items() if set(map(int, earlier.split())) & set(scope))


def stored(study: Study) -> Study:
    """The study as its row has it, of which this may be a copy."""
    return vars(study).get("_stored", study)


def systems_of(study: Study) -> Systems | None:
    """How its systems are ranked, which is the same for all of its rounds. It costs no query."""
    return stored(study).task.systems


def pools(study: Study) -> list[tuple[int, ...]]:
    """The numbers of the rounds that are reported together, in the order of each pool's last round."""
    numbers = defaultdict(list)
    for number, pool in study.rounds.values_list("number", "pool"):
        numbers[pool].append(number)
    return sorted(map(tuple, numbers.values()), key=max)


def task_of(study: Study, round_: Round) -> Task:
    return read_task(round_.settings.get("task_json") or stored(study).task_json)


def final_scopes(study: Study) -> list[tuple[Study, list[Question]]]:
    """The questions of the final labels, each with the study as it stands for the rounds that answer it.

    Those are the rounds that are not left out, and whose answers the question's latest form still takes.
    Most studies have one entry. A study whose every round is left out has none.
    """
    tasks = {each.number: task_of(study, each) for each in study.rounds.filter(in_final_labels=True)}
    latest: dict[str, Question] = {}
    for task in reversed(tasks.values()):
        latest |= {key: question for key, question in task.by_key.items() if key not in latest}
    by_rounds = defaultdict(list)
    for key, question in latest.items():
        asked = {number: task.by_key[key] for number, task in tasks.items() if key in task.by_key}
        by_rounds[tuple(n for n, earlier in asked.items() if question.takes_answers_of(earlier))].append(
            question
        )
    return [(within(study, numbers), questions) for numbers, questions in by_rounds.items()]


def final_scope(study: Study, key: str | None) -> tuple[Study, Question]:
    """One entry of `final_scopes`, for the question that a user names. They need not name the main one."""
    found = {
        question.key: (view, question) for view, questions in final_scopes(study) for question in questions
    }
    if not found:
        raise UserError(f"Every round of {study} is left out of the final labels.")
    return found.get(key or "") or found[next(iter(found.values()))[0].task.question(key).key]
