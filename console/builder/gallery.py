"""The studies to start from: the files in `annotation/gallery`, fitted to a dataset, and the papers' presets."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.datasets.outputs import DESIGNS
from annotation.fields.recognising import format_of
from annotation.models import Dataset
from annotation.questions.compare import TIE
from annotation.questions.rank import MAX_RANKED
from annotation.studies.design import PRESETS, Design, checked, preset
from annotation.studies.fitting import fitted
from annotation.studies.for_outputs import design_for
from annotation.validation import BadDesign
from console.builder import guessing
from console.builder.media_gallery import media_starts
from console.builder.previewing import ITEMS_PREVIEWED

GALLERY = PRESETS.with_name("gallery")
MOST_LABELS_OFFERED = 50
TITLES = {
    "classify": "Classify",
    "tag": "Tag",
    "mark": "Mark spans",
    "rate": "Rate on several criteria",
    "compare": "Compare two answers",
    "compare_images": "Compare two images",
    "compare_audio": "Compare two clips",
    "rate_image": "Rate an image",
    "rate_audio": "Rate a clip",
    "transcribe": "Transcribe",
    "rank": "Rank",
    "rewrite": "Rewrite",
    "ama": "Which AMA question was answered?",
    "tweets": "Is the question rhetorical?",
}
PAPERS = {"ama": "Arumae, Qi and Liu (2017)", "tweets": "Zhuang and Riloff (2020)"}


@dataclass
class Start:
    title: str
    design: Design
    # The paper whose study it is, for a preset.
    paper: str = ""
    is_suggested: bool = False


class Guess:
    """What a dataset's columns hold: as they were imported, or else by their names."""

    def __init__(self, dataset: Dataset, with_labels: bool) -> None:
        columns = self.columns = dataset.columns
        rows = list(dataset.items.order_by("id").values_list("fields", flat=True)[: guessing.ROWS_LOOKED_AT])
        self.sample = {name: [row.get(name, "") for row in rows] for name in columns.names}
        self.has_threads = dataset.has_threads
        free = [
            name for name in guessing.showable(self.sample) if name not in (columns.label, *columns.media)
        ]
        self.rivals = columns.pair or guessing.rivals(free)[:MAX_RANKED]
        self.are_competing = bool(columns.pair) or guessing.are_competing(self.rivals)
        self.subject = columns.text or guessing.subject(self.sample, free)
        # Whoever named a text at import has also said what goes with it. One that was found by its name has not.
        was_named = columns.text and (dataset.settings.get("columns", {}).get("text") or not columns.whole)
        named = [] if was_named else [n for n in guessing.lead_ins(self.sample, free) if n != columns.text]
        if "question" in free and (self.are_competing or not columns.text):
            named.append("question")
        self.context = dict(columns.context) or {name: name.replace("_", " ") for name in named}
        truths = dataset.items.exclude(truth="").values_list("truth", flat=True)
        self.known = list(truths.distinct()[: MOST_LABELS_OFFERED + 1]) if with_labels else []

    def labels(self) -> list[str]:
        """The known labels, if they would do as options."""
        labels = sorted({" ".join(label[:200].split()) for label in self.known} - {""})
        return labels if 1 < len(labels) <= MOST_LABELS_OFFERED else []

    def allows_tie(self) -> bool:
        """Known winners without a tie among them would make every tie a wrong answer."""
        return not self.known or any(label.casefold().startswith(TIE) for label in self.known)

    def format_of(self, *names: str) -> str:
        return format_of([cell for name in names for cell in self.sample.get(name, [])])

    def lead_in(self, without: list[str]) -> list[dict[str, str]]:
        """The fields that come before these columns."""
        thread = [{"column": "thread", "as": "thread"}] if self.has_threads else []
        return thread + [
            {"column": name, "title": title, "as": self.format_of(name).replace("text", "context")}
            for name, title in self.context.items()
            if name not in without
        ]

    def fields(self) -> list[dict[str, str]]:
        """The text to judge, after what leads up to it. Its title is not its name, which may be its system's."""
        texts = [self.subject]
        if self.subject in self.rivals and not self.columns.text:
            texts = self.rivals[:1] if self.are_competing else self.rivals[:2]
        before = self.lead_in(texts)
        # Only background is set apart from what follows it without a title.
        needs_title = any(field["as"] != "context" for field in before)
        kind = re.search(guessing.OUTPUT, self.subject)
        title = (kind[0] if kind else "text") if needs_title else ""
        return before + [
            {"column": name, "title": title, "as": self.format_of(name)} for name in texts if name
        ]


def starts_for(dataset: Dataset, with_labels: bool = True) -> dict[str, Start]:
    """By key, the studies that this dataset can serve, the likeliest first.

    Finding the known labels reads every item, which a form that has its own options can do without.
    """
    if made_for := dataset.columns.made_for:
        return {made_for: Start(DESIGNS[made_for].title, design_for(dataset), is_suggested=True)}
    guess, starts = Guess(dataset, with_labels), {}
    for name, settings in (_media_files if dataset.columns.media else _fitted_files)(guess):
        settings["mask_handles"] = dataset.source == Dataset.Source.POSTS
        with suppress(BadDesign):
            starts[name] = Start(TITLES[name], checked(settings))
    suggested = ("rank" if "rank" in starts else "compare") if guess.are_competing else ""
    if dataset.columns.media:
        compares = [name for name in ("rank", "compare_images", "compare_audio") if name in starts]
        suggested = next(iter(compares), suggested)
    for name in [] if dataset.columns.media else _presets(guess):
        with suppress(BadDesign):
            design = msgspec.structs.replace(fitted(preset(name), dataset, ITEMS_PREVIEWED), layout=None)
            starts[name] = Start(TITLES[name], design, PAPERS[name])
            suggested = name if dataset.source == Dataset.Source.POSTS or guess.has_threads else suggested
    if suggested not in starts:
        return starts
    starts[suggested].is_suggested = True
    first = [suggested, "compare"] if guess.are_competing else [suggested]
    return {name: starts[name] for name in first if name in starts} | starts


def _presets(guess: Guess) -> list[str]:
    if guess.has_threads:
        return ["ama"]
    has_prior = any(re.search("prior|preceding|previous|parent", name) for name, _ in guess.columns.context)
    return ["tweets"] if has_prior and guess.columns.text and not guess.columns.pair else []


def _fitted_files(guess: Guess) -> Iterator[tuple[str, dict[str, Any]]]:
    """The settings of each file that the data can serve, with the dataset's columns in place of the file's."""
    # The label of a pair says which text won, and answers nothing about one of them.
    if not guess.columns.pair:
        classify = _file("classify", guess.fields())
        if labels := guess.labels():
            classify["questions"][0]["options"] = labels
        yield "classify", classify
    if guess.subject and not guess.columns.pair:
        yield "tag", _file("tag", guess.fields())
        yield "rate", _file("rate", guess.fields())
    if pair := guess.rivals[:2]:
        ids = guess.columns.ids or guessing.systems_of(pair, guess.columns.names)
        own = {"fields": pair, "as": guess.format_of(*pair), "ids": ids, "tie": guess.allows_tie()}
        yield "compare", _file("compare", guess.lead_in(guess.rivals), own)
    if len(guess.rivals) > 2:
        own = {"fields": guess.rivals, "as": guess.format_of(*guess.rivals)}
        yield "rank", _file("rank", guess.lead_in(guess.rivals), own)
    if guess.subject and not guess.columns.pair and (show := guess.fields())[-1]["as"] != "chat":
        as_text = [*show[:-1], show[-1] | {"as": "text"}]
        yield "mark", _file("mark", as_text, {"field": show[-1]["column"]})
        yield "rewrite", _file("rewrite", show, {"prefill": show[-1]["column"]})


def _media_files(guess: Guess) -> Iterator[tuple[str, dict[str, Any]]]:
    """The same for images and audio. Only a text that has a role, or leads in, stands with them."""
    columns = guess.columns
    texts = guess.lead_in([*columns.media, *columns.pair, columns.text])
    if columns.text and columns.text not in columns.media and not columns.pair:
        texts.append({"column": columns.text, "title": "", "as": guess.format_of(columns.text)})
    for key, name, settings, first in media_starts(columns, texts, guess.labels(), guess.allows_tie()):
        yield key, _file(name, [], first) | settings
    if guess.are_competing and not set(guess.rivals) & set(columns.media):
        # Two texts about one image or sound.
        above = [{"column": name, "title": "", "as": kind} for name, kind in list(columns.media.items())[:1]]
        for key, settings in _fitted_files(guess):
            yield (
                key,
                settings
                | {"show": above + [f for f in settings["show"] if f["column"] not in columns.media]},
            )


def _file(name: str, show: list[dict[str, str]], first: dict[str, Any] | None = None) -> dict[str, Any]:
    """A file of the gallery with these fields, and these settings for its first question."""
    settings = tomllib.loads((GALLERY / f"{name}.toml").read_text("utf-8"))
    settings["questions"][0] |= first or {}
    return settings | {"show": show}
