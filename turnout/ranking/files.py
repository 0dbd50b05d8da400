"""Rankings from files of votes that were collected elsewhere."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from agreement import systems
from agreement.systems.analysis import analyse
from agreement.systems.judgments import FIELD, Judgments
from errors import UserError
from tabular.reading import Unclear
from tabular.systems.judges import judges_in
from tabular.systems.reading import Kind, SystemVotes
from tabular.systems.vote_files import read_system_votes, tables_of_votes
from tabular.table import column_name
from tabular.votes.columns import is_own_export
from turnout.ranking.flags import Wanted
from turnout.ranking.ranked import Ranked


def rank_files(paths: Sequence[Path], wanted: Wanted) -> Ranked:
    tables = tables_of_votes(paths, wanted.reading)
    if all(map(is_own_export, tables)):
        from turnout.ranking.exports import rank_export

        if ranked := rank_export(tables, wanted):
            return ranked
    read = read_system_votes(tables, wanted.reading, wanted.outputs)
    # The cells take far more memory than the statistics, which can now use it.
    del tables
    keys = _chosen(read, wanted.question)
    judges = [judge for path in wanted.judges for judge in judges_in(path, read)]
    _check_flags(read, wanted, [judge.name for judge in judges])
    lower = set(map(column_name, wanted.lower_in))
    metrics = {
        name: systems.ratings(scores.reset_index(drop=True), column_name(name) in lower)
        for name, scores in read.metrics.items()
    }
    analyses = {}
    for key in keys:
        is_lower = wanted.lower_is_better or column_name(key) in lower
        votes = read.questions[key]
        fields = {FIELD + str(name): cells.array.take(votes.index) for name, cells in read.fields.items()}
        theirs = {
            judge.name: _judgments(
                judge.kind, judge.questions[key], wanted, is_lower or column_name(judge.name) in lower
            )
            for judge in judges
            if key in judge.questions
        }
        judgments = _judgments(read.kind, votes.assign(**fields), wanted, is_lower)
        analyses[key] = analyse(judgments, theirs | metrics, weights=wanted.weights)
    return Ranked(f"Systems in {read.name}", analyses, read.reading.parts(), read.notes)


def _chosen(read: SystemVotes, question: str) -> list[str]:
    keys = [key for key in read.questions if column_name(question) in ("", column_name(key))]
    if not keys:
        raise Unclear(f"{read.name} gives no ranking named {question}", "question", list(read.questions))
    return keys


def _check_flags(read: SystemVotes, wanted: Wanted, judges: Collection[str]) -> None:
    """Refuse a flag that would do nothing. A slip in a direction would turn a ranking over."""
    if wanted.weights and read.kind != "errors":
        raise UserError("--weight is for MQM files, which have the columns category and severity.")
    if wanted.reading.match and read.kind == "errors":
        raise UserError("--match is for scores and winners: give an error its penalty with --weight.")
    if wanted.lower_is_better and read.kind != "ratings":
        raise UserError(f"--lower-is-better is for scores, and {read.name} holds {read.kind}.")
    known = [*(read.questions if read.kind == "ratings" else ()), *read.metrics, *judges]
    if unknown := [name for name in wanted.lower_in if column_name(name) not in map(column_name, known)]:
        raise Unclear(f"{unknown[0]} is no score, metric or judge", "lower_is_better_in", known)
    if len(set(judges) | set(read.metrics)) < len(judges) + len(read.metrics):
        raise UserError("Two judges or metrics have the same name: rename a file, or put their votes in one.")


def _judgments(kind: Kind, votes: pd.DataFrame, wanted: Wanted, is_lower: bool) -> Judgments:
    votes = votes.reset_index(drop=True)
    if kind == "ratings":
        return systems.ratings(votes, is_lower)
    if kind == "errors":
        return systems.errors(votes, wanted.weights or None)
    return systems.comparisons(votes) if kind == "comparisons" else systems.orders(votes)
