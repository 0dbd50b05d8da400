"""The items on which a question's votes differ."""

from typing import NamedTuple

from annotation.models import Study
from annotation.questions.base import Question
from annotation.studies.scopes import stored
from annotation.studies.sources import Source, sources_of


class Disputes(NamedTuple):
    # The ties first, and then the most divided. Rulings have no bearing on it.
    item_ids: list[int]
    # How many of the first are ties, which have no final answer without a ruling.
    ties: int
    # False while a job is working in the latest changes.
    is_fresh: bool = True


def disputes_of(study: Study, question: Question, exact: bool = False) -> Disputes:
    """`study` stands for the rounds in question, as `annotation.studies.scopes` gives it.

    A large study's list is the one last stored, or is empty before there is one, unless it must be `exact`.
    """
    from reports.items.index import index_of
    from reports.items.parts import part_of

    source = Source(study, study.task.by_key[question.key])
    # The index of a table of items serves, where one has this question.
    sources = sources_of(stored(study))
    if source.name not in [each.name for each in sources]:
        sources = [source] if study.round_numbers[1:] else sources_of(stored(study), study.round)
    found = index_of(sources, exact)
    if not found.stored:
        return Disputes([], 0, False)
    disputes = part_of(found.stored, f"disputes {source.name}")
    return Disputes(disputes["id"].to_list(), int(disputes["is_tie"].sum()), found.is_fresh)
