"""What a new round would do to the work so far, to be said before it begins."""

from collections.abc import Collection

import msgspec

from annotation import sql
from annotation.models import Dataset, Study, Vote
from annotation.plurals import counted
from annotation.studies.design import Check, Design, design_of
from annotation.studies.pooling import in_words
from annotation.studies.scopes import final_scopes
from annotation.work.checks import make_checks
from errors import UserError


class UnfitChecks(UserError):
    """A round's checks do not fit its questions."""


def answers_left_behind(study: Study, design: Design) -> list[str]:
    """A sentence for each question that would no longer take its earlier answers. `design` is fitted."""
    notes = []
    for view, questions in final_scopes(study):
        for earlier in questions:
            question = design.by_key.get(earlier.key)
            if not question or question.takes_answers_of(earlier):
                continue
            votes = view.votes.filter(status=Vote.Status.COUNTED, answers__has_key=earlier.key).count()
            rulings = view.rulings.filter(question=earlier.key).count()
            if votes:
                lost = counted(votes, "vote") + (f" and {counted(rulings, 'ruling')}" if rulings else "")
                notes.append(
                    f"The answers to “{earlier.key}” change, so its final labels no longer take {lost} of "
                    f"{in_words(view.round_numbers)}. Those stay in the report and the exports."
                )
    if notes and (kept := sum(check in design.checks for check in design_of(study).checks)):
        notes.append(f"Make sure that the answers of {counted(kept, 'earlier check')} are still right.")
    return notes


def rulings_giving_way(study: Study, item_ids: Collection[int]) -> list[str]:
    """A sentence on the rulings that new votes on these items would replace, if there are any."""
    among, count = set(item_ids), 0
    for view, questions in final_scopes(study):
        rulings = view.rulings.filter(question__in=[question.key for question in questions])
        count += sum(item in among for (item,) in sql.plain_values(rulings, "item_id"))
    return (
        [f"The new votes will take the place of {counted(count, 'ruling')} on these items."] if count else []
    )


def require_fitting_checks(dataset: Dataset, design: Design) -> None:
    try:
        make_checks(dataset, design)
    except UserError as error:
        raise UnfitChecks(
            f"{error} A round needs checks that fit its questions: change or drop them."
        ) from None


def without_unfit_checks(dataset: Dataset, design: Design) -> Design:
    """The design, which is fitted, without those of its written checks that its questions cannot take."""

    def fits(check: Check) -> bool:
        try:
            make_checks(dataset, msgspec.structs.replace(design, checks=[check], gold=0, attention=0))
        except UserError:
            return False
        return True

    return msgspec.structs.replace(design, checks=list(filter(fits, design.checks)))
