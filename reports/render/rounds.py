"""What a report says of a study's rounds, in sentences and as a table."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.plurals import counted
from annotation.studies.pooling import in_words
from reports.render.numbers import FORMS, UNDEFINED, cell, listed

Report = Mapping[str, Any]

DRAWS = {
    "fresh": "new {}s",
    "same": "the same {}s again",
    "disputed": "the disputed {}s again",
    "all": "all the remaining {}s",
    "chosen": "{}s that we picked out",
}
# Why a round's agreement is not the study's.
SELECTIONS = {"disputed": "because they were disputed", "chosen": "by hand or by a filter"}
ROUNDS_HEADER = ["Round", "Items", "Votes", "Question", "Coefficient", "Value"]
BADGES = {"disputed": "Disputed only", "chosen": "Picked out"}


def caution(report: Report) -> str:
    """The sentence that goes with the figures of a round whose items were picked out, or nothing."""
    if not report["selection"]:
        return ""
    some = "Some of the" if len(report["shown_rounds"]) > 1 else "The"
    return (
        f"{some} {report['unit']}s of {in_words(report['shown_rounds'])} were picked "
        f"{SELECTIONS[report['selection']]}, so agreement on them is not the study's agreement."
    )


def scope_sentence(report: Report) -> str:
    """Which rounds the figures are of. Nothing for a study of one."""
    if len(report["rounds"]) == 1:
        return ""
    how = ", taken together" if len(report["shown_rounds"]) > 1 else ""
    return f"The figures here are of {in_words(report['shown_rounds'])}{how}. {caution(report)}".strip()


def rounds_in_methods(report: Report) -> Iterator[str]:
    """Say what each round was, and which of them the rest of the paragraph is about."""
    rounds, unit = report["rounds"], report["unit"]
    if len(rounds) == 1:
        return
    yield f"The study had {len(rounds)} rounds."
    for row, before in zip(rounds, [None, *rounds], strict=False):
        what = f", on {DRAWS[row['draw']].format(unit)}," if before else ""
        if not row["votes"]:
            yield f"{row['name']}{what} has no votes."
            continue
        revised = before and _last_version(before) and _first_version(row) > _last_version(before)
        simulated = f" ({row['simulated_votes']:,} simulated)" if row["simulated_votes"] else ""
        yield (
            f"{row['name']}{what} had {counted(row['votes'], 'vote')}{simulated} "
            f"on {counted(row['items'], unit)} from "
            f"{counted(row['workers'], 'worker')}{', under revised instructions' if revised else ''}."
        )
    if left_out := [row["number"] for row in rounds if not row["in_final_labels"]]:
        yield f"We left {in_words(left_out)} out of the final labels."
    kept = [row for row in rounds if row["in_final_labels"] and row["votes"]]
    if any(row["draw"] not in ("fresh", "all") for row in kept[1:]):
        yield f"The final label of each {unit} comes from the last round with a vote on it."
    yield scope_sentence(report)


def _first_version(row: Report) -> int:
    return min((each["version"] for each in row["instructions_versions"]), default=0)


def _last_version(row: Report) -> int:
    return max((each["version"] for each in row["instructions_versions"]), default=0)


def versions_sentence(facts: Report) -> str:
    """How many votes each version of the instructions has, where they have more than one."""
    versions = facts["instructions_versions"]
    if len(versions) < 2:
        return ""
    shares = listed([f"version {each['version']} has {counted(each['votes'], 'vote')}" for each in versions])
    return f"The instructions were revised along the way: {shares}."


def compared(report: Report) -> list[dict[str, Any]]:
    """The rows of the table of rounds, each pool after its last round, with `notes` on each."""
    rows = sorted([*report["rounds"], *report["pools"]], key=lambda r: (r["rounds"][-1], len(r["rounds"])))
    return [row | {"badge": BADGES.get(row["selection"], ""), "notes": _notes(row, report)} for row in rows]


def _notes(row: Report, report: Report) -> list[str]:
    notes = ["taken together" if len(row["rounds"]) > 1 else ""]
    if row.get("draw") == "same":
        notes.append(DRAWS["same"].format(report["unit"]))
    if versions := [str(each["version"]) for each in row["instructions_versions"]]:
        notes.append(f"instructions version{'s' if versions[1:] else ''} {listed(versions)}")
    if row["simulated_votes"]:
        notes.append("has simulated votes")
    if not row.get("in_final_labels", True):
        notes.append("left out of the final labels")
    return list(filter(None, notes))


def as_rows(report: Report) -> list[list[str]]:
    """That table as text, under ROUNDS_HEADER, with a row for each question."""
    rows = []
    for row in compared(report):
        name = row["name"] + (f" ({row['badge'].lower()})" if row["badge"] else "")
        lead = [name, f"{row['items']:,}", f"{row['votes']:,}"]
        if not (row["votes"] and row["agreement"]):
            rows.append([*lead, "", "", UNDEFINED])
            continue
        for key, figure in row["agreement"].items():
            rows.append([*lead, key, figure["name"], cell(figure, FORMS[figure["form"]])])
            lead = [""] * len(lead)
    return rows if len(report["rounds"]) > 1 else []


def selection_note(report: Report) -> str:
    """What goes under that table, if any of its rounds had its items picked out."""
    numbers = [row["number"] for row in report["rounds"] if row["selection"]]
    if not numbers:
        return ""
    return (
        f"The {report['unit']}s of {in_words(numbers)} were picked out, "
        "so agreement on them is not the study's agreement."
    )
