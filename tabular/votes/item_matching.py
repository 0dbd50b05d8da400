"""Where votes come in several files or sheets, tells which of them are on the same item, or asks."""

import pandas as pd
from msgspec.structs import replace

from tabular.cells import SAMPLE, are_sentences
from tabular.reading import Unclear
from tabular.votes.columns import ABOUT_ITEM, OF_THE_VOTE
from tabular.votes.found import Found
from tabular.votes.tidying import respelled

# Of a file's items, the share that must come again under other ids for its ids to be its own.
RENUMBERED = 0.05


def match_items(found: Found, sources: pd.Series) -> None:
    """Give one key to an item that each file numbers in its own way. For a plain table, ask."""
    shown = _shown_by_tool(found, sources) if found.local_items else _text_of(found)
    if shown.columns.empty:
        return
    content = shown.groupby(list(shown), sort=False).ngroup().to_numpy()
    seen = pd.DataFrame(
        {"source": sources.to_numpy(), "item": found.votes["item"].to_numpy(), "content": content}
    )
    distinct = seen[(shown != "").any(axis=1).to_numpy()].drop_duplicates(["source", "item"])
    if not _is_renumbered(distinct, found.local_items):
        return
    if not found.local_items:
        raise Unclear(
            f"The files of {found.table.name} give one {found.reading.item} to different texts, or several to one",
            "item",
            {
                str(shown.columns[0]): "to match the items by their text",
                found.reading.item: "if that is right",
            },
        )
    # A text that a file has twice is two items in each.
    distinct = seen.drop_duplicates(["source", "item"])
    distinct = distinct.assign(turn=distinct.groupby(["source", "content"]).cumcount())
    firsts = distinct.drop_duplicates(["content", "turn"])
    # A file's name may be a person's, and so stays out of a key.
    again = firsts.groupby("item").cumcount()
    keys = firsts["item"].where(again == 0, firsts["item"] + ":" + (again + 1).astype(str))
    named = distinct.merge(firsts[["content", "turn"]].assign(key=keys), on=["content", "turn"])
    found.votes["item"] = seen.merge(named[["source", "item", "key"]], how="left")["key"].to_numpy()
    found.reading = replace(found.reading, item="")
    found.table.notes.append(
        "The files number their items differently, so items were matched by their content."
    )


def without_padding(found: Found, sources: pd.Series) -> None:
    """Take 4 for 004, as a spreadsheet that one person opened has dropped the zeros. No file may have both."""
    ids = found.votes["item"]
    padded = {
        id_.lstrip("0") or "0": id_
        for id_ in ids.unique().tolist()
        if id_[:-1][:1] == "0" and id_.isdecimal()
    }
    same = respelled(ids, padded)
    before, after = (pd.DataFrame({"id": each, "source": sources}).drop_duplicates() for each in (ids, same))
    if len(before) == len(after):
        found.votes["item"] = same.to_numpy()


def _text_of(found: Found) -> pd.DataFrame:
    """The first column that every file has, and that is named as a text or holds sentences."""
    shared = found.others.dropna(axis=1)
    named = [name for name in ABOUT_ITEM["text"] if name in shared]
    written = (name for name in map(str, shared) if not OF_THE_VOTE.fullmatch(name))
    return shared[
        named[:1] or [name for name in written if are_sentences(shared[name].head(SAMPLE).tolist())][:1]
    ]


def _shown_by_tool(found: Found, sources: pd.Series) -> pd.DataFrame:
    """The items' fields, without those that are a project's own: its assignee, or an index of its rows."""
    shared, files = found.others.dropna(axis=1), sources.to_numpy()

    count = len(set(zip(files, found.votes["item"], strict=True)))

    def is_own(cells: pd.Series) -> bool:
        per_file = cells.groupby(files).nunique()
        return bool((cells.str.isdecimal().all() and per_file.sum() == count) or (per_file == 1).all())

    kept = [name for name in shared if not is_own(shared[name])]
    return shared[kept] if kept else shared


def _is_renumbered(items: pd.DataFrame, is_exact: bool) -> bool:
    """Whether ids and contents, each once for its file, go apart where files have either in common.

    Unless contents are `is_exact`, a person may have edited a few.
    """
    if items.empty:
        return False
    clashing = items[items.groupby("item")["content"].transform("nunique") > 1]
    if len(clashing) and (is_exact or (clashing.groupby("content")["item"].nunique() > 1).any()):
        return True
    fewest = items["source"].value_counts().min()
    for same, other in (("item", "content"), ("content", "item")):
        shared = items.drop_duplicates(["source", same]).groupby(same)[other].agg(["size", "nunique"])
        shared = shared[shared["size"] > 1]
        if (shared["nunique"] > 1).sum() > max(len(shared) / 2, RENUMBERED * fewest):
            return True
    return False
