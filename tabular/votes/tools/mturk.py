"""MTurk batch results: a row for each assignment, which may answer several items."""

import re
from collections import defaultdict
from dataclasses import replace

from errors import UserError
from tabular.labels import as_number
from tabular.reading import Unclear, VoteReading
from tabular.table import Table, column_name
from tabular.votes.columns import ABOUT_ITEM, ITEM
from tabular.votes.tools.answers import Answer, as_cells, labels_in
from tabular.votes.tools.building import Vote, export_of, note_left_out
from tabular.votes.tools.export import Cells, Export
from tabular.votes.tools.mturk_answers import answers_of

NAME = "MTurk"
LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
# By question, the form's field for each item of a HIT.
Families = dict[str, list[str]]


def fits(table: Table) -> bool:
    return {"hitid", "workerid"} <= set(table.header) and any(n.startswith("answer.") for n in table.header)


def read(table: Table, reading: VoteReading) -> Export:
    # MTurk itself leaves the last two cells off its rows.
    if table.header[-2:] == ["approve", "reject"]:
        table.notes[:] = [note for note in table.notes if "fewer cells" not in note]
    answers = answers_of(table)
    if not answers:
        raise UserError(f"{table.name} holds no votes.")
    families = _families(answers)
    name, members = _main_question(table, reading.label, families, answers)
    slots = [{name: member} | _beside(member, members, families) for member in members]
    about = [_inputs(table, _number(member), len(members)) for member in members]
    items = [_items(table, reading.item, member, len(members)) for member in members]
    workers = {"WorkerId": table.column("workerid")}
    if reading.worker and table.find(reading.worker):
        workers[reading.worker] = table.column(reading.worker)

    states, reasons = table.column(table.find("assignmentstatus")), table.column(table.find("reject"))
    hits, times = table.column("hitid"), table.column(table.find("worktimeinseconds"))
    votes, rejected = [], []
    for row, (state, reason) in enumerate(zip(states, reasons, strict=True)):
        if state.strip().casefold() == "rejected" or reason.strip():
            rejected.append(f"{hits[row]}:{workers['WorkerId'][row]}")
            continue
        seconds = str(round(float(time) / len(members), 3)) if (time := as_number(times[row])) else ""
        for slot, ids, fields in zip(slots, items, about, strict=True):
            given = {question: answers[member][row] for question, member in slot.items()}
            votes.append(Vote(row, _at(ids, row), _at(workers, row), given, _at(fields, row), seconds))
    note_left_out(table, "Rejected assignments", len(rejected))
    if len(members) > 1:
        table.notes.append(f"Each HIT has {len(members)} items, answered in {', '.join(members)}.")
    return replace(export_of(table, votes), rejected=tuple(rejected))


def _families(answers: dict[str, list[Answer]]) -> Families:
    """Fields that differ only in a number, as q1 and q2 do, ask the same of several items: q#."""
    families = defaultdict(list)
    for member in answers:
        families[LAST_NUMBER.sub("#", member)].append(member)
    found: Families = {}
    for name, members in families.items():
        is_one = len(members) > 1 and not _have_own_options([answers[member] for member in members])
        found |= {name: members} if is_one else {member: [member] for member in members}
    return found


def _have_own_options(columns: list[list[Answer]]) -> bool:
    """Whether each field has a few labels that come again, and that no other has: those are different questions."""
    options = [{label for answer in column for label in labels_in(answer)} for column in columns]
    are_few = all(1 < len(own) < len(column) / 3 for own, column in zip(options, columns, strict=True))
    return are_few and sum(map(len, options)) == len(set().union(*options))


def _main_question(
    table: Table, named: str, families: Families, answers: dict[str, list[Answer]]
) -> tuple[str, list[str]]:
    """The question whose fields are the items, and those fields."""
    if named:
        known = {column_name(name): [name] for name in answers}
        known |= {column_name(name): members for name, members in families.items()}
        names = [
            column_name(re.sub(r"(?i)^answer\.|\.label$", "", name.strip())) for name in named.split(",")
        ]
        if not all(name in known for name in names):
            raise Unclear(f"{table.name} has no question named {named}", "label", list(families))
        return named, list(dict.fromkeys(member for name in names for member in known[name]))

    def is_text(name: str) -> bool:
        return (
            as_cells(name, [answer for member in families[name] for answer in answers[member]])[1] == "text"
        )

    closed = [name for name in families if not is_text(name)] or list(families)
    main = max(closed, key=lambda name: len(families[name]))
    reached = {name for member in families[main] for name in _beside(member, families[main], families)}
    if set(closed) - reached - {main}:
        raise Unclear(f"The questions in {table.name} are not all about the same items", "label", closed)
    return main, families[main]


def _beside(member: str, members: list[str], families: Families) -> dict[str, str]:
    """By question, the other fields that are about the same item as this one."""
    others = {name: fields for name, fields in families.items() if not set(fields) & set(members)}
    if len(members) == 1:
        return {name: fields[0] for name, fields in others.items() if len(fields) == 1}
    numbers = set(map(_number, members))
    if len(numbers) < len(members):
        return {}
    return {
        name: field
        for name, fields in others.items()
        if len(fields) > 1 and set(map(_number, fields)) <= numbers
        for field in fields
        if _number(field) == _number(member)
    }


def _number(member: str) -> str:
    return "".join(LAST_NUMBER.findall(member))


def _at(columns: Cells, row: int) -> dict[str, str]:
    return {name: cells[row] for name, cells in columns.items()}


def _input(table: Table, names: tuple[str, ...], number: str, per_hit: int) -> str | None:
    """The input column of one of these names that belongs to the item with this number."""
    endings = ([number, f"_{number}"] if number else []) + ([""] if per_hit == 1 else [])
    columns = (f"input.{name}{ending}" for ending in endings for name in names)
    return next((name for name in columns if name in table.header), None)


def _inputs(table: Table, number: str, per_hit: int) -> Cells:
    """What the inputs say of the item with this number."""
    found = {role: _input(table, names, number, per_hit) for role, names in ABOUT_ITEM.items()}
    columns = {role: name for role, name in found.items() if name}
    for name in (name for name in table.header if name.startswith("input.") and name not in found.values()):
        # Where a HIT has several items, an input without a number is about them all.
        if per_hit == 1 or _number(name) in ("", number):
            stem = name if per_hit == 1 else LAST_NUMBER.sub("", name)
            columns.setdefault(column_name(stem.removeprefix("input.")), name)
    return {field: table.column(name) for field, name in columns.items()}


def _items(table: Table, named: str, member: str, per_hit: int) -> Cells:
    """The researcher's own ids where the inputs have them, else the HIT's."""

    def numbered(ids: list[str]) -> list[str]:
        return ids if per_hit == 1 else [f"{id_.strip()}:{member}" for id_ in ids]

    hits = table.column("hitid")
    if not named:
        if not (own := _input(table, (*ITEM, "id"), _number(member), per_hit)):
            _check_posted_once(table, per_hit)
            return {"HITId": numbered(hits)}
        ids, heading = table.column(own), table.headings[table.header.index(own)]
        if per_hit > 1:
            return {LAST_NUMBER.sub("#", heading): ids, "HITId": numbered(hits)}
        # An input that many HITs share may name a batch or a topic, and not an item.
        if len(set(ids)) != len(set(hits)):
            raise Unclear(f"It is not clear what names the item in {table.name}", "item", ["HITId", heading])
        return {heading: ids, "HITId": hits}

    columns, shared = {}, True
    for name in named.split(","):
        stem = (column_name(name).removeprefix("input.").rstrip("#_"),)
        own = _input(table, stem, _number(member), per_hit)
        shared = shared and not own
        columns[name.strip()] = table.column(own or _input(table, stem, "", 1) or name)
    if shared:
        columns[name.strip()] = numbered(columns[name.strip()])
    return columns


def _check_posted_once(table: Table, per_hit: int) -> None:
    """Ask where many HITs have the very inputs of another, as when a batch was posted again for more votes."""
    inputs = [name for name in table.header if name.startswith("input.")]
    hits = len(set(table.column("hitid")))
    has_crowd = len(set(table.column("workerid"))) > 1
    if (
        inputs
        and has_crowd
        and per_hit == 1
        and 1 < len(set(zip(*map(table.column, inputs), strict=True))) < 0.8 * hits
    ):
        choices = {
            ",".join(inputs): "if HITs with the same inputs are one item",
            "HITId": "if each is its own",
        }
        raise Unclear(f"Many HITs in {table.name} have the same inputs as another", "item", choices)
