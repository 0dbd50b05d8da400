"""Gives each system and each worker one name, where a file spells it in several ways."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from errors import UserError
from tabular.labels import as_number, typed_key
from tabular.systems.cells import Cells, categories, labels_of, respelled

SYSTEM_COLUMNS = ("system", "a", "b")


def name_key(name: str) -> str:
    """What is the same in names that differ only by capitals, spacing or a full stop. 1.1 is not 1.10."""
    return name.strip() if as_number(name) else typed_key(name)


def sharing_categories(columns: Sequence[pd.Series]) -> list[pd.Series]:
    """The columns, each with the categories of all."""
    labels = [label for column in columns for label in labels_of(column)]
    starts = np.cumsum([0, *(len(column.cat.categories) for column in columns)])
    return [
        categories(labels, column.cat.codes.to_numpy(np.int64) + start, column.index)
        for column, start in zip(columns, starts[:-1], strict=True)
    ]


def one_name_each(cells: Cells, votes: pd.DataFrame) -> pd.DataFrame:
    """The votes with each system in its commonest spelling. Two that one vote or worker sets side by side stay two."""
    sides = [side for side in SYSTEM_COLUMNS if side in votes]
    spellings = defaultdict(list)
    for name in labels_of(votes[sides[0]]):
        spellings[name_key(name)].append(name)
    same: dict[str, str] = {}
    for group in (group for group in spellings.values() if group[1:]):
        counts = {name: sum(int((votes[side] == name).sum()) for side in sides) for name in group}
        used = sorted(filter(counts.get, group), key=lambda name: (-counts[name], name))
        if not used[1:]:
            continue
        names = " and ".join(map(repr, used))
        if _meet(votes, used):
            cells.notes.append(f"{names} were judged side by side, so they are ranked as different systems.")
        else:
            same |= dict.fromkeys(used, used[0])
            cells.notes.append(f"{names} were read as one system.")
    if not same:
        return votes
    return votes.assign(**{side: respelled(votes[side], lambda name: same.get(name, name)) for side in sides})


def one_worker_each(cells: Cells, votes: pd.DataFrame) -> pd.DataFrame:
    """Take Ann and ann for one person, unless both judged the same outputs."""
    if "worker" not in votes:
        return votes
    keys = pd.Series(
        {name: typed_key(name) for name in labels_of(votes["worker"]) if name[1:] and not as_number(name)},
        dtype=object,
    )
    if (alike := keys[keys.duplicated(keep=False)]).empty:
        return votes
    judged = [name for name in ("prompt", *SYSTEM_COLUMNS) if name in votes]
    theirs = votes.loc[votes["worker"].isin(alike.index), [*judged, "worker"]].drop_duplicates()
    theirs["key"] = theirs["worker"].astype("str").map(alike)
    alike = alike[~alike.isin(theirs.loc[theirs.duplicated([*judged, "key"]), "key"])]
    same: dict[str, str] = {}
    for _key, names in alike.groupby(alike).groups.items():
        same |= dict.fromkeys(names, str(names[0]))
        cells.notes.append(f"{' and '.join(map(repr, names))} were read as one worker.")
    return votes.assign(worker=respelled(votes["worker"], lambda name: same.get(name, name)))


def _meet(votes: pd.DataFrame, names: list[str]) -> bool:
    if "a" in votes:
        return bool((votes["a"].isin(names) & votes["b"].isin(names) & (votes["a"] != votes["b"])).any())
    key = ["vote"] if "vote" in votes else ["prompt", "worker"]
    if not set(key) <= set(votes):
        return False
    theirs = votes.loc[votes["system"].isin(names), [*key, "system"]].drop_duplicates()
    return bool(theirs.duplicated(key).any())


def spelled_as(name: str, votes: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """The votes of the judge or metric of this name, with each system spelled as in the people's votes."""
    theirs = set(labels_of(people["a" if "a" in people else "system"]))
    spelled = {name_key(system): system for system in sorted(theirs)}

    def spell(system: str) -> str:
        return system if system in theirs else spelled.get(name_key(system), system)

    sides = {
        side: respelled(votes[side].astype("category"), spell) for side in SYSTEM_COLUMNS if side in votes
    }
    if not any(theirs.intersection(labels_of(side)) for side in sides.values()):
        raise UserError(f"{name} has none of the systems that people judged, such as {min(theirs)[:60]!r}.")
    return votes.assign(**{side: column.array for side, column in sides.items()})
