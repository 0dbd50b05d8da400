"""MQM penalties: what the errors that a worker marked in an output add up to."""

import math
import re
from collections.abc import Mapping

import pandas as pd

from agreement.systems.building import SAMPLED, kept, require
from agreement.systems.judgments import FIELD, Judgments
from errors import UserError

# Those of Freitag and others (2021), with what Google's scorer, Marot, adds for later years.
MQM_WEIGHTS = {
    "critical": 5.0,
    "major": 5.0,
    "minor": 1.0,
    "trivial": 0.1,
    "neutral": 0.0,
    "no-error": 0.0,
    # A test of the rater's attention.
    "hotw-test": 0.0,
    "minor/punctuation": 0.1,
    "non-translation": 25.0,
    # These are not the system's errors. The "source error" of earlier years had no weight of its own.
    "source issue": 0.0,
    "creative reinterpretation": 0.0,
}
SEVERITIES = ("critical", "major", "minor", "trivial")
HARMLESS = ("neutral", "noerror", "hotwtest")

Path = tuple[str, ...]


def errors(frame: pd.DataFrame, weights: Mapping[str, float] | None = None) -> Judgments:
    """From a row for each error, with `prompt`, `system`, `severity` and perhaps `category`.

    An output without errors needs a row too, whose severity is "no-error", or blank along with its category.
    The rows of one prompt, system and worker add up to one vote, unless a column `vote` tells several apart.
    `weights` are laid over MQM's, by severity, by category or by "severity/category".
    """
    require(frame, "prompt", "system", "severity")
    rows = kept(frame, ["system"], ["severity", "category", "length", "vote"])
    labels = rows.reindex(columns=["severity", "category"]).astype("str").fillna("")
    kinds = labels.groupby(["severity", "category"])
    table = Weights(weights or {})
    rows["score"] = pd.Series([table.of(*kind) for kind in kinds.size().index]).to_numpy()[kinds.ngroup()]
    keys = [name for name in (*SAMPLED, "system", "vote") if name in rows]
    carried = {name: "first" for name in rows if name == "length" or name.startswith(FIELD)}
    votes = rows.groupby(keys, sort=False, dropna=False, observed=True).agg({"score": "sum", **carried})
    votes = votes.reset_index().drop(columns="vote", errors="ignore")
    notes = tuple(f"The weight for “{name}” matched no error." for name in table.unused.values())
    return Judgments("errors", votes, lower_is_better=True, notes=notes)


class Weights:
    """MQM's weights, with a user's laid over them. Case, spaces and punctuation in a name do not count."""

    def __init__(self, given: Mapping[str, float]) -> None:
        for name, weight in given.items():
            if not isinstance(weight, int | float) or not math.isfinite(weight) or weight < 0:
                raise UserError(f"The weight of {name} must be a number, 0 or more.")
        self.given = {_path(name): float(weight) for name, weight in given.items()}
        self.unused = {_path(name): name for name in given if _path(name) not in map(_path, MQM_WEIGHTS)}
        self.weights = {_path(name): weight for name, weight in MQM_WEIGHTS.items()} | self.given

    def of(self, severity: str, category: str = "") -> float:
        """The penalty for one error: by severity and category, or else by category, or else by severity."""
        level, kind = _path(severity), _path(category)
        if not level and kind in ((), ("noerror",)):
            return 0.0
        # Any run of a category's levels names it. The longest comes first, and then the deepest.
        parts = [
            kind[start : start + n] for n in range(len(kind), 0, -1) for start in range(len(kind) - n, -1, -1)
        ]
        names = [level + part for part in parts]
        # A remark that is no error costs nothing, whatever it is about.
        by_category = [] if level and level[0] in HARMLESS else parts
        is_known = not level or level in self.weights
        usual = [*names, *by_category, level] if is_known else []
        for table, keys in ((self.given, names + by_category), (self.weights, usual)):
            for key in keys:
                if key in table:
                    self.unused.pop(key, None)
                    return table[key]
        # A study may have one label for both, such as "Accuracy/Major".
        if len(level) > 1 and (found := [part for part in level if (part,) in self.weights]):
            chosen = next((part for part in found if part in (*SEVERITIES, *HARMLESS)), found[0])
            return self.of(chosen, "/".join([*(part for part in level if part != chosen), *kind]))
        what = f"severity {severity!r}" if level else f"category {category!r}, whose severity is blank"
        raise UserError(f"There is no weight for the {what}. Give it one, or use major, minor or neutral.")


def _path(name: str) -> Path:
    """The levels of a name. "Minor/Non-translation!" gives ("minor", "nontranslation")."""
    levels = (re.sub(r"[\s_!.\-‐–]+", "", level) for level in re.split(r"[/:>\\|]", name.casefold()))
    return tuple(level for level in levels if level)
