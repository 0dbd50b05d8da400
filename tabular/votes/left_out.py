"""Leaves out what stands among the workers but was made of their votes, such as a ruling or a majority. Or it asks."""

from collections.abc import Iterable

from msgspec.structs import replace

from tabular.reading import BY_FILE, NONE, Unclear, VoteReading
from tabular.table import Table, column_name
from tabular.votes import panel
from tabular.votes.found import Found

DERIVED = frozenset(
    {"majority", "final", "consensus", "adjudicated", "adjudication", "adjudicator", "resolved", "resolution"}
    | {"reconciled", "agreed", "merged", "combined", "gold", "truth", "heuristic", "template"}
    | {"gt", "master", "tiebreak", "agree", "disagreement", "match", "diff", "difference"}
    | {"total", "sum", "mean", "average", "avg", "median", "agreement", "summary"}
)
# Beside these a name still says only that. Beside any other word it may be a person's, as in ann_final.
PLAIN_WORDS = frozenset(
    {"label", "labels", "vote", "votes", "answer", "answers", "score", "rating", "annotation", "annotations"}
    | {"standard", "ground", "grand", "row", "decision", "code", "codes", "data", "set", "sheet"}
)


def is_derived(name: str) -> bool:
    """Whether a name says only that it was worked out from the votes."""
    words = set(column_name(name).strip("?").split("_"))
    return bool(words & DERIVED) and words <= DERIVED | PLAIN_WORDS


def perhaps_derived(names: Iterable[str]) -> list[str]:
    """The names that have such a word, unless all have."""
    names = list(names)
    found = [name for name in names if DERIVED.intersection(column_name(name).split("_"))]
    return found if len(found) < len(names) else []


def names_left_out(names: list[str], reading: VoteReading, where: str) -> list[str]:
    """Of the names of workers, files or sheets, those whose labels are no votes."""
    if reading.leave_out:
        given = {name.strip().casefold() for name in [reading.leave_out, *reading.leave_out.split(",")]}
        return [name for name in names if name.casefold() in given]
    sure = [name for name in names if is_derived(name)]
    if doubtful := perhaps_derived(name for name in names if name not in sure):
        raise _may_be_derived(where, doubtful, sure)
    return sure if len(sure) < len(names) else []


def _may_be_derived(where: str, doubtful: list[str], sure: list[str]) -> Unclear:
    return Unclear(
        f"In {where}, {doubtful[0]} may be a person, or what was made of the votes",
        "leave_out",
        {",".join(sure) or NONE: "if it is a person", ",".join([*sure, *doubtful]): "if it is not"},
    )


def parts_with_votes(parts: list[Table], reading: VoteReading) -> list[Table]:
    """The files or sheets that are not left out. One that is may not even be laid out as the others are."""
    if len(parts) == 1 or (reading.sheet and not reading.leave_out):
        return parts
    names = [part.source for part in parts]
    # A name that is in doubt is asked about later, and only if it is a worker's.
    left = names_left_out(names, reading, "") if reading.leave_out else list(filter(is_derived, names))
    kept = [part for part in parts if part.source not in left]
    if not kept or not left:
        return parts
    kept[0].notes.append(f"These were not read as votes: {', '.join(left)}.")
    for part in kept:
        part.reading = replace(part.reading, sheet=",".join(each.source for each in kept if each.sheets))
    return kept


def without_derived(found: Found, reading: VoteReading, is_listed: bool) -> Found:
    """The votes of the workers who are not left out. Columns that `is_listed` were judged already."""
    names = found.votes["worker"].unique().tolist()
    if found.is_own or (is_listed and not reading.leave_out):
        return found
    if not (left := names_left_out(names, reading, found.table.name)):
        if found.reading.worker == BY_FILE and not (reading.worker or reading.leave_out or found.tool):
            _check_files(found, names)
        return found
    found.table.notes.append(f"These were not read as workers: {', '.join(left)}.")
    found.reading = replace(found.reading, leave_out=",".join(left))
    return found.only(~found.votes["worker"].isin(left))


def _check_files(found: Found, names: list[str]) -> None:
    """Ask about a file or sheet whose labels follow from the others'."""
    if not 3 <= len(names) <= panel.MOST_RATERS:
        return
    votes = found.votes[["item", "worker"]].assign(label=found.answers.iloc[:, 0].to_numpy())
    labels = votes.drop_duplicates(["item", "worker"]).pivot(index="item", columns="worker", values="label")
    # Files come in the order of their names, so only a sheet is last for a reason.
    if odd := panel.derived(labels[names].fillna("").head(5000), is_ordered=bool(found.table.sheets)):
        raise _may_be_derived(found.table.name, odd, [])
