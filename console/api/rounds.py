"""A study's rounds, and the versions of its instructions."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from annotation.models import Study
from annotation.studies import pooling
from annotation.studies.design import with_settings
from annotation.studies.editing import add_items
from annotation.studies.instructions import edit_instructions
from annotation.studies.locking import locked
from annotation.studies.rounds import next_design, undo_round
from annotation.studies.sharing import Role
from console.access import permitted
from errors import UserError
from operations.rounds import RoundRow, begin_as_asked, items_again, listed_rounds

router = Router(tags=["rounds"])


class RoundIn(Schema):
    draw: Literal["fresh", "same", "disputed", "all"] = "fresh"
    items: int | None = Field(
        None, description="How many; by default as many fresh ones as the last round had"
    )
    ids: list[str] | None = Field(None, description="The ids of chosen items, in place of a draw")
    design: dict[str, Any] = Field({}, description="The settings of a study file that are to change")
    paused: bool = False
    expect: int | None = Field(
        None, description="The latest round that you saw. After any other, nothing changes"
    )


class Begun(Schema):
    round: int
    items: int
    notes: list[str]


class RoundChange(Schema):
    in_final_labels: bool | None = None
    pool_with: int | None = Field(
        None, description="A round to report it together with; its own number for none"
    )


class Growth(Schema):
    count: int | None = Field(None, description="Leave it out for the whole dataset")
    expect: int | None = Field(None, description="The round's number of items, as you last saw it")


class InstructionsIn(Schema):
    text: str
    expect: int | None = Field(None, description="The version that you edited")


class VersionOut(Schema):
    version: int = Field(alias="number")
    text: str
    by: str
    at: datetime


def _study(request: HttpRequest, name: str, needed: int = Role.COLLABORATOR) -> Study:
    return permitted(Study, name, request.user, needed)[0]


@router.get("/studies/{name}/rounds", response=list[RoundRow])
def list_rounds(request: HttpRequest, name: str) -> Any:
    return listed_rounds(_study(request, name, Role.VIEWER))


@router.post("/studies/{name}/rounds", response={201: Begun})
def begin_round(request: HttpRequest, name: str, given: RoundIn) -> Any:
    """Closes the latest round, and begins the next."""
    study = _study(request, name)
    if given.ids is not None and given.draw != "fresh":
        raise UserError("Give either `ids` or a `draw`.")
    draw = given.draw if given.ids is None else "chosen"
    design = with_settings(next_design(study, draw), given.design)
    among = items_again(study, draw) if given.ids is None else _items_named(study, given.ids)
    seen = study.round if given.expect is None else given.expect
    study, notes = begin_as_asked(study, design, draw, among, given.items, seen=seen, paused=given.paused)
    return Status(201, {"round": study.round, "items": study.item_count, "notes": notes})


def _items_named(study: Study, keys: list[str]) -> list[int]:
    ids = dict(study.dataset.items.values_list("key", "id"))
    if unknown := [key for key in keys if key not in ids]:
        raise UserError(f"{study.dataset} has no item {unknown[0][:80]!r}.")
    return sorted({ids[key] for key in keys})


@router.patch("/studies/{name}/rounds/{number}", response=list[RoundRow])
def change_round(request: HttpRequest, name: str, number: int, given: RoundChange) -> Any:
    with locked(_study(request, name).id) as study:
        if given.in_final_labels is not None:
            pooling.count_in_final_labels(study, number, given.in_final_labels)
        if given.pool_with == number:
            pooling.set_apart(study, number)
        elif given.pool_with is not None:
            pooling.pool(study, [number, given.pool_with])
    return listed_rounds(study)


@router.delete("/studies/{name}/rounds/{number}", response=list[RoundRow])
def remove_round(request: HttpRequest, name: str, number: int, take_pages_back: bool = False) -> Any:
    """Undoes the latest round, if it has no votes."""
    return listed_rounds(undo_round(_study(request, name), number, take_pages_back))


@router.post("/studies/{name}/items", response=dict[str, int])
def grow(request: HttpRequest, name: str, given: Growth) -> Any:
    """Adds items to the open round."""
    return {"added": add_items(_study(request, name), given.count, given.expect)}


@router.get("/studies/{name}/instructions", response=list[VersionOut])
def list_instructions(request: HttpRequest, name: str) -> Any:
    return _study(request, name, Role.VIEWER).instructions_versions.all()


@router.put("/studies/{name}/instructions", response=dict[str, int])
def change_instructions(request: HttpRequest, name: str, given: InstructionsIn) -> Any:
    return {"version": edit_instructions(_study(request, name), given.text, given.expect)}
