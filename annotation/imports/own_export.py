"""Plans a study from Turnout's own export of votes: by the design that it carries, or else by its columns."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd
from msgspec.structs import replace

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import ItemDraft
from annotation.datasets.from_table import MAX_SPLIT_LENGTH
from annotation.imports.exported_design import COLUMN, ExportedDesign, design_in
from annotation.imports.inferring import inferred_plan
from annotation.imports.plan import Plan
from annotation.imports.reading import answers_in, purpose_of
from annotation.questions.compare import MIRROR, SIDES, TIE, Compare
from annotation.questions.showing import Showing
from annotation.questions.task import LABEL, Task
from annotation.validation import BadDesign
from errors import UserError
from tabular.reading import Unclear, VoteReading
from tabular.table import Table, column_name
from tabular.votes import VoteFile
from tabular.votes.found import frame_of
from tabular.votes.purpose import Purpose
from tabular.votes.reading import votes_in
from tabular.votes.tidying import tidied

PAIR, PAIR_IDS = ["text_a", "text_b"], ["id_a", "id_b"]


def plan_of_own(tables: list[Table], reading: VoteReading) -> Plan:
    """Where the user picks one of several questions, or other items, it is read as an export without a design."""
    design = design_of(tables)
    if design and column_name(reading.item) in ("", "item"):
        keys = column_name(",".join(design.task.by_key))
        if column_name(reading.label) in ("", keys):
            return _as_designed(design, tables, replace(reading, label=""))
    has_more = any(table.header.index("status") - table.header.index("worker") > 2 for table in tables)
    if has_more and not reading.label and len(kinds := votes_in(tables, Purpose(None), reading).kinds) > 1:
        problem = (
            f"Without all of its column {COLUMN}, {tables[0].name} gives only one question, as plain labels"
        )
        raise Unclear(problem, "label", kinds)
    file = votes_in(tables, Purpose(), reading)
    if "counted_as" in file.votes:
        raise UserError(
            f"The options in {file.name} come from its items: import all of it, with its column {COLUMN}, "
            "or make the study from its study file first."
        )
    plan = inferred_plan(file)
    return _as_pairs(plan, file) if file.column("chosen_id") is not None else plan


def design_of(tables: Sequence[Table]) -> ExportedDesign | None:
    """The design that these exports carry, if any has all of it."""
    designs = []
    for table in tables:
        # Where a question has that name, ours ends in _2.
        column = next((name for name in reversed(table.header) if name.startswith(COLUMN)), None)
        try:
            designs.append(design_in(set(table.column(column))) if column else None)
        except ValueError as error:
            raise UserError(
                f"The column {COLUMN} of {table.name} cannot be read, as {error}: export it again, or empty it."
            ) from None
    found = [design for design in designs if design]
    if any(design.task != found[0].task for design in found):
        raise UserError("The files are exports of studies that ask different things: import each by itself.")
    return found[0] if found else None


def _as_designed(design: ExportedDesign, tables: list[Table], reading: VoteReading) -> Plan:
    task = design.task
    read = answers_in(task, votes_in(tables, purpose_of(task, reading), reading))
    voted = set(read.file.votes["item"].unique())
    items = {item.key: item for table in tables for item in _items(design, table) if item.key in voted}
    try:
        for question in task.questions:
            question.fitted(design.columns, (Showing(i.fields, task.said, key=i.key) for i in items.values()))
    except BadDesign as bad:
        raise UserError(f"The items of {read.file.name} do not fit its questions: {bad}") from None
    about = design.truth_name, design.title, design.method, design.source
    return Plan(read, task, design.columns, [items[key] for key in sorted(items, key=_naturally)], *about)


def _naturally(key: str) -> list[str]:
    """Sorts t9 before t10. Most datasets had their items so, and resampled intervals go by that order."""
    return [part.zfill(30) if part.isdigit() else part for part in re.split(r"([0-9]+)", key)]


def _items(design: ExportedDesign, table: Table) -> list[ItemDraft]:
    """Each item, as the first of its rows has it."""
    headings = {name: column_name(design.headings.get(name, name)) for name in design.columns.names}
    if lacking := [
        headings[name]
        for name in design.task.columns
        if name in headings and headings[name] not in table.header
    ]:
        raise UserError(
            f"{table.name} has lost the column {lacking[0]}, which its study shows: export it again."
        )
    keys = tidied(table, "item", frame_of(table, {"item": "item"})["item"]).drop_duplicates()
    rows = [table.rows[index] for index in keys.index]

    def cells(heading: str, role: str = "cell") -> list[str]:
        if heading not in table.header:
            return [""] * len(rows)
        place = table.header.index(heading)
        return tidied(table, role, pd.Series([row[place] for row in rows], keys.index, object)).tolist()

    fields = {name: cells(heading) for name, heading in headings.items()}
    splits = [cell.strip().lower()[:MAX_SPLIT_LENGTH] for cell in fields.get(design.split, [""] * len(rows))]
    about = cells("thread"), cells("truth"), splits, cells(column_name(design.mirrored) or "\0", "mirrored")
    return [
        ItemDraft(
            key,
            {name: each[n] for name, each in fields.items() if each[n]},
            thread,
            truth,
            split,
            mirrored=flag == "true",
        )
        for n, (key, thread, truth, split, flag) in enumerate(zip(keys.tolist(), *about, strict=True))
    ]


def _as_pairs(plan: Plan, file: VoteFile) -> Plan:
    """A study of pairs, whose texts are those that its votes chose. Release 0.1.0 exported no more of them."""
    labels = file.answers[LABEL]
    if not set(labels.unique()) <= {*MIRROR, TIE}:
        return plan
    sides = _sides(file, labels)
    has_ids = any(
        fields.get(column, usual) != usual
        for key, fields in sides.items()
        for column, usual in zip(PAIR_IDS, (f"{key}:{side}" for side in SIDES), strict=True)
    )
    ids = PAIR_IDS if has_ids else []
    names = [*plan.columns.names[:-1], *PAIR, *ids]
    items = [
        item._replace(
            fields={c: cell for c, cell in (item.fields | sides.get(item.key, {})).items() if c in names}
        )
        for item in plan.items
    ]
    if partial := sum(not set(PAIR) <= set(item.fields) for item in items):
        file.notes.append(
            f"Pairs that lack a text, since nobody chose it and so the file has none: {partial:,}."
        )
    grades = max(label.count("+") for label in labels.unique()) + 1
    question = Compare(
        key=LABEL,
        prompt="Which one?",
        fields=PAIR,
        ids=ids,
        names=[f"Text {side}" for side in SIDES],
        tie=bool((labels == TIE).any()) or any(item.truth == TIE for item in items),
        grades=[f"Grade {n + 1}" for n in range(grades)] if grades > 1 else [],
        reference=plan.columns.label,
        discard=plan.task.questions[0].discard,
    )
    columns = Columns(
        names, text=PAIR[0], other=PAIR[1], ids=ids, context=plan.columns.context, label=plan.columns.label
    )
    task = Task(show=(plan.task.show or [])[:-1], layout="narrow", questions=[question])
    return Plan(plan.read, task, columns, items, plan.truth_name)


def _sides(file: VoteFile, labels: pd.Series) -> Mapping[str, dict[str, str]]:
    """By item, the texts and the ids that any of its votes gives."""
    sides: dict[str, dict[str, str]] = {}
    for role, order in (("chosen", SIDES), ("rejected", SIDES[::-1])):
        for ending, columns in (("text", PAIR), ("id", PAIR_IDS)):
            if (cells := file.column(f"{role}_{ending}")) is None:
                continue
            rows = pd.DataFrame({"item": file.votes["item"], "side": labels.str[0], "cell": cells})
            for key, side, cell in rows.drop_duplicates().to_numpy(object).tolist():
                if cell and side in order:
                    sides.setdefault(key, {}).setdefault(columns[order.index(side)], cell)
    return sides
