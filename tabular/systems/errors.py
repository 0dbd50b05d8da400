"""Reads an MQM file's errors, with or without spans, for a ranking."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from tabular.mqm import NEEDED, TAGS, are_errors, segment_columns
from tabular.systems.cells import Cells, group_numbers
from tabular.systems.reading import LAST, SystemsReading
from tabular.systems.roles import SYSTEMS, WORKERS, names_in, unused, usual_column, usual_prompt
from tabular.votes.columns import must_choose


def fits(cells: Cells, reading: SystemsReading) -> bool:
    is_other = reading.score or reading.rank or reading.systems or reading.a or reading.winner
    return set(NEEDED) <= set(cells.header) and not is_other


def settled(cells: Cells, reading: SystemsReading) -> SystemsReading:
    """The reading, with the system, the rater, and the columns that tell segments apart as the prompt."""
    reading = replace(reading, system=reading.system or usual_column(cells, reading, "system", SYSTEMS))
    if not reading.system:
        raise must_choose(cells.table, "system", unused(cells, reading))
    reading = replace(reading, worker=reading.worker or usual_column(cells, reading, "worker", WORKERS))
    prompt = reading.prompt or ",".join(segment_columns(cells.table, reading.system))
    if not names_in(cells, prompt := prompt or usual_prompt(cells, reading)):
        raise must_choose(cells.table, "prompt", unused(cells, reading))
    return replace(reading, prompt=prompt)


def errors_in(cells: Cells, reading: SystemsReading) -> pd.DataFrame:
    """A row for each error. One without a category and a severity says that there was none.

    The rows of one rater and segment share a `vote`, whatever the intervals take for workers and prompts.
    """
    category, severity = (cells.labels(name) for name in NEEDED)
    is_error = np.array(are_errors(cells.table))
    segment = cells.ids(segment_columns(cells.table, reading.system) or names_in(cells, reading.prompt))
    if (is_nameless := segment == "").any():
        raise cells.mistake(is_nameless, "the row has no segment")
    rater = names_in(cells, reading.worker) or [name for name in cells.header if name in WORKERS[0]]
    raters = [cells.ids(rater, "worker")] if rater else []
    votes = pd.DataFrame({"system": cells.ids([reading.system]), "vote": group_numbers([segment, *raters])})
    for name, labels in zip(NEEDED, (category, severity), strict=True):
        votes[name] = labels.astype("str").where(is_error, "")
    if "target" in cells.header and not reading.output:
        codes, targets = cells.coded("target")
        votes["length"] = np.array([len(TAGS.sub("", target).strip()) for target in targets], float)[codes]
    # A row may only carry a metric's score or a reference.
    is_empty = (category == "") & (severity == "") & (raters[0] == "" if raters else False)
    votes = cells.without(votes, is_empty, "Rows with no rater and no error")
    return _file_by_file(cells, reading, votes) if cells.table.row_files else votes


def _file_by_file(cells: Cells, reading: SystemsReading, votes: pd.DataFrame) -> pd.DataFrame:
    """A rater's segment in two files is two votes. As one, it would have the errors of both added up."""
    files = pd.Series(pd.factorize(np.array(cells.table.row_files, object))[0]).loc[votes.index]
    is_earlier = files < files.groupby([votes["system"], votes["vote"]], observed=True).transform("max")
    votes = votes.assign(vote=group_numbers([votes["vote"], files]))
    if reading.repeats == LAST:
        return cells.without(votes, is_earlier, "Rows of votes that a later file has again")
    if count := len(votes.loc[is_earlier, ["system", "vote"]].drop_duplicates()):
        cells.notes.append(
            f"Votes that a later file has again: {count:,}. All were counted; --repeats {LAST} keeps only the later."
        )
    return votes
