"""Rankings from Turnout's own export of votes, by the same steps as those of its study."""

from functools import partial

import pandas as pd

from agreement.systems.analysis import Analysis
from annotation.imports.own_export import design_of, plan_of_own
from annotation.imports.plan import Plan
from annotation.questions.base import Question
from annotation.questions.ranked import NOTHING_TO_RANK
from annotation.questions.showing import Showing
from annotation.studies.system_fitting import require_columns, require_directions
from errors import UserError
from reports.systems.analyses import Answered, analyses_of
from reports.systems.outputs import Outputs
from tabular.reading import Reading, VoteReading
from tabular.table import Table
from turnout.ranking.flags import Wanted
from turnout.ranking.ranked import Ranked
from turnout.ranking.studies import OF_A_STUDY, questions_named, refuse_file_flags, systems_for


def rank_export(tables: list[Table], wanted: Wanted) -> Ranked | None:
    """None where the export has lost its design, or the user names columns that are no questions."""
    design, named = design_of(tables), questions_named(wanted)
    if not design or not (wanted.question or set(named) <= set(design.task.by_key)):
        return None
    task, name = design.task, tables[0].name
    allowed = {
        *OF_A_STUDY,
        *Reading.__struct_fields__,
        *(["worker"] if wanted.reading.worker == "worker" else []),
    }
    refuse_file_flags(wanted, allowed, f"{name} is a study's own export")
    systems = systems_for(name, task, task.systems, wanted)
    require_columns(systems, [task], design.columns)
    require_directions(systems, task.by_key)
    plan = plan_of_own(tables, VoteReading())
    ids, threads, fields = zip(*((item.key, item.thread, item.fields) for item in plan.items), strict=True)
    outputs = Outputs(task, systems, ids, threads, fields)
    analyses: dict[str, Analysis] = {}
    unranked: dict[str, str] = {}
    for key in [task.question(each).key for each in named] or [""]:
        found, reasons = analyses_of(outputs, partial(_answered, plan), key)
        analyses |= found
        unranked |= reasons
    if not analyses:
        reason = next(iter(unranked.values()), f"Of those asked for, {NOTHING_TO_RANK}.")
        raise UserError(f"{name} gives no ranking. {reason}")
    file = plan.read.file
    notes = [*file.notes, *(f"{key} gives no ranking. {reason}" for key, reason in unranked.items())]
    if left := len(file.votes) - len(file.counted):
        notes.append(f"Votes whose status says that they do not count were left out: {left:,}.")
    return Ranked(design.title, analyses, tables[0].reading.parts(), notes)


def _answered(plan: Plan, question: Question) -> Answered:
    """The counted votes that answer a question, with each answer as the study stores it."""
    file, cells = plan.read.file, plan.read.questions.get(question.key)
    if not cells:
        raise UserError(f"{file.name} has no column for it.")
    votes = file.counted[["item", "worker"]].assign(cell=cells.answer, trace="")
    if cells.trace is not None:
        votes["trace"] = cells.trace
    for ours, theirs in (("usable", "in_sample"), ("simulated", "simulated")):
        if theirs in file.votes:
            votes[ours] = file.votes[theirs] == "true"
    votes = votes[votes["cell"] != ""]
    items = {item.key: Showing(item.fields, plan.task.said, key=item.key) for item in plan.items}
    answers = {}
    for key, cell in votes[["item", "cell"]].drop_duplicates().to_numpy(object).tolist():
        try:
            answers[key, cell] = question.parse(cell, items[key])
        except ValueError as wanted:
            raise UserError(f"On the item {key}, {cell[:60]!r} is no answer: it takes {wanted}.") from None
    labels = [answers[each] for each in zip(votes["item"].tolist(), votes["cell"].tolist(), strict=True)]
    return Answered(votes.assign(label=pd.Series(labels, votes.index, object)))
