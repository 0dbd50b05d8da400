"""Judgments from tables of ratings, comparisons and rankings, checked on the way."""

import numpy as np
import pandas as pd

from agreement.systems.judgments import FIELD, Judgments
from errors import UserError

SAMPLED = ("prompt", "worker")
WINNERS = {"a": 1.0, "left": 1.0, "b": 0.0, "right": 0.0, "tie": 0.5, "draw": 0.5}
MAX_PAIRS = 20_000_000


def ratings(frame: pd.DataFrame, lower_is_better: bool = False) -> Judgments:
    """From a row for each vote, with `system` and `score`. A blank score is no vote."""
    require(frame, "system", "score")
    votes = frame.assign(score=numbers(frame["score"])).dropna(subset="score")
    return Judgments("ratings", kept(votes, ["system"], ["score", "length"]), lower_is_better)


def comparisons(frame: pd.DataFrame) -> Judgments:
    """From a row for each vote, with the systems `a` and `b`, and `won` (1, 0 or 0.5) or `winner`.

    A `winner` is "a", "b", "tie" or the system's name. A blank one is no vote.
    """
    require(frame, "a", "b", "won" if "won" in frame else "winner")
    won = numbers(frame["won"]) if "won" in frame else _won(frame)
    if ((won < 0) | (won > 1)).any():
        raise UserError("The column won must hold 1 where a was preferred, 0 where b was, or 0.5 for a tie.")
    votes = frame.assign(won=won).dropna(subset="won")
    return Judgments("comparisons", kept(votes, ["a", "b"], ["won", "a_length", "b_length", "a_first"]))


def orders(frame: pd.DataFrame) -> Judgments:
    """From a row for each ranked output, with `system` and `rank`: the lowest is the best, and equal ones tie.

    The rows of one ranking share a `vote`, or else their prompt and worker. They may have `length`, and
    `position` on the screen. Or a row is a whole ranking, whose `order` lists the systems from the best,
    with an inner list for those that tie.
    """
    if "order" in frame and "rank" not in frame:
        frame = _listed(frame)
    require(frame, "system", "rank")
    keys = [name for name in (*SAMPLED, "vote") if name in frame]
    if not keys:
        raise UserError("The table needs a column named vote, prompt or worker, to tell its rankings apart.")
    ranked = frame.assign(rank=numbers(frame["rank"])).dropna(subset="rank")
    rows = kept(ranked, ["system"], ["rank", "vote", "length", "position"])
    rows["vote"] = rows.groupby(keys, dropna=False, observed=True).ngroup()
    if "vote" not in frame and rows.duplicated(["vote", "system"]).any():
        raise UserError(
            "A ranking has the same system twice. Add a column named vote to tell rankings apart."
        )
    a, b = _each_two(rows)
    votes = a.drop(columns=["system", "rank", "length", "position"], errors="ignore")
    votes = votes.assign(a=a["system"], b=b["system"], won=(np.sign(b["rank"] - a["rank"]) + 1) / 2)
    if "length" in rows:
        votes = votes.assign(a_length=a["length"], b_length=b["length"])
    if "position" in rows and rows["position"].notna().all():
        votes["a_first"] = a["position"] < b["position"]
    return Judgments("rankings", votes)


def require(frame: pd.DataFrame, *columns: str) -> None:
    for name in columns:
        if name not in frame:
            raise UserError(f"The table has no column named {name}. It needs {', '.join(columns)}.")


def numbers(column: pd.Series) -> pd.Series:
    """A column as floats, with NaN for blanks. Anything else is refused."""
    found = pd.to_numeric(column, errors="coerce").astype(float)
    odd = column[~np.isfinite(found) & column.notna()].astype(str)
    odd = odd[odd.str.strip() != ""]
    if len(odd):
        raise UserError(f"The column {column.name} must hold numbers, but has {odd.iloc[0]!r}.")
    return found


def kept(frame: pd.DataFrame, systems: list[str], others: list[str]) -> pd.DataFrame:
    """The columns that judgments have, with systems' names as text. A wholly blank prompt or worker goes."""
    if frame.empty:
        raise UserError("There are no votes to rank.")
    sampled = [name for name in SAMPLED if name in frame and frame[name].notna().any()]
    for name in [*systems, *sampled]:
        if blanks := int(frame[name].isna().sum()):
            raise UserError(f"The column {name} is blank in {blanks:,} of {len(frame):,} rows.")
    extra = [name for name in frame if name in others or str(name).startswith(FIELD)]
    return frame[[*sampled, *systems, *extra]].astype(dict.fromkeys(systems, "str")).reset_index(drop=True)


def _won(frame: pd.DataFrame) -> pd.Series:
    """Each vote as 1, 0 or 0.5, or NaN where it is blank."""
    codes, texts = pd.factorize(frame["winner"], use_na_sentinel=False)
    words = ["" if pd.isna(text) else str(text).strip().lower() for text in texts]
    won = np.array([WINNERS.get(word, np.nan) for word in words])[codes]
    winner = np.array([str(text) for text in texts], object)[codes]
    is_a, is_b = (winner == frame[side].astype("str").to_numpy(object) for side in "ab")
    # Systems may be called "a" and "b". Names are meant unless a side's word names neither system.
    is_side = (won == 0) | (won == 1)
    named = ~is_side if (is_side & ~is_a & ~is_b).any() else np.ones(len(won), bool)
    won[named & is_b], won[named & is_a] = 0, 1
    if (odd := np.isnan(won) & np.array([bool(word) for word in words], bool)[codes]).any():
        raise UserError(f"The winner {winner[odd][0]!r} is not a, b, tie or one of its row's two systems.")
    return pd.Series(won, frame.index)


def _listed(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each ranked output, from a row for each ranking."""
    rows = frame.dropna(subset="order").reset_index(drop=True)
    if not rows["order"].map(pd.api.types.is_list_like).all():
        raise UserError("The column order must hold lists of systems, the best first.")
    rows = rows.assign(vote=rows.index).explode("order").dropna(subset="order")
    rows = rows.assign(rank=rows.groupby("vote").cumcount().to_numpy()).explode("order")
    return rows.assign(system=rows["order"]).reset_index(drop=True)


def _each_two(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first and the second of each two rows that share a vote."""
    sizes = np.bincount(rows["vote"])
    pairs = int((sizes * (sizes - 1) // 2).sum())
    if not pairs:
        raise UserError("No ranking has two outputs in it.")
    if pairs > MAX_PAIRS:
        raise UserError(f"The rankings hold {pairs:,} pairs of outputs, and the most is {MAX_PAIRS:,}.")
    places = pd.DataFrame({"vote": rows["vote"], "row": np.arange(len(rows))})
    both = places.merge(places, on="vote").query("row_x < row_y")
    return rows.iloc[both["row_x"]].reset_index(drop=True), rows.iloc[both["row_y"]].reset_index(drop=True)
