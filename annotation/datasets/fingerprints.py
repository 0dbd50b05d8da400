"""The hash by which a dataset is recognised. That of a table has three parts, for three questions."""

import hashlib
import re
from typing import Any

import msgspec

from annotation.datasets.drafts import DatasetDraft, ItemDraft
from annotation.models import Dataset

# Whether release 0.1.0 would call it the same import: the columns that have a role, and the flags as typed.
# Its study files have this part, and so have those of a corpus.
AS_TOLD = slice(0, 16)
# Whether it gives the same study: the same items with the same roles, however they were saved and imported.
SAME_ITEMS = slice(16, 48)
# Whether it would be stored the same, to the letter.
SAME_IMPORT = slice(16, 64)
# A spreadsheet keeps 15 digits of a number, drops the point of a whole one, and has its own TRUE and FALSE.
RESPELLED = re.compile(r"(-?[0-9]{1,15}\.[0-9]{1,20})|True|False|true|false")


def fingerprints(draft: DatasetDraft) -> tuple[str, str]:
    """The fingerprint that release 0.1.0 gave to a draft, and today's, which starts as that does."""
    if draft.known_fingerprints:
        return draft.known_fingerprints
    as_told = _as_told(draft)
    if draft.source != Dataset.Source.TABLE:
        return as_told, as_told
    columns, roles = draft.columns, draft.recipe.roles if draft.recipe else {}
    shown = sorted({column for column, _ in columns.context})
    named = (
        columns.text,
        columns.other,
        shown,
        columns.label,
        roles.get("split") or "",
        roles.get("thread") or "",
    )
    items = _digest((named, [(item.key, _however_saved(item)) for item in draft.items]))
    if columns.made_for:
        # The items to rate are also those to mark.
        items = _digest((items, columns.made_for))
    if draft.sources:
        # No release has stored these files under `as_told`, which knows only their names.
        files = [
            {c: file.digest for c, file in sorted(draft.sources[item.key].items())} for item in draft.items
        ]
        as_told, items = _digest((as_told, files)), _digest((items, files))
    exact = _digest((columns.context, [(item.thread, sorted(item.fields.items())) for item in draft.items]))
    return as_told, as_told[AS_TOLD] + items[:32] + exact[:16]


def for_study_file(dataset: Dataset) -> str:
    """The part of a dataset's fingerprint that its studies' files carry."""
    is_whole_table = dataset.source == Dataset.Source.TABLE and dataset.columns.whole
    return dataset.fingerprint[SAME_ITEMS if is_whole_table else AS_TOLD]


def fits(carried: str, fingerprint: str) -> bool:
    """Whether a study file's fingerprint, which may be empty, is that of a dataset."""
    return fingerprint.startswith(carried) or fingerprint[SAME_ITEMS] == carried


def _as_told(draft: DatasetDraft) -> str:
    columns = draft.columns
    # Release 0.1.0 stored a table's label as it was typed.
    as_typed = draft.source == Dataset.Source.TABLE and columns.label and not columns.pair
    items = [
        (
            key,
            thread,
            columns.context_of(f),
            columns.text_of(f),
            f.get(columns.label, "").strip() if as_typed else truth,
            split,
            columns.options_of(key, f),
            gap,
        )
        for key, f, thread, truth, split, gap, _, _ in draft.items
    ]
    return _digest((draft.kind, draft.settings, draft.threads, draft.questions, items))


def _however_saved(item: ItemDraft) -> list[tuple[str, str]]:
    """An item's fields, spelled alike whether they come from a workbook or from text."""
    fields = []
    for column, cell in sorted(item.fields.items()):
        if found := RESPELLED.fullmatch(cell):
            cell = f"{float(cell):.15g}" if found[1] else cell.upper()
        fields.append((column, cell))
    return fields


def _digest(content: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()
