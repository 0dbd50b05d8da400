"""Counts each vote once, and asks where repeats show that the item or the worker was misread."""

import re

import pandas as pd

from tabular.reading import BY_FILE, Unclear, VoteReading
from tabular.votes.columns import ABOUT_VOTE, DESCRIBING, OF_THE_VOTE
from tabular.votes.found import Found

LAST = "last"
PAIR = ["item", "worker"]
# People do vote twice. Past this share of the votes, something else tells them apart.
MOSTLY = 0.5
FEWEST = 6
# Columns that name a part of what was judged.
PART_OF_ITEM = re.compile(
    r"(model|system|response|summary|translation)(_?(id|name|[ab12]))?|turn|criterion|aspect|condition"
)
LONGEST_PART = 60


def once_each(found: Found, sources: pd.Series, reading: VoteReading) -> tuple[Found, int]:
    """The votes without repeats, of which the later wins, and how many were given with different answers."""
    if reading.repeats not in ("", LAST):
        raise Unclear(f"{reading.repeats!r} is not a way to count repeated votes", "repeats", [LAST])
    pair = found.votes[PAIR]
    repeated = pair.duplicated(keep=False).to_numpy()
    if not reading.item and not found.is_own:
        _check_parts(found)
    if not repeated.any():
        return found, 0
    groups = pair[repeated].groupby(PAIR, sort=False).ngroup().to_numpy()
    by_vote = found.answers[repeated].groupby(groups)
    conflicts = int((by_vote.nunique() > 1).any(axis=1).sum())
    if conflicts and not reading.repeats and repeated.sum() >= FEWEST:
        _check_repeats(found, sources, repeated.mean() > MOSTLY)
    # Another file may answer other questions.
    found.answers.iloc[repeated] = by_vote.transform("last").to_numpy()
    found.table.notes.append(
        f"Votes given more than once: {groups.max() + 1:,}, of which {conflicts:,} with different labels. "
        "The later row was kept."
    )
    return found.only(~pair.duplicated(keep="last")), conflicts


def _check_parts(found: Found) -> None:
    """Ask where rows of one item differ in a column such as `system`, whether or not any worker has two."""
    named = [str(name) for name in found.others if PART_OF_ITEM.fullmatch(str(name))]
    if found.reading.item and any(_varies(found, name, ["item"]) for name in named if _is_short(found, name)):
        raise _which_item(
            found, f"Rows of {found.table.name} with one {found.reading.item} are about different things"
        )


def _check_repeats(found: Found, sources: pd.Series, is_most: bool) -> None:
    share = "Most" if is_most else "Some"
    problem = f"{share} votes in {found.table.name} repeat another on the same item by the same worker"
    again = {"repeats": LAST}
    is_nameless = found.reading.worker in ("", BY_FILE) and found.reading.rows_are == "votes"
    if is_nameless and (names := [name for name in map(str, found.others) if _varies(found, name, PAIR)]):
        raise Unclear(f"{problem}, whom another column may name", "worker", names, again)
    if found.reading.item and _parts(found):
        raise _which_item(found, problem, again)
    if not is_most:
        return
    if not found.votes[PAIR].assign(source=sources.to_numpy()).duplicated().any():
        if found.reading.rows_are == "items" and found.reading.item:
            key = f"{BY_FILE},{found.reading.item}"
            raise Unclear(problem, "item", {key: "if each file or sheet has items of its own"}, again)
        raise Unclear(problem, "worker", {BY_FILE: "if each file has people of its own"}, again)
    raise Unclear(f"{problem}, so the item or the worker may be in other columns", "item", (), again)


def _which_item(found: Found, problem: str, otherwise: dict[str, str] | None = None) -> Unclear:
    choices = {",".join([found.reading.item, *_parts(found)]): "if those together name the item"}
    if not otherwise:
        choices[found.reading.item] = "if that alone does"
    return Unclear(problem, "item", choices, otherwise)


def _parts(found: Found) -> list[str]:
    """The other columns that name a part of the item, and as few more as tell the repeats apart.

    Another rating tells many apart too, and in the key it would put only those who agree on one item.
    """
    skipped = {*DESCRIBING, *(name for names in ABOUT_VOTE.values() for name in names)}
    names = [
        name for name in map(str, found.others) if name not in skipped and not OF_THE_VOTE.fullmatch(name)
    ]
    short = [name for name in names if _is_short(found, name)]
    parts = [name for name in short if PART_OF_ITEM.fullmatch(name)]
    cells = pd.concat([found.votes[PAIR], found.others[short].add_prefix("_")], axis=1)

    def repeats(more: list[str]) -> int:
        return int(cells.duplicated([*PAIR, *(f"_{name}" for name in more)]).sum())

    enough = repeats([]) // 10
    while (left := repeats(parts)) > enough:
        best = min(
            (name for name in short if name not in parts),
            key=lambda name: repeats([*parts, name]),
            default="",
        )
        if not best or repeats([*parts, best]) == left:
            return []
        parts.append(best)
    return [name for name in short if name in parts]


def _is_short(found: Found, name: str) -> bool:
    """Whether a column holds a few short names, and so neither texts nor an id for each vote."""
    cells = found.others[name].fillna("")
    return 2 * cells.nunique() <= len(cells) and bool(cells.head(1000).str.len().max() <= LONGEST_PART)


def _varies(found: Found, name: str, within: list[str]) -> bool:
    distinct = found.votes[within].assign(cell=found.others[name].to_numpy()).drop_duplicates()
    return bool(distinct.duplicated(within).any())
