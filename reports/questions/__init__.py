"""The statistics of each type of question. `Question.FIGURES` names a module here.

Each has a `Figures` class, which is a `Section`, and a template in `templates/report/questions`.
They are imported on first use, so that the web process starts without pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from reports.questions.base import Section


def figures_class(name: str) -> "type[Section]":
    return import_module(f"{__name__}.{name}").Figures


def sections_of(report: dict[str, Any]) -> "list[Section]":
    """Each question's figures, from a report as JSON has it."""
    return [msgspec.convert(each, figures_class(each["figures"])) for each in report["questions"].values()]
