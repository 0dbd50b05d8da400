"""Keeps the columns of a file of votes that name its systems and prompts, so that its study can be ranked."""

import dataclasses
import json
from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd
from msgspec.structs import replace

from annotation.imports.plan import Plan
from annotation.questions.ranked import ranked_questions
from annotation.questions.systems import ITEM, UNMARKED, Systems
from annotation.studies.system_guessing import NOUNS, prompt_among
from tabular.labels import as_number
from tabular.systems.roles import PAIRS, PROMPTS
from tabular.table import Table, column_name
from tabular.votes import VoteFile, mqm
from tabular.votes.keys import cells_in, key_of
from tabular.winners import SIDES, side_named

# By item, its cell in a column.
Cells = dict[str, str]
DOCUMENTS = PROMPTS[-1][1:]
WANTED = {*NOUNS, *(name for names in (*PAIRS, *PROMPTS) for name in names)}


def with_systems(plan: Plan, tables: Sequence[Table]) -> Plan:
    """The plan with those columns and a table `systems`, if the file plainly has them. Workers see no system."""
    file = plan.read.file
    columns = _of_items(file)
    if not (names := _sides(plan, columns) or _only_system(columns)):
        return plan
    kept = {name: columns[name] for name in names.values()}
    prompt = prompt_among(columns)
    if prompt.startswith("seg") and (document := next((name for name in DOCUMENTS if name in columns), "")):
        # Segments may be numbered anew in each document.
        parts, prompt = (columns[document], columns[prompt]), "prompt_id"
        columns[prompt] = {key: key_of([part.get(key, "") for part in parts]) for key in parts[1]}
    kept |= {prompt: columns[prompt]} if prompt else {}
    if file.table.layout == mqm.NAME and (unmarked := _unmarked(file, tables, columns)):
        kept[UNMARKED] = unmarked
    show = [field for field in plan.task.show or [] if field.column not in names.values()]
    task = replace(plan.task, show=show, systems=(systems := Systems(names=names, prompt=prompt)))
    if not ranked_questions(task, systems) or set(names.values()) & set(task.columns):
        return plan
    if UNMARKED in kept:
        file.notes.append(
            f"So the study cannot rank its systems: `turnout rank {file.name}` counts every error."
        )
    else:
        file.notes.append(f"The report ranks the systems in {' and '.join(names.values())}.")
    return dataclasses.replace(
        plan,
        task=task,
        columns=replace(plan.columns, names=list(dict.fromkeys([*plan.columns.names, *kept]))),
        items=[
            item._replace(
                fields=item.fields | {n: cells[item.key] for n, cells in kept.items() if item.key in cells}
            )
            for item in plan.items
        ],
    )


def _of_items(file: VoteFile) -> dict[str, Cells]:
    """The columns that have a usual name for a system or a prompt, and one value for each item."""
    found: dict[str, Cells] = {}
    for name in WANTED.intersection(column_name(str(other)) for other in file.others):
        rows = pd.DataFrame({"item": file.votes["item"], "cell": file.column(name)}).drop_duplicates()
        if rows["item"].is_unique:
            found[name] = {key: cell for key, cell in rows.to_numpy(object).tolist() if cell}
    if len(parts := list(map(column_name, file.item_columns))) > 1 and WANTED.intersection(parts):
        split = {key: cells_in(key) for key in file.votes["item"].unique()}
        for place, name in enumerate(parts):
            found[name] = {key: cells[place] for key, cells in split.items() if len(cells) == len(parts)}
    return found


def _sides(plan: Plan, columns: Mapping[str, Cells]) -> dict[str, str]:
    """By each of the two labels that say which side won, the column of that side's system."""
    pairs = [pair for pair in PAIRS if set(pair) <= set(columns)]
    # Another two columns may number the systems that two name.
    pairs = [pair for pair in pairs if not all(map(as_number, set(columns[pair[0]].values())))] or pairs
    if len(pairs) != 1:
        return {}
    [pair], labels = pairs, [label for question in plan.task.questions for label in question.labels()]
    sides = {column_name(label): side for label in labels if (side := side_named(label, pair)) in list(SIDES)}
    if sorted(sides.values()) != list(SIDES):
        return {}
    return {label: pair[SIDES.index(side)] for label, side in sorted(sides.items(), key=lambda each: each[1])}


def _only_system(columns: Mapping[str, Cells]) -> dict[str, str]:
    name = next((noun for noun in NOUNS if noun in columns), "")
    return {ITEM: name} if name and len(set(columns[name].values())) > 1 else {}


def _unmarked(file: VoteFile, tables: Sequence[Table], columns: Mapping[str, Cells]) -> Cells:
    """By item, how many more errors an MQM file lists than its votes have spans, where the two differ."""
    parts = [name for name in ("system", "doc", "seg_id") if name in columns]
    listed: Counter[tuple[str, ...]] = Counter()
    for table in filter(mqm.fits, tables):
        rows = zip(table.column("category"), *map(table.column, parts), strict=True)
        listed.update(
            tuple(map(str.strip, cells)) for category, *cells in rows if category.casefold() != "no-error"
        )
    marked: Counter[str] = Counter()
    for key, cell in zip(file.votes["item"], file.answers.iloc[:, 0], strict=True):
        marked[key] += len({json.dumps(span) for span in json.loads(cell or "[]")})
    lacking = {
        key: listed[tuple(columns[name].get(key, "") for name in parts)] - n for key, n in marked.items()
    }
    return {key: str(count) for key, count in lacking.items() if count}
