"""Reads files of votes on systems, by what the user said of them and what they leave no doubt about."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from msgspec.structs import replace

from errors import UserError
from tabular import mqm
from tabular.limits import without_collecting
from tabular.reading import NONE, Unclear, VoteReading
from tabular.systems import errors, raters, roles
from tabular.systems.beside import OutputsFile, own_lengths, own_metric, usual_outputs
from tabular.systems.cells import Cells, group_numbers, labels_of
from tabular.systems.controls import are_controls
from tabular.systems.layouts import Questions, kind_of, questions_in
from tabular.systems.names import one_name_each, one_worker_each, spelled_as
from tabular.systems.reading import SHOWN, UNKNOWN, Kind, SystemsReading, SystemVotes
from tabular.systems.repeats import rating_models, without_repeats
from tabular.systems.roles import names_in
from tabular.table import Table, joined
from tabular.votes.columns import is_own_export
from tabular.votes.rounds import of_rounds

MOST_RANKINGS = 50
STATUS = ("status", "assignmentstatus")


@without_collecting()
def tables_of_votes(paths: Sequence[Path], reading: SystemsReading) -> list[Table]:
    """A table for each file or sheet that holds votes."""
    named = ",".join(getattr(reading, part) for part in (*roles.SINGLE, *roles.SEVERAL)).split(",")
    expected = [*roles.EXPECTED, *mqm.NEEDED, *filter(None, named)]
    parts = mqm.read_any(paths, expected, reading)
    if not any(part.rows for part in parts):
        raise UserError(f"{parts[0].name} holds no votes.")
    return of_rounds([part for part in parts if part.rows], VoteReading(round=reading.round))


@without_collecting()
def read_system_votes(
    tables: Sequence[Table], reading: SystemsReading, outputs: Path | None = None
) -> SystemVotes:
    """The votes in tables that have the same columns. `outputs` is a table with lengths or metrics."""
    table, said = joined(tables), reading
    if is_wide := raters.has_columns(table, reading):
        table, reading = raters.by_vote(table, reading)
    cells = Cells(table)
    kind, reading, assumed = _settled(cells, roles.as_named(cells, reading))
    about = pd.DataFrame(own_lengths(cells, reading), range(len(cells)))
    for role in ("prompt", "worker"):
        if columns := names_in(cells, getattr(reading, role)):
            about[role] = cells.ids(columns, "worker" if role == "worker" else "item")
    questions = (
        {"errors": errors.errors_in(cells, reading)} if kind == "errors" else questions_in(cells, reading)
    )
    joining = _outputs_file(cells, reading, about, outputs) if outputs else None
    for key, votes in (questions := _split(cells, reading, questions)).items():
        votes = votes.assign(**{str(name): column.array.take(votes.index) for name, column in about.items()})
        votes = _counted(cells, reading, kind, votes, f" for {key}" if len(questions) > 1 else "")
        questions[key] = votes.assign(**joining.lengths(votes)) if joining else votes
    fields = pd.DataFrame({name: cells.labels(name) for name in names_in(cells, reading.by)})
    names = [name.strip() for name in reading.metric.split(",") if name.strip()]
    metrics = {name: spelled_as(name, _metric(cells, reading, about, joining, name), votes) for name in names}
    notes = list(dict.fromkeys([*assumed, *cells.notes, *(joining.cells.notes if joining else [])]))
    reading = replace(reading, **table.reading.parts())
    if is_wide:
        reading = replace(reading, worker=said.worker, score="", winner="")
    return SystemVotes(table.name, kind, questions, reading, notes, assumed, fields, metrics)


def _settled(cells: Cells, reading: SystemsReading) -> tuple[Kind, SystemsReading, list[str]]:
    """The kind of the votes, the whole reading, and what that takes for granted."""
    if errors.fits(cells, reading):
        return "errors", errors.settled(cells, reading), []
    reading, assumed = roles.settled(cells, reading), []
    if not reading.worker and (models := rating_models(cells, reading)):
        reading = replace(reading, worker=models)
        assumed.append(
            f"The column {models} was read as who judged, and the ranking is of all its values together. "
            f"--each {models} gives a ranking for each, and --judge sets them against people's votes."
        )
    if not reading.prompt:
        assumed.append(
            "No column was read as the prompt, so the intervals take each vote to be on a prompt of its own. "
            "They are too narrow if votes share prompts: give --prompt."
        )
    if reading.a and not reading.position:
        is_moved = reading.winner in (reading.a, reading.b) or (reading.a, reading.b) in roles.DECIDED
        # Turnout shuffles the sides for each worker.
        is_moved |= is_own_export(cells.table)
        reading = replace(reading, position=UNKNOWN if is_moved else SHOWN)
        if not is_moved:
            assumed.append(
                f"It is assumed that {reading.a} stood before {reading.b} on the screen; "
                f"if not, give --position {UNKNOWN}."
            )
    return kind_of(reading), replace(reading, output=reading.output or usual_outputs(cells, reading)), assumed


def _split(cells: Cells, reading: SystemsReading, questions: Questions) -> Questions:
    """The questions, once for each value of the column `each`."""
    if not reading.each:
        return questions
    column = cells.labels(reading.each)
    if len(values := labels_of(column)) > MOST_RANKINGS:
        raise UserError(f"{reading.each} has {len(values):,} values, and --each takes up to {MOST_RANKINGS}.")
    if "" in values:
        raise cells.mistake(column == "", f"the vote has no {reading.each}")
    return {
        value if len(questions) == 1 else f"{key}: {value}": votes[(column == value).to_numpy()[votes.index]]
        for key, votes in questions.items()
        for value in values
    }


def _counted(cells: Cells, reading: SystemsReading, kind: Kind, votes: pd.DataFrame, of: str) -> pd.DataFrame:
    """Leave out what is no vote or does not count, with a note for each cause, and check the rest."""
    for answer in {"won", "score", "rank"} & set(votes):
        votes = cells.without(votes, votes[answer].isna(), f"Gaps{of} are not votes, and")
    for name in (name for name in STATUS if name in roles.unused(cells, reading)):
        left = pd.Series((cells.labels(name, "status") != "counted").to_numpy()[votes.index], votes.index)
        votes = cells.without(votes, left, f"Votes{of} whose {name} says that they do not count")
    if kind == "ratings":
        is_control = pd.Series(are_controls(cells)[votes.index], votes.index)
        votes = cells.without(votes, is_control, "Ratings of control items or of whole documents")
    for role in (role for role in ("system", "a", "b", "prompt", "worker") if role in votes):
        if (is_empty := votes[role] == "").any():
            hint = f"; fill it in, or give --{role} {NONE}" if role in ("prompt", "worker") else ""
            raise cells.mistake(is_empty, f"the vote has no {role if len(role) > 1 else 'system'}{hint}")
    votes = one_worker_each(cells, votes)
    if kind == "rankings" and "vote" not in votes and len(votes):
        votes = votes.assign(vote=_ranking_numbers(cells, reading, votes))
    votes = one_name_each(cells, votes)
    if kind == "comparisons":
        votes = cells.without(votes, votes["a"] == votes["b"], f"Votes{of} that set a system against itself")
    if votes.empty:
        raise UserError(f"{cells.name} holds no votes{of} that count.")
    if kind == "rankings":
        return _whole_rankings(cells, reading, votes)
    return votes if kind == "errors" else without_repeats(cells, reading, votes)


def _ranking_numbers(cells: Cells, reading: SystemsReading, votes: pd.DataFrame) -> pd.Series:
    """For a row for each system, a number that the rows of one ranking share."""
    named = [reading.vote] if reading.vote else [name for name in roles.VOTES if name in cells.header]
    key = [votes[role] for role in ("prompt", "worker") if role in votes]
    key += [cells.labels(name).take(votes.index) for name in named]
    if not key:
        raise Unclear(
            f"It is not clear which rows of {cells.name} make one ranking",
            "vote",
            roles.unused(cells, reading),
        )
    return pd.Series(group_numbers(key), votes.index)


def _whole_rankings(cells: Cells, reading: SystemsReading, votes: pd.DataFrame) -> pd.DataFrame:
    if (is_again := votes.duplicated(["vote", "system"])).any():
        problem = f"{votes['system'][is_again.to_numpy()].iloc[0]!r} stands twice in one ranking"
        if not reading.system:
            raise cells.mistake(is_again, problem)
        place = cells.table.place(int(is_again.idxmax()))
        raise Unclear(
            f"{place}: {problem}, so another column must tell the rankings apart",
            "vote",
            roles.unused(cells, reading),
        )
    votes = cells.without(votes, ~votes["vote"].duplicated(keep=False), "Rankings of one system alone")
    if votes.empty:
        raise Unclear(f"No two rows of {cells.name} make one ranking", "vote")
    return votes


def _outputs_file(cells: Cells, reading: SystemsReading, about: pd.DataFrame, path: Path) -> OutputsFile:
    if "prompt" not in about:
        raise Unclear(
            f"{path.name} can only join votes that name their prompt", "prompt", roles.unused(cells, reading)
        )
    return OutputsFile(path, names_in(cells, reading.prompt), labels_of(about["prompt"]))


def _metric(
    cells: Cells, reading: SystemsReading, about: pd.DataFrame, joining: OutputsFile | None, name: str
) -> pd.DataFrame:
    """A metric's score of each output, once."""
    if (scores := own_metric(cells, reading, name)) is not None:
        scores = scores.join(about.filter(["prompt"]))
    elif not joining or (scores := joining.metric(name)) is None:
        wanted = f"columns such as {name}_a and {name}_b" if reading.a else f"column named {name}"
        raise UserError(
            f"{cells.name} has no {wanted}: check --metric, or give a file that has it as --outputs."
        )
    scores = scores.dropna()
    return scores.drop_duplicates() if "prompt" in scores else scores
