"""What a votes export says of its study, in its last column, so that importing it makes that study again.

It stands on the first row, and a long one on the first few. Sorting the rows does it no harm.
"""

import re
from collections.abc import Collection, Iterable
from typing import Literal

import msgspec
from msgspec.structs import replace

from annotation.datasets.columns import Columns
from annotation.imports.unmarked import may_lack_errors
from annotation.models import Dataset, Study
from annotation.questions.base import Question
from annotation.questions.checking import check_task
from annotation.questions.options import MAX_OPTIONS, Option
from annotation.questions.systems import Systems
from annotation.questions.task import Task
from annotation.studies.design import Method
from annotation.studies.scopes import systems_of
from annotation.validation import BadDesign

COLUMN = "turnout_design"
# A workbook's cell holds 32,767 characters, and counts an emoji as two.
CELL_LENGTH = 16_000
PART = re.compile(r"(\d{1,6})/(\d{1,6}) (.*)", re.DOTALL)


class ExportedDesign(msgspec.Struct, omit_defaults=True, kw_only=True):
    title: str
    task: Task
    method: Method = "majority"
    source: Literal["table", "votes", "posts"] = "table"
    columns: Columns
    truth_name: str = ""
    # By the name of one of `columns`, its heading in the export, where that differs.
    headings: dict[str, str] = {}
    # The heading of the column that holds `Item.mirrored`.
    mirrored: str = ""
    # The one of `columns` that gives `Item.split`.
    split: str = ""


def design_cells(
    study: Study, headings: dict[str, str], mirrored: str, withheld: Collection[str]
) -> list[str]:
    """The cells that describe a study. They hold no check, and nothing of the columns that are withheld."""
    task, dataset = study.task, study.dataset
    columns = replace(dataset.columns, names=[name for name in dataset.columns.names if name not in withheld])
    # The export has neither the surveys' answers nor an AMA's intro.
    show = [field for field in task.show or [] if field.format != "thread"]
    questions = [_without_reference(each) if each.reference in withheld else each for each in task.questions]
    design = {
        "title": study.title,
        "task": replace(
            task,
            show=show,
            questions=questions,
            survey_before=[],
            survey_after=[],
            systems=None if may_lack_errors(study) else _without(systems_of(study), withheld),
        ),
        "method": study.method,
        "source": str(dataset.source),
        "columns": columns,
        "truth_name": dataset.truth_name,
        "headings": {name: heading for name, heading in headings.items() if name != heading},
        "mirrored": mirrored,
        "split": _split_column(dataset, columns.names),
    }
    text = msgspec.json.encode({name: value for name, value in design.items() if value}).decode()
    if len(text) <= CELL_LENGTH:
        return [text]
    # A reader may trim a space at which a cell ends.
    text = text.replace(" ", "\\u0020")
    starts = range(0, len(text), CELL_LENGTH)
    return [f"{n}/{len(starts)} {text[start : start + CELL_LENGTH]}" for n, start in enumerate(starts, 1)]


def _without(systems: Systems | None, withheld: Collection[str]) -> Systems | None:
    """The settings of a ranking that needs none of these columns, if there can be one."""
    if not systems or set(systems.columns()) & set(withheld):
        return None
    kept = {
        part: [name for name in getattr(systems, part) if name not in withheld] for part in ("by", "metrics")
    }
    return replace(systems, **kept)


def _split_column(dataset: Dataset, names: list[str]) -> str:
    """Which of these columns the items' splits came from, if any. It is told by one item's cells."""
    if not (item := dataset.items.exclude(split="").first()):
        return ""
    alike = [name for name in names if item.fields.get(name, "").strip().lower() == item.split]
    return "split" if "split" in alike else next(iter(alike), "")


def design_in(cells: Iterable[str]) -> ExportedDesign | None:
    """The design in one export's cells, in any order. None if some are missing, and ValueError if it is unsound."""
    filled = {cell.strip() for cell in cells} - {""}
    parts = sorted(
        (int(found[1]), int(found[2]), found[3]) for cell in filled if (found := PART.fullmatch(cell))
    )
    if not filled or (parts and len(parts) < parts[0][1]):
        return None
    if len(filled) > (parts[0][1] if parts else 1):
        raise ValueError("it describes more than one study")
    text = "".join(part for *_, part in parts) or filled.pop()
    try:
        design = msgspec.json.decode(text, type=ExportedDesign)
        if b"\\u0000" in msgspec.json.encode(design).replace(b"\\\\", b""):
            raise ValueError("a text holds a NUL character")
        check_task(replace(design.task, questions=list(map(_to_check, design.task.questions))), False)
    except (msgspec.MsgspecError, RecursionError, BadDesign) as error:
        raise ValueError(str(error).rstrip(".")) from None
    return design


def _to_check(question: Question) -> Question:
    """The question as a study file could have it. One that was made from a file may have a single option."""
    if getattr(question, "longest_list", 0) > MAX_OPTIONS:
        raise ValueError(f"a list takes up to {MAX_OPTIONS:,} options")
    options = getattr(question, "options", [])
    return replace(question, options=[*options, Option("\0", "")]) if len(options) == 1 else question


def _without_reference(question: Question) -> Question:
    """A match quotes the column of known answers, so it goes with it."""
    return replace(question, reference="", match={}, ignore_reference=False)
