"""What a file says of votes that are already stored."""

import pandas as pd

from annotation.imports.answers import contradiction, without_unasked
from annotation.models import Study, Vote
from annotation.studies.locking import mark_figures_stale
from errors import UserError


def complete_votes(study: Study, again: pd.DataFrame) -> list[str]:
    """Give imported votes the answers to questions that they lack, and return notes. No answer is changed.

    So a study can take a file for each of its questions. `again` has each vote's id as `stored`.
    """
    rows = study.votes.values_list("id", "answers", "traces", "assignment_id")
    stored = {row[0]: row[1:] for row in rows}
    completed: list[Vote] = []
    differing = 0
    columns = again[["stored", "item", "answers", "traces"]]
    for vote_id, item, answers, traces in columns.itertuples(index=False):
        before, traced, assignment = stored[vote_id]
        new = {
            key: answer for key, answer in answers.items() if answer is not None and before.get(key) is None
        }
        if new and assignment is None:
            if problem := contradiction(study.task, before | new):
                raise UserError(f"With the answers that are stored for the item {item}, {problem}.")
            traced = {key: trace for key, trace in traces.items() if key in new} | traced
            before = without_unasked(study.task, before | new)
            completed.append(Vote(id=vote_id, answers=before, traces=traced))
        differing += any(before.get(key) != answer for key, answer in answers.items())
    notes = []
    if completed:
        Vote.objects.bulk_update(completed, ["answers", "traces"], batch_size=200)
        mark_figures_stale(study.id)
        notes.append(f"Votes that were given answers to further questions: {len(completed):,}.")
    if differing or len(completed) < len(again):
        notes.append(
            f"Votes that {study} already had were left as they are: {len(again):,}, "
            f"of which the file labels {differing:,} differently."
        )
    return notes
