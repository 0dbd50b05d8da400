"""The study to start from for a dataset of outputs: a file of the gallery, with a size and pages that fit the data."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from annotation.datasets.columns import Columns
from annotation.fields.recognising import format_of
from annotation.models import Dataset
from annotation.questions.systems import MAX_BREAKDOWNS, MAX_METRICS
from annotation.studies.design import PRESETS, Design, checked
from errors import UserError
from tabular.labels import as_number

FILES = PRESETS.with_name("gallery") / "outputs"
ITEMS_LOOKED_AT = 1000
# Unless the import was given a size, a study starts with about so many outputs of each system.
OUTPUTS_OF_EACH = 200
MOST_ON_A_PAGE, USUAL_ON_A_PAGE = 8, 4
# One system's Markdown, shown as it was typed, would count against it. So a little is enough.
MARKDOWN_SHARE = 0.02
# About 200 words a minute. A page's prompt is read once.
CHARACTERS_A_SECOND = 20
# For each output: the seconds that a decision takes, and how often it is read.
EFFORT = {"rate": (6, 1), "compare": (4, 1), "rank": (6, 1.5), "mark": (15, 2)}
# A character of Chinese, Japanese or Korean takes as long to read as several letters.
DENSE, DENSE_WEIGHT = re.compile("[\u3040-\u9fff\uac00-\ud7af]"), 4
# The names of automatic scores, and of those on which a low number is the good one.
METRIC = re.compile(r"bleu|chrf|comet|rouge|meteor|score|reward|judge")
LOW_IS_GOOD = re.compile(r"(^|_)([twc]er|ppl)($|_)|perplexity|metricx")
MOST_CATEGORIES, CATEGORY_LENGTH = 12, 40

Rows = Sequence[Mapping[str, str]]


def design_for(dataset: Dataset) -> Design:
    columns = dataset.columns
    if not columns.made_for:
        raise UserError(f"Give --file or --preset, since {dataset} was not imported as outputs.")
    rows = list(dataset.items.order_by("id").values_list("fields", flat=True)[:ITEMS_LOOKED_AT])
    outputs, systems = list(columns.systems), columns.system_count
    settings: dict[str, Any] = tomllib.loads((FILES / f"{columns.made_for}.toml").read_text("utf-8"))
    show = [
        {"column": column, "title": title, "as": format_of(_cells(rows, [column])).replace("text", "context")}
        for column, title in columns.context
    ]
    shown_as = format_of(_cells(rows, outputs), MARKDOWN_SHARE)
    if len(outputs) > 1:
        settings["questions"][0] |= {"fields": outputs, "as": shown_as}
        settings["questions"][0] |= {"ids": columns.ids} if columns.made_for == "compare" else {}
    elif columns.made_for == "mark":
        settings["questions"][0]["field"] = outputs[0]
        show.append({"column": outputs[0], "title": "text"})
    else:
        show.append({"column": outputs[0], "title": "response", "as": shown_as})
    per_page = _items_per_page(systems, len(outputs))
    wanted = -(-OUTPUTS_OF_EACH * systems // (len(outputs) * per_page)) * per_page
    seconds = _seconds(dataset, rows, per_page)
    return checked(
        settings
        | {
            "show": show,
            "items": wanted if wanted < dataset.item_count and "size" not in dataset.settings else None,
            "items_per_page": per_page,
            "seconds_per_item": seconds,
            "lease_seconds": max(1800, 4 * seconds * per_page),
            "mask_handles": False,
            "systems": _reported(columns, rows),
        }
    )


def _cells(rows: Rows, columns: Sequence[str]) -> list[str]:
    return [row[column] for row in rows for column in columns if column in row]


def _reported(columns: Columns, rows: Rows) -> dict[str, list[str]]:
    """The metrics to set against people's ranking, and the prompts' categories to break it down by."""
    numeric = [name for name in columns.of_outputs if all(map(as_number, _cells(rows, [name])))]
    bases = dict.fromkeys(name.rpartition("_")[0] if len(columns.systems) > 1 else name for name in numeric)
    metrics = [name for name in bases if METRIC.search(name) or LOW_IS_GOOD.search(name)][:MAX_METRICS]
    prompts, by = len(set(_cells(rows, [columns.prompt]))), []
    for name in columns.showable:
        values = set(_cells(rows, [name]))
        is_category = 1 < len(values) <= min(MOST_CATEGORIES, prompts // 2)
        if is_category and name not in columns.systems and max(map(len, values)) <= CATEGORY_LENGTH:
            by.append(name)
    low = list(filter(LOW_IS_GOOD.search, metrics))
    return {"metrics": metrics, "lower_is_better": low, "by": by[:MAX_BREAKDOWNS]}


def _items_per_page(systems: int, together: int) -> int:
    """Where systems are few, so many that a page has each once. A worker's harshness then falls on all alike."""
    if systems <= MOST_ON_A_PAGE and systems % together == 0:
        return systems // together
    if together == 1:
        return next((size for size in (6, 5, 4, 3) if systems % size == 0), USUAL_ON_A_PAGE)
    if together == 2:
        return 3
    return 1


def _seconds(dataset: Dataset, rows: Rows, per_page: int) -> int:
    """How long an item takes, by the length of its texts."""

    def reading(columns: Sequence[str]) -> float:
        texts = ("".join(_cells([row], columns)) for row in rows)
        return fmean(len(t) + (DENSE_WEIGHT - 1) * len(DENSE.findall(t)) for t in texts) / CHARACTERS_A_SECOND

    columns = dataset.columns
    deciding, readings = EFFORT[columns.made_for]
    prompt = reading([column for column, _ in columns.context])
    if len(columns.systems) == 1:
        prompt /= per_page
    seconds = prompt + readings * reading(list(columns.systems)) + deciding * len(columns.systems)
    return min(5 * max(round(seconds / 5), 1), 3600)
