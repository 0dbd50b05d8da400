"""A study's rankings of systems, from the votes and the raters that its report has."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
import pandas as pd

from agreement.systems.analysis import Analysis
from annotation.imports.unmarked import require_every_error
from annotation.models import Study, Vote
from annotation.plurals import counted
from annotation.questions.base import Question
from annotation.questions.ranked import NOTHING_TO_RANK
from annotation.questions.systems import MAX_BREAKDOWNS, Systems
from annotation.studies.pooling import in_words
from annotation.studies.scopes import stored, systems_of, within
from annotation.studies.system_fitting import naming_columns, require_columns, require_directions
from errors import UserError
from reports.figures.evidence import Evidence, StudyEvidence
from reports.figures.raters import lists_of, other_raters
from reports.figures.rounds import by_round, chosen_report, main_scope, reported_scopes, selected_rounds
from reports.figures.span_raters import spans_that_fit
from reports.render.rounds import SELECTIONS
from reports.systems.analyses import Answered, analyses_of
from reports.systems.outputs import Outputs
from tabular.table import column_name


def study_rankings(
    study: Study,
    question: str = "",
    by: Sequence[str] = (),
    rounds: str | int | None = None,
    systems: Systems | None = None,
) -> dict[str, Analysis]:
    """By question key, each ranking, or that of one question. It raises UserError where there is none.

    `by` adds to the breakdowns, `rounds` names a round or a pool as for a report, and `systems` stands in for
    the study's own settings.
    """
    study = stored(study)
    view = within(study, _scope(study, rounds))
    if systems:
        require_directions(systems, {*view.task.by_key, *getattr(systems_of(study), "lower_is_better", ())})
    if not (systems := systems or systems_of(study)):
        raise UserError(
            f"{study} does not say which systems wrote its texts: name their columns under [systems] in its "
            "study file, or from its report."
        )
    systems = msgspec.structs.replace(systems, by=list(dict.fromkeys([*systems.by, *map(column_name, by)])))
    if len(set(by)) > MAX_BREAKDOWNS:
        raise UserError(f"A ranking is broken down by up to {MAX_BREAKDOWNS} fields.")
    require_columns(systems, [view.task, study.task], study.dataset.columns)
    whole, only = StudyEvidence(view), question and view.task.question(question).key
    analyses, unranked = rankings_in(whole, systems, lambda each: Evidence(whole, each, "item"), only)
    if not analyses:
        raise UserError(
            f"{study} has no ranking. {next(iter(unranked.values()))}"
            if unranked
            else f"Of those asked for, {NOTHING_TO_RANK}."
        )
    return analyses


def rankings_in(
    whole: StudyEvidence, systems: Systems, evidence_of: Callable[[Question], Evidence], only: str = ""
) -> tuple[dict[str, Analysis], dict[str, str]]:
    """By question key: each ranking in the votes of a round or pool, and why a question has none."""
    study, ids = whole.study, whole.items.index.tolist()
    fields = [item.fields for item in whole.with_fields(ids).values()]
    outputs = Outputs(study.task, systems, ids, whole.items["thread"].tolist(), fields)
    simulated = list(study.workers.filter(simulated=True).values_list("id", flat=True))
    notes = list(_cautions(study, systems))

    def answered(question: Question) -> Answered:
        if question.marked_column():
            require_every_error(study)
        evidence = evidence_of(question)
        frame = evidence.frame
        votes = frame[["item", "worker", "trace"]].assign(
            label=frame["stored_label"],
            usable=whole.usable[frame.index.to_numpy(int)],
            simulated=frame["worker"].isin(simulated),
        )
        judges = {rater.name: _fitting(evidence, rater.labels) for rater in other_raters(evidence)}
        return Answered(
            votes, {n: each for n, each in judges.items() if len(each)}, [*notes, *_notes(evidence)]
        )

    return analyses_of(outputs, answered, only)


def _scope(study: Study, rounds: str | int | None) -> Sequence[int]:
    """The rounds that the report has under this name, or as its main ones."""
    scopes = reported_scopes(study)
    if rounds is not None and rounds != "":
        named = [{"study": study.name, "shown_rounds": numbers} for numbers in scopes]
        return chosen_report(named, rounds)["shown_rounds"]
    voted = {
        numbers: {"votes": int(within(study, numbers).votes.filter(status=Vote.Status.COUNTED).exists())}
        for numbers in scopes
    }
    return main_scope(by_round(study, voted))


def _fitting(evidence: Evidence, labels: pd.Series) -> pd.Series:
    """A rater's answers that are about the study's items, and that the question could have."""
    question, labels = evidence.question, labels[labels.index.isin(evidence.whole.items.index)]
    if question.marked_column():
        return spans_that_fit(evidence, labels)

    def is_single(label: Any) -> bool:
        return isinstance(label, str | int | float)

    is_list = question.labels() and not question.is_categorical()
    return labels[labels.map(lists_of(question) if is_list else is_single).astype(bool)]


def _cautions(study: Study, systems: Systems) -> Iterator[str]:
    """Which rounds these votes are of, and what makes them less than a blind sample."""
    if stored(study).round > 1:
        yield f"The votes are those of {in_words(study.round_numbers)}."
    if seen := [
        name for name in naming_columns(systems, study.dataset.columns) if name in study.task.columns
    ]:
        yield f"These votes were not blind: workers saw the column {seen[0]}."
    selected = selected_rounds(list(study.rounds.all())) if study.round > 1 else {}
    for number in (number for number in study.round_numbers if number in selected):
        yield (
            f"The items of round {number} were picked {SELECTIONS[selected[number]]}, "
            "so this is not the systems' ranking on a fair sample."
        )


def _notes(evidence: Evidence) -> Iterator[str]:
    if blank := int(evidence.answers.asked(evidence.question).sum()) - len(evidence.frame):
        yield f"Votes that left the question blank are not in it: {blank:,}."
    if ruled := evidence.study.rulings.filter(question=evidence.question.key).count():
        yield f"It rests on the votes, and not on the adjudicator's rulings on {counted(ruled, 'item')}."
