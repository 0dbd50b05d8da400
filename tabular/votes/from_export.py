"""Takes the item, the worker and the questions that are wanted from a tool's export."""

import pandas as pd
from msgspec.structs import replace

from errors import UserError
from tabular.reading import BY_FILE, VoteReading
from tabular.table import Table, column_name
from tabular.votes.columns import ABOUT_ITEM, extras, is_by_file, must_choose, named_among, one_named
from tabular.votes.found import Found
from tabular.votes.keys import keys_of
from tabular.votes.purpose import LABEL_KEY, Purpose
from tabular.votes.tools.export import Cells, Export


def found_in(table: Table, tool: str, export: Export, reading: VoteReading, purpose: Purpose) -> Found:
    def frame(columns: Cells) -> pd.DataFrame:
        return pd.DataFrame(columns, index=export.rows, dtype=object)

    if not export.rows or not export.answers:
        raise UserError(f"{table.name} holds no votes.")
    naming = export.items | export.fields | export.items
    items = named_among(table, "item", reading.item, naming) if reading.item else list(naming)[:1]
    if reading.worker and not is_by_file(reading, list(map(column_name, export.workers))):
        worker = one_named(table, "worker", reading.worker, [*export.workers, BY_FILE])
    else:
        worker = next(iter(export.workers), "")
    questions = _questions(table, export, reading, purpose)

    fields = {column_name(name): cells for name, cells in export.fields.items()}
    about = {role: fields[name] for role, name in extras(fields, ABOUT_ITEM, ()).items()}
    more = {"seconds": export.seconds, "stamp": export.stamps}
    votes = frame(about | {role: cells for role, cells in more.items() if cells})
    votes["item"] = keys_of(table, frame({name: naming[name] for name in items})).to_numpy()
    votes["worker"] = export.workers.get(worker, "")
    label = ",".join(questions.values()) if len(questions) == 1 else ""
    return Found(
        table,
        votes,
        frame({key: export.answers[name] for key, name in questions.items()}),
        frame(export.fields),
        replace(reading, item=",".join(items), worker=worker, label=label),
        tool=tool,
        kinds={key: export.kinds[name] for key, name in questions.items()},
        local_items=export.local_items and not reading.item,
        local_workers=export.local_workers and not reading.worker,
        rejected=export.rejected,
        choices={"item": list(naming), "worker": list(export.workers), "label": list(export.answers)},
        span_fields={
            key: export.span_fields[name] for key, name in questions.items() if name in export.span_fields
        },
        counting=export.counting,
        has_unread=export.has_unread,
    )


def _questions(table: Table, export: Export, reading: VoteReading, purpose: Purpose) -> dict[str, str]:
    """By the key that it gets, each of the export's questions that is read."""
    names = list(export.answers)
    closed = [name for name in names if export.kinds[name] != "text"] or names
    if purpose.questions and {asked.kind for asked in purpose.questions.values()} == {"spans"}:
        closed = [name for name in names if export.kinds[name] == "spans"] or closed
    # The one closed question is the study's main one, whatever remarks stand beside it.
    main = {LABEL_KEY: closed[0]} if len(closed) == 1 else {}
    if by_key := purpose.in_columns(names, reading):
        is_meant = LABEL_KEY in (purpose.questions or ()) and closed[0] not in by_key.values()
        return by_key | (main if is_meant else {})
    if reading.label:
        return {purpose.main_key(table.name): one_named(table, "label", reading.label, names)}
    if purpose.questions is None:
        rest = [name for name in names if name not in main.values()]
        return main | {f"{name} 2" if name in main else name: name for name in rest}
    if len(closed) > 1:
        raise must_choose(table, "label", closed)
    return {purpose.main_key(table.name): closed[0]}
