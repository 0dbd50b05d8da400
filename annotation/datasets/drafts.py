"""What an importer hands over to be stored. The fields are those of the models of the same names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, TypedDict

from annotation.datasets.columns import Columns
from annotation.datasets.recipe import Recipe
from annotation.media.sources import Source


class ItemDraft(NamedTuple):
    key: str
    fields: dict[str, str]
    thread: str = ""
    truth: str = ""
    split: str = ""
    gap_seconds: float | None = None
    mirrored: bool = False
    media: dict[str, str] | None = None


class ThreadDraft(NamedTuple):
    key: str
    title: str
    intro: str
    started_at: float | None


class QuestionDraft(NamedTuple):
    key: str
    thread: str
    text: str
    answered: bool
    asked_at: float | None
    # A string is JSON already, which spares a large import from building a dict for each question.
    facts: Mapping[str, float] | str = {}


class FunnelStep(TypedDict):
    step: str
    unit: str
    removed: int
    left: int
    # Only for a filter that can be loosened: its flag, and how many more would pass without it alone.
    option: NotRequired[str]
    would_add: NotRequired[int]
    # Up to three short texts that it removed.
    examples: NotRequired[list[str]]


class StatisticsTable(TypedDict):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


@dataclass
class DatasetDraft:
    columns: Columns
    items: list[ItemDraft]
    files: list[str]
    funnel: list[FunnelStep]
    notes: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    tables: list[StatisticsTable] = field(default_factory=list)
    truth_name: str = ""
    source: str = "table"
    threads: list[ThreadDraft] = field(default_factory=list)
    questions: list[QuestionDraft] = field(default_factory=list)
    # How its tables were read. It is stored beside the columns.
    recipe: Recipe | None = None
    # By item and column, the files that are still to be cleaned.
    sources: dict[str, dict[str, Source]] = field(default_factory=dict)
    # Kept from before they were, so that an import is known by its files alone.
    known_fingerprints: tuple[str, str] | None = None

    @property
    def kind(self) -> str:
        return "pairs" if self.columns.pair else "texts"
