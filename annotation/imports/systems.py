"""Keeps the columns of a file of votes that name its systems and prompts, so that its study can be ranked.

The study ranks them unasked only where it would read each answer as `turnout rank FILE` does.
"""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd
from msgspec.structs import replace

from annotation.imports.plan import Plan
from annotation.questions.ranked import Part, ranked_questions
from annotation.questions.systems import ITEM, Systems
from annotation.studies.system_guessing import NOUNS
from errors import UserError
from tabular.labels import as_number
from tabular.systems.cells import Cells
from tabular.systems.names import one_name_each, sharing_categories
from tabular.systems.reading import SystemsReading
from tabular.systems.roles import PAIRS, PROMPTS, RANKS, names_in, usual_pair, usual_prompt
from tabular.systems.scores import bare_numbers
from tabular.systems.verdicts import outcomes
from tabular.table import Table, column_name
from tabular.votes import VoteFile
from tabular.votes.keys import cells_in
from tabular.winners import SIDES, side_named

WANTED = {*NOUNS, *(name for names in (*PAIRS, *PROMPTS) for name in names)}
# The field of a prompt that several columns name together.
JOINED = "prompt_id"


def with_systems(plan: Plan) -> Plan:
    """The plan with those columns and a table `systems`, if the file plainly has them. Workers see no system."""
    file = plan.read.file
    items = _of_items(file)
    names = _sides(plan, items) or _only_system(items)
    if not names or set(names.values()) & {name for each in plan.task.questions for name in each.columns()}:
        return plan
    prompt, prompts = _prompts(file, items, [*names.values(), "turn"])
    show = [field for field in plan.task.show or [] if field.column not in names.values()]
    task, systems = replace(plan.task, show=show), Systems(names=names, prompt=prompt)
    if not (parts := [part for group in ranked_questions(task, systems).values() for part in group]):
        return plan
    kept = _spelled_alike(file, items[list(names.values())], prompts)
    if not all(_is_plain(part, file, kept) for part in parts):
        file.notes.append(
            "The answers could be scored in two ways, so to rank the systems give the file to `turnout rank`."
        )
        return plan
    file.notes.append(f"The report ranks the systems in {' and '.join(names.values())}.")
    places = [part.question.key for part in parts if _holds_places(part, file)]
    task = replace(task, systems=replace(systems, lower_is_better=places))
    if prompt:
        kept[prompt] = prompts
    fields = {
        key: {name: cell for name, cell in row.items() if cell} for key, row in kept.to_dict("index").items()
    }
    return dataclasses.replace(
        plan,
        task=task,
        columns=replace(plan.columns, names=list(dict.fromkeys([*plan.columns.names, *map(str, kept)]))),
        items=[item._replace(fields=item.fields | fields[item.key]) for item in plan.items],
    )


def _of_items(file: VoteFile) -> pd.DataFrame:
    """By item, its cell in each column that is part of its key, or has a usual name for a system or a prompt."""
    found: dict[str, Mapping[str, str]] = {}
    for name in (name for name in map(column_name, map(str, file.others)) if name in WANTED):
        rows = pd.DataFrame({"item": file.votes["item"], "cell": file.column(name)}).drop_duplicates()
        if rows["item"].is_unique:
            found[name] = dict(rows.to_numpy(object).tolist())
    if len(parts := file.item_columns) > 1 and WANTED.intersection([*parts, *found]):
        split = {key: cells_in(key) for key in file.votes["item"].unique()}
        for place, name in enumerate(parts):
            found[name] = {key: cells[place] for key, cells in split.items() if len(cells) == len(parts)}
    return pd.DataFrame(found, file.votes["item"].unique() if found else None, dtype=object).fillna("")


def _as_cells(frame: pd.DataFrame) -> Cells:
    rows = frame.to_numpy(object).tolist()
    return Cells(Table("", list(map(str, frame)), rows, list(range(len(rows)))))


def _sides(plan: Plan, items: pd.DataFrame) -> dict[str, str]:
    """By each of the two labels that say which side won, the column of that side's system."""
    try:
        pair = usual_pair(_as_cells(items), SystemsReading(winner="winner"))
    except UserError:
        return {}
    if not pair:
        return {}
    labels = [label for question in plan.task.questions for label in question.labels()]
    sides = {column_name(label): side for label in labels if (side := side_named(label, pair)) in list(SIDES)}
    if sorted(sides.values()) != list(SIDES):
        return {}
    return {label: pair[SIDES.index(side)] for label, side in sorted(sides.items(), key=lambda each: each[1])}


def _only_system(items: pd.DataFrame) -> dict[str, str]:
    name = next((noun for noun in NOUNS if noun in items), "")
    return {ITEM: name} if name and len(set(items[name]) - {""}) > 1 else {}


def _prompts(file: VoteFile, items: pd.DataFrame, others: list[str]) -> tuple[str, pd.Series]:
    """The name of a field for the items' prompts, and its cells. Without a usual name, it is the rest of their key."""
    cells, columns = _as_cells(items), []
    with suppress(UserError):
        columns = names_in(cells, usual_prompt(cells, SystemsReading()))
    columns = columns or [name for name in file.item_columns if name in items and name not in others]
    if not columns:
        return "", items.index.to_series()
    if len(columns) == 1 and columns[0] in WANTED:
        return columns[0], items[columns[0]]
    return JOINED, cells.ids(columns).astype(object).set_axis(items.index)


def _spelled_alike(file: VoteFile, systems: pd.DataFrame, prompts: pd.Series) -> pd.DataFrame:
    """By item, its systems, each in one spelling throughout."""
    cells, places = _as_cells(systems), systems.index.get_indexer(pd.Index(file.votes["item"]))
    roles = ["a", "b"] if systems.shape[1] > 1 else ["system"]
    columns = sharing_categories([cells.ids([name]) for name in cells.header])
    votes = (
        pd.DataFrame(dict(zip(roles, columns, strict=True))).assign(prompt=prompts.to_numpy()).take(places)
    )
    votes = one_name_each(cells, votes.assign(worker=file.votes["worker"].to_numpy()))
    file.notes.extend(cells.notes)
    by_item = votes.loc[~votes.index.duplicated(), roles].sort_index().to_numpy(object)
    return pd.DataFrame(by_item, systems.index, systems.columns)


def _is_plain(part: Part, file: VoteFile, systems: pd.DataFrame) -> bool:
    """Whether the question scores its answers as the reader of files does. A winner `A` may be a system's name."""
    if not (scores := part.judging.scores):
        return True
    if part.judging.kind == "ratings":
        numbers = bare_numbers(list(scores))
        return all(float(as_number(numbers[label]) or "nan") == score for label, score in scores.items())
    rows = systems.loc[file.votes["item"]].assign(winner=file.answers[part.question.key].to_numpy())
    cells = _as_cells(rows := rows.drop_duplicates())
    a, b, winner = cells.header
    try:
        won = outcomes(
            cells,
            SystemsReading(a=a, b=b, winner=winner),
            *sharing_categories([cells.ids([a]), cells.ids([b])]),
        )
    except UserError:
        return False
    return np.array_equal(won, rows[winner].map(scores).to_numpy(float), equal_nan=True)


def _holds_places(part: Part, file: VoteFile) -> bool:
    """Whether the answers are places in a ranking, of which the lowest is the best."""
    return part.judging.kind == "ratings" and bool(
        {part.question.key, column_name(file.reading.label)} & set(RANKS)
    )
