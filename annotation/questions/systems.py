"""Which systems wrote the texts that a study judges, and how they are ranked."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from tabular.table import column_name

# In `names`, it stands for the output of an item that has just one, whether or not the data has its text.
ITEM = "item"
MAX_METRICS, MAX_BREAKDOWNS, MAX_WEIGHT = 50, 10, 1e6


class Systems(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A study file's table `systems`. It bears only on the figures, so it can change at any time."""

    # The column that tells prompts apart. Without one, each thread is a prompt, or else each item.
    prompt: str = ""
    # By column of outputs, the column that names the system. A compared column that has none names itself.
    # Where a choice is between outputs, as in imported votes, its options stand for their columns.
    names: dict[str, str] = {}
    # The keys of the questions, and the metrics, on which a low number is the good one.
    lower_is_better: list[str] = []
    # Penalties for error spans, in place of MQM's: by severity, by category, or by "severity/category".
    weights: dict[str, Annotated[float, Meta(ge=0, le=MAX_WEIGHT)]] = {}
    # Columns of automatic scores. Where an item has `output_2`, that output's `bleu` is in `bleu_2`.
    metrics: Annotated[list[str], Meta(max_length=MAX_METRICS)] = []
    # Columns that the report breaks the ranking down by.
    by: Annotated[list[str], Meta(max_length=MAX_BREAKDOWNS)] = []

    def columns(self) -> list[str]:
        """The columns that say which system wrote what, and of which prompt."""
        return [*self.names.values(), *filter(None, [self.prompt])]


class Judging(NamedTuple):
    """What a question's answers say about systems."""

    kind: Literal["ratings", "errors", "comparisons", "rankings"]
    # The outputs that an answer is about. Empty where that is whichever output the question stands with.
    outputs: tuple[str, ...] = ()
    # By answer, its score, or for a comparison the first output's share of the win. None where it is a number.
    scores: Mapping[str, float] | None = None
    # What a reader must be told of those.
    note: str = ""


def spell_systems(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with the columns in `systems` as a dataset spells them. One name is that of the item's system."""
    if not isinstance(table := settings.get("systems"), dict):
        return settings

    def spelled(given: Any) -> Any:
        if isinstance(given, dict):
            return {column_name(name): spelled(value) for name, value in given.items()}
        if isinstance(given, list):
            return list(map(spelled, given))
        return column_name(given) if isinstance(given, str) else given

    if isinstance(table.get("names"), str):
        table = table | {"names": {ITEM: table["names"]}}
    named = {name: spelled(table[name]) for name in ("prompt", "names", "metrics", "by") if name in table}
    return settings | {"systems": table | named}


def metric_column(metric: str, output: str, columns: Collection[str], is_alone: bool) -> str:
    """The column that has a metric for one output, or "". `is_alone` says that the item has no other."""
    own = [f"{metric}_{output}", f"{output}_{metric}", f"{metric}_{output.rpartition('_')[2]}"]
    return next((name for name in [*own, *([metric] if is_alone else [])] if name in columns), "")
