"""MTurk batch results: a row for each assignment, which may answer several items."""

import re
from collections import defaultdict

import pandas as pd

from tabular.table import Table, column_name
from tabular.votes.columns import ABOUT_ITEM, ITEM, Wanted, must_choose, pick
from tabular.votes.mturk_answers import answers_of

REMARK = re.compile(r"comment|feedback|reason|explanation|submit|_(note|flag)$", re.IGNORECASE)
LAST_NUMBER = re.compile(r"\d+(?=\D*$)")


def fits(table: Table, wanted: Wanted) -> bool:
    return {"hitid", "workerid"} <= set(table.header) and any(n.startswith("answer.") for n in table.header)


def read(table: Table, wanted: Wanted) -> pd.DataFrame:
    # MTurk itself leaves the last two cells off its rows.
    if table.header[-2:] == ["approve", "reject"]:
        table.notes[:] = [note for note in table.notes if "fewer cells" not in note]
    answers = answers_of(table)
    questions = _questions(table, wanted.label, list(answers))
    seconds = pd.to_numeric(pd.Series(table.column(table.find("worktimeinseconds"))), errors="coerce")
    common = {
        "worker": table.column(wanted.worker or "workerid"),
        "seconds": (seconds / len(questions)).round(3).astype(str).fillna("").tolist(),
    }
    parts = []
    for question in questions:
        number = "".join(LAST_NUMBER.findall(question))
        about = {kind: _input(table, names, number, len(questions)) for kind, names in ABOUT_ITEM.items()}
        cells = {kind: table.column(name) for kind, name in about.items() if name}
        items = _items(table, wanted.item, question, number, len(questions))
        parts.append(pd.DataFrame({"item": items, "label": answers[question], **common, **cells}))

    states = zip(
        table.column(table.find("assignmentstatus")), table.column(table.find("reject")), strict=True
    )
    kept = [state.strip().casefold() != "rejected" and not reason.strip() for state, reason in states]
    if not all(kept):
        table.notes.append(f"Rejected assignments were left out: {kept.count(False):,}.")
    table.notes.append(f"The labels are the answers to {', '.join(questions)}.")
    votes = pd.concat(part.set_axis(table.row_numbers)[kept] for part in parts).sort_index(kind="stable")
    work = zip(table.column("hitid"), common["worker"], kept, strict=True)
    votes.attrs["rejected"] = tuple(f"{hit}:{worker}" for hit, worker, is_kept in work if not is_kept)
    return votes


def _questions(table: Table, named: str | None, questions: list[str]) -> list[str]:
    """Questions that differ only in a number, as q1 and q2 do, ask the same of several items: q#."""
    families: dict[str, list[str]] = defaultdict(list)
    for question in questions:
        families[LAST_NUMBER.sub("#", question)].append(question)
    choices = {name if len(members) > 1 else members[0]: members for name, members in families.items()}
    if not named:
        likely = [name for name in choices if not REMARK.search(name)]
        return choices[pick(table, "label", None, likely or list(choices))]
    choices |= {question: [question] for question in questions}
    names = [re.sub(r"(?i)^answer\.|\.label$", "", name.strip()) for name in named.split(",")]
    chosen = [question for name in names for question in choices[pick(table, "label", name, list(choices))]]
    return list(dict.fromkeys(chosen))


def _input(table: Table, names: tuple[str, ...], number: str, per_hit: int) -> str | None:
    """The input column of one of these names that belongs to the question with this number."""
    endings = ([number, f"_{number}"] if number else []) + ([""] if per_hit == 1 else [])
    columns = (f"input.{name}{ending}" for ending in endings for name in names)
    return next((name for name in columns if name in table.header), None)


def _items(table: Table, named: str | None, question: str, number: str, per_hit: int) -> list[str]:
    """The researcher's own ids where the inputs have them, else the HIT's."""
    hits = table.column("hitid")
    names = (column_name(named).removeprefix("input.").rstrip("#_"),) if named else (*ITEM, "id")
    if own := _input(table, names, number, per_hit):
        ids = table.column(own)
        # An input that many HITs share may name a batch or a topic, and not an item.
        if named or per_hit > 1 or len(set(ids)) == len(set(hits)):
            return ids
        raise must_choose(table, "item", ["HITId", own])
    if named:
        hits = table.column(_input(table, names, "", 1) or named)
    return hits if per_hit == 1 else [f"{hit.strip()}:{question}" for hit in hits]
