"""A worker's page in a frame, for a study that may not be stored."""

from dataclasses import dataclass
from typing import Any

import msgspec
from django.template.loader import render_to_string

from annotation.media.addresses import for_researchers
from annotation.models import Dataset, Study
from annotation.questions.task import SURVEYS, Task
from annotation.studies.design import Design, checked, study_fields
from annotation.studies.fitting import ITEMS_MEASURED, fitted
from annotation.work import display, framing
from annotation.work.items import as_drawn
from errors import UserError

# A preview goes through the first items, and only they are checked against the design until it is saved.
ITEMS_PREVIEWED = ITEMS_MEASURED
SEEN_BY_WORKERS = {*Task.__struct_fields__, "title", "instructions", "mask_handles"}


@dataclass
class Preview:
    # The whole page, as a frame's `srcdoc`.
    html: str
    # The design that it shows, as JSON. The form sends it back, to be shown while a newer one is not valid.
    design: str
    survey: str
    # The item's place, from 1, among so many.
    number: int
    count: int


def preview(design: Design, dataset: Dataset, part: str, number: int) -> Preview:
    """One item's page, or a survey. The design has been fitted."""
    study = Study(dataset=dataset, **study_fields(design))
    count = min(dataset.item_count, ITEMS_PREVIEWED)
    place = (number - 1) % max(count, 1)
    page: dict[str, Any] = {}
    if survey := part if part in SURVEYS and getattr(design, part) else "":
        page = display.survey_context(study, survey)
    elif items := list(dataset.items.order_by("id")[place : place + 1]):
        # A fixed draw, so that the texts do not change places at each keystroke.
        page = display.page_context(
            study, items, as_drawn(study, items, [f"preview {place}"], addresses=for_researchers(dataset))
        )
    settings = {name: value for name, value in msgspec.to_builtins(design).items() if name in SEEN_BY_WORKERS}
    return Preview(framed(study, page), msgspec.json.encode(settings).decode(), survey, place + 1, count)


def earlier_design(sent: str, dataset: Dataset) -> Design | None:
    """The design of the last preview, from its `design`."""
    try:
        return fitted(checked(msgspec.json.decode(sent, type=dict)), dataset, ITEMS_PREVIEWED)
    except (msgspec.MsgspecError, RecursionError, UserError):
        return None


def framed(study: Study, page: dict[str, Any]) -> str:
    """A page of items or a survey as a document of its own, with the worker's styles and widgets."""
    context = {"title": study.title, "instructions": framing.markdown(study.instructions)}
    return render_to_string("console/builder/frame.html", context | framing.frame_context(study.task) | page)
