"""The tables of workers, and of how each two of them agree."""

from typing import Any

import agreement
from agreement.workers import worker_profiles
from annotation.models import Study
from annotation.studies.scopes import pools, within
from reports.exports.rounds import rounds_of
from reports.exports.tables import Reader
from reports.figures.evidence import StudyEvidence
from reports.figures.judged import judged_answers
from reports.figures.span_votes import profiles_of, scheme_of
from reports.figures.splits import MIN_COMMON_ITEMS
from reports.figures.workers import worker_rows
from tabular.writing import Sheet

NOT_EXPORTED = ("id", "outside_id", "submissions", "span_agreement")


def workers_table(study: Study, reader: Reader) -> Sheet:
    # A flag may name a submission, whose id leads to the worker, so only their number is given.
    rows = [
        {
            **row,
            "worker": row["outside_id" if reader.name_field == "outside_id" else "worker"],
            "flags": len(row["flags"]),
        }
        for row in worker_rows(study)
    ]
    header = [name for name in (rows[0] if rows else ["worker"]) if name not in NOT_EXPORTED]
    more = {} if study.round == 1 and study.task.only else _by_question(study)
    cells = [
        [*(row[name] for name in header), *(each.get(row["id"]) for each in more.values())] for row in rows
    ]
    return Sheet([*header, *more], cells)


def _by_question(study: Study) -> dict[str, dict[Any, Any]]:
    """By column and worker: how often they answered each question, and how far they agree with others on it.

    Of a question whose options changed between rounds, it has the latest form that was answered.
    """
    (votes, asked), columns = judged_answers(rounds_of(study)), {}
    for question, frame in asked if asked[1:] else ():
        if f"{question.key}_answers" in columns:
            continue
        counts = frame["worker"].value_counts().reindex(votes["worker"].unique(), fill_value=0)
        columns[f"{question.key}_answers"] = counts.to_dict()
        if question.is_categorical():
            profiles = worker_profiles(agreement.Votes.of(frame))
            columns[f"{question.key}_agreement"] = profiles["agreement"].dropna().to_dict()
        elif question.marked_column() and len(frame):
            profiles = profiles_of(scheme_of(question), frame)
            columns[f"{question.key}_agreement"] = profiles["agreement"].dropna().to_dict()
    return columns


def pairs_table(study: Study, reader: Reader) -> Sheet:
    """A row for each two workers, on each question whose answer is one label, in each pool of rounds."""
    names, rows = dict(study.workers.values_list("id", reader.name_field)), []
    for numbers in [(reader.round,)] if reader.round else pools(study):
        pool = within(study, numbers)
        evidence, least = StudyEvidence(pool), min(MIN_COMMON_ITEMS, pool.item_count)
        for question in (question for question in pool.task.questions if question.is_categorical()):
            frame = evidence.answers.counted(question)
            votes = agreement.Votes.of(frame[evidence.usable[frame.index]], evidence.items["thread"])
            for first, second, pair in agreement.worker_pairs(votes, least):
                kappa = pair.kappa
                figures = [kappa.n, pair.agreement.value, kappa.value, kappa.low, kappa.high]
                rows.append([names[first], names[second], *figures, question.key, list(numbers)])
    return Sheet(
        ["first", "second", "items", "agreement", "kappa", "low", "high", "question", "rounds"], rows
    )
