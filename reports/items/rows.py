"""What the table of items shows of some of its rows."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import polars as pl

from annotation.adjudication.sources import Source
from annotation.models import Item
from annotation.work.items import showing
from reports.items import marks
from reports.items.answers import decoded
from reports.items.query import FIELD, Query
from reports.items.selecting import Selection
from reports.items.table import Table
from reports.items.wording import Field, in_words, seen_fields
from reports.render.items import cut
from reports.systems.naming import option_names

QUESTIONS_IN_SIGHT, FIELDS_IN_SIGHT = 3, 3
# In characters.
LONGEST_FIELD, LONGEST_ANSWER = 220, 70


class Said(NamedTuple):
    """An answer by one who is not of the crowd, or by the worker whom the table is filtered by."""

    kind: str
    name: str
    answer: Any
    words: str
    # From the final answer.
    differs: bool = False


class Cell(NamedTuple):
    """What one question came to on one item."""

    key: str
    # Empty where there is no final answer.
    final: str
    outcome: str
    answers: int
    # The commonest answers in words, each after its count, and how many votes gave another.
    tally: list[tuple[int, str]]
    more: int
    is_disputed: bool
    others: list[Said]


class Row(NamedTuple):
    item: Item
    round: int
    fields: list[Field]
    # Those that the table is filtered or sorted by.
    extras: list[tuple[str, str]]
    cells: list[Cell]
    # The keys of questions that are in dispute, and have no column.
    also_disputed: list[str]
    flags: int
    comments: int
    skips: int


def sources_in_sight(table: Table, query: Query) -> list[Source]:
    """The questions that get a column: those that the query names, and without a choice of one, the first few."""
    about, _, sorted_by = query.sort.removeprefix("-").partition(".")
    named = [query.question, *(name for about, name, _ in query.conditions if about != FIELD)]
    named += ["" if about == FIELD else sorted_by, *([] if query.question else table.sources)]
    keys = [key for key in dict.fromkeys(named) if key in table.sources][:QUESTIONS_IN_SIGHT]
    return [source for key, source in table.sources.items() if key in keys]


def rows_shown(selection: Selection, rows: pl.Series, sources: list[Source]) -> list[Row]:
    table, query = selection.table, selection.query
    # An index that is out of date may have an item that has since gone.
    found = Item.objects.in_bulk(table.ids.gather(rows).to_list())
    items = {row: found[id_] for row, id_ in zip(rows, table.ids.gather(rows), strict=True) if id_ in found}
    narrowed = table.narrowed(list(found))
    columns = [cells_of(narrowed, source, items, selection) for source in sources]
    flags, comments = (Counter(of(table.study, among=list(found))) for of in (marks.flagged, marks.commented))
    skips = Counter(item_id for item_id in marks.skipped(table.study, table.rounds) if item_id in found)
    hidden = {
        source.question.key: table.part("verdicts", source)["disagreement"]
        for source in selection.compared
        if source not in sources
    }
    named = [name for about, name, _ in query.conditions if about == FIELD]
    # A title names the system too, but not every output is in sight.
    named += table.system_columns if len(table.system_columns) == 1 else []
    named.append(query.sort.removeprefix("-").partition(f"{FIELD}.")[2])
    view, shown = max((each.study for each in table.sources.values()), key=lambda each: each.round), []
    for row, item in items.items():
        fields = _fields_in_sight(seen_fields(view, item, table.withheld))
        others = [name for name in dict.fromkeys(named) if name in table.columns and name in item.fields]
        extras = [(name, cut(item.fields[name], LONGEST_ANSWER)) for name in others]
        shown.append(
            Row(
                item,
                table.part("items")["round"][row],
                fields,
                [extra for extra in extras if extra[0] not in [field.column for field in fields]],
                [cells[row] for cells in columns],
                [key for key, disagreement in hidden.items() if disagreement[row] > 0],
                *(counts[item.id] for counts in (flags, comments, skips)),
            )
        )
    return shown


def _fields_in_sight(fields: list[Field]) -> list[Field]:
    """The first few, cut short. A context gives way to the texts that are judged."""
    kept = sorted(fields, key=lambda field: field.is_context)[:FIELDS_IN_SIGHT]
    length = {True: LONGEST_FIELD // 2, False: LONGEST_FIELD}
    return [
        field._replace(text=cut(field.text, length[field.is_context])) for field in fields if field in kept
    ]


def cells_of(
    table: Table, source: Source, items: dict[int, Item], selection: Selection | None = None
) -> dict[int, Cell]:
    """By row. With a `selection` they are cut to the table's width, and have its worker's answers."""
    study, question = source
    shown = {row: showing(study, item) for row, item in items.items()}

    def words(answer: Any, row: int) -> str:
        text = in_words(study, question, answer, shown[row], option_names(study, question, items[row]))
        return cut(" ".join(text.split()), LONGEST_ANSWER) if selection else text

    others = defaultdict(list)
    for row, kind, name, answer, differs in _said(table, source, list(items), selection):
        others[row].append(Said(kind, name, decoded(answer), words(decoded(answer), row), differs))
    cells = {}
    verdicts = table.verdicts(source).hstack(table.part("tallies", source))[list(items)]
    for row, verdict in zip(items, verdicts.to_dicts(), strict=True):
        tally = [(count, words(answer, row)) for count, answer in decoded(verdict["tally"]) or []]
        answers = verdict["answers"] or 0
        cells[row] = Cell(
            question.key,
            "" if verdict["final"] is None else words(decoded(verdict["final"]), row),
            verdict["outcome"],
            answers,
            tally,
            answers - sum(count for count, _ in tally),
            verdict["disagreement"] > 0,
            others[row],
        )
    return cells


def _said(
    table: Table, source: Source, rows: list[int], selection: Selection | None
) -> list[tuple[int, str, str, str, bool]]:
    """The row, kind, name and answer of each `Said`, and whether it differs."""
    is_shown, said = pl.col("row").is_in(rows), []
    if selection and (worker := selection.worker) and not worker.is_expert:
        votes = selection.answers("vote", source).filter(is_shown).select("row", "answer").rows()
        said += [(row, "worker", table.name_of(worker), answer, False) for row, answer in votes]
    if (others := table.others(source).filter(is_shown)).is_empty():
        return said
    others = table.against_final(source, others)
    experts = table.study.workers.in_bulk(others.filter(kind="expert")["who"].unique().to_list())
    names = {
        "known": {0: "Known label"},
        "expert": {id_: table.name_of(worker) for id_, worker in experts.items()},
        "model": dict(table.part("raters", source).filter(kind="model").select("who", "name").rows()),
    }
    for row, kind, who, answer, differs in others.select("row", "kind", "who", "answer", "differs").rows():
        said.append((row, kind, names[kind].get(who, "An expert"), answer, differs))
    return said
