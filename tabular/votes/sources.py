"""Where votes come in several files or sheets, tells who cast them, or asks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from msgspec.structs import replace

from tabular.labels import as_number, typed_key
from tabular.reading import BY_FILE, Unclear, VoteReading
from tabular.table import Table
from tabular.votes.columns import is_by_file
from tabular.votes.found import Found
from tabular.votes.purpose import Purpose
from tabular.votes.tidying import respelled


def sources_of(found: Found, parts: Sequence[Table]) -> pd.Series:
    """For each vote, what its file or sheet goes by."""

    def spread(names: dict[str, str]) -> pd.Series:
        by_row = np.array([names[name] for name in found.table.row_files], dtype=object)
        return pd.Series(by_row[found.votes.index], found.votes.index, dtype=object)

    def repeats(sources: pd.Series) -> int:
        return int(pd.DataFrame({"item": found.votes["item"], "source": sources}).duplicated().sum())

    if not found.table.row_files:
        return pd.Series(parts[0].source, found.votes.index, dtype=object)
    sources = spread({part.name: part.source for part in parts})
    if all(part.source == part.path.parent.name for part in parts):
        # The folders may be batches, each with a file for each person.
        by_name = spread({part.name: part.path.stem for part in parts})
        return by_name if repeats(by_name) < repeats(sources) else sources
    return sources


def name_workers(found: Found, sources: pd.Series, reading: VoteReading, purpose: Purpose) -> None:
    """Name the workers after their files, where the files name none, or each numbers its own."""
    workers, is_alone = found.votes["worker"], sources.nunique() == 1
    is_nameless = (
        not found.reading.worker and found.reading.rows_are in ("", "votes") and (workers == "").any()
    )
    by_file = is_by_file(reading, [found.reading.worker])
    if is_nameless and is_alone and not by_file:
        if not purpose.predictions:
            raise Unclear(
                f"{found.table.name} does not say who voted", "worker", {BY_FILE: "if it is one person's"}
            )
        found.votes["worker"] = purpose.model or sources
    elif (
        by_file or is_nameless or (found.local_workers and not is_alone and _are_other_people(found, sources))
    ):
        # In a plain table, a column such as `user` is the worker only if an item has several rows in one file.
        has_several = (
            found.tool or pd.DataFrame({"item": found.votes["item"], "file": sources}).duplicated().any()
        )
        is_shared = (workers.groupby(sources.to_numpy()).transform("nunique") > 1).to_numpy() & bool(
            has_several
        )
        is_kept = (workers != "").to_numpy() & (is_nameless and not by_file)
        found.votes["worker"] = np.where(
            is_kept, workers, np.where(is_shared, sources + ":" + workers, sources)
        )
        found.reading = replace(found.reading, worker="" if is_kept.any() else BY_FILE)


def _are_other_people(found: Found, sources: pd.Series) -> bool:
    """Whether an id that stands in several files is another person's in each. It asks where that does not show."""
    votes = found.votes.reindex(columns=["worker", "item", "stamp"], fill_value="").assign(
        source=sources.to_numpy()
    )
    people = votes.drop_duplicates(["source", "worker"])
    if not people["worker"].duplicated().any():
        return False
    once = votes.drop_duplicates(["source", "worker", "item"])
    again = once[once.duplicated(["worker", "item"], keep=False)]
    if len(again) and (again["stamp"] != "").all():
        # The same vote was exported twice.
        if again.duplicated(["worker", "item", "stamp"], keep=False).mean() > 0.5:
            return False
        if not people["source"].duplicated().any():
            return True
    elif len(again) and not people["source"].duplicated().any() and _disagree(found):
        return True
    worker = people.loc[people["worker"].duplicated(), "worker"].iloc[0]
    raise Unclear(
        f"The user {worker} stands in several files, and {found.tool} numbers the users of each install anew",
        "worker",
        {found.reading.worker: "if that is one person", BY_FILE: "if each file has people of its own"},
    )


def _disagree(found: Found) -> bool:
    """Whether one id has different answers on one item."""
    distinct = pd.concat([found.votes[["worker", "item"]], found.answers.add_prefix("answer ")], axis=1)
    return bool(distinct.drop_duplicates().duplicated(["worker", "item"]).any())


def one_name_each(found: Found) -> None:
    """Take Ann and ann for one person, unless both voted on some item."""
    keys = pd.Series(
        {name: typed_key(name) for name in found.votes["worker"].unique() if name[1:]}, dtype=object
    )
    alike = keys[keys.duplicated(keep=False)]
    if alike.empty or found.is_own or found.tool:
        return
    theirs = found.votes.loc[found.votes["worker"].isin(alike.index), ["item", "worker"]].drop_duplicates()
    theirs["key"] = theirs["worker"].map(alike)
    apart = set(theirs.loc[theirs.duplicated(["item", "key"]), "key"])
    firsts = {key: name for name, key in alike.drop_duplicates().items()}
    same = {
        str(name): str(firsts[key]) for name, key in alike.items() if key not in apart and not as_number(key)
    }
    found.votes["worker"] = respelled(found.votes["worker"], same).to_numpy()
