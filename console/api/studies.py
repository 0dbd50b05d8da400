from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from msgspec.structs import replace
from ninja import Field, Query, Router, Schema, Status

from annotation.models import Dataset, Study
from annotation.studies import editing
from annotation.studies.design import checked, preset, with_settings
from annotation.studies.for_outputs import design_for
from annotation.studies.scopes import task_of
from annotation.studies.sharing import Role, role_in, studies_of
from annotation.studies.system_fitting import require_directions
from console.access import permitted
from console.api.paging import Paging, Results, page_of, page_of_rows
from console.views.downloads import table_file
from console.views.systems import rankings_for
from errors import UserError
from modeling.models import Prediction
from modeling.runs import runs_in
from operations import lifecycle
from reports.summaries import stored
from reports.systems.reported import as_json
from tabular.json_rows import as_typed

router = Router(tags=["studies"])


class StudyRow(Schema):
    name: str
    title: str
    state: str
    kind: str = Field(alias="task.kind", description="Of its one question, or else `questions`")
    round: int = Field(description="The latest. The questions and counts are that round's")
    item_count: int
    page_count: int
    votes_per_item: int
    overlap: int


class StudyOut(StudyRow):
    dataset: str = Field(alias="dataset.name")
    labels: list[dict[str, str]] = Field(description="Of its only question, or the one whose key is `label`")
    questions: list[dict[str, Any]] = Field(description="As a study file has them, but for `match`")
    path: str | None = Field(
        None, alias="shown_path", description="Of the workers' link; not shown to viewers"
    )

    @staticmethod
    def resolve_labels(study: Study) -> list[dict[str, str]]:
        if not (question := study.task.main):
            return []
        helps = question.helps()
        return [{"value": v, "name": name, "help": helps.get(v, "")} for v, name in question.labels().items()]

    @staticmethod
    def resolve_questions(study: Study) -> list[dict[str, Any]]:
        # A match quotes the column of known answers, which viewers do not get.
        return [replace(question, match={}).written() for question in study.task.questions]


class StudyIn(Schema):
    name: str
    dataset: str
    preset: str | None = None
    design: dict[str, Any] = Field(
        {},
        description="The settings of a study file; with a preset or a dataset of outputs, changes to its own",
    )
    draft: bool = False


class Move(Schema):
    action: Literal["launch", "pause", "resume", "close", "archive", "restore"]
    expect: str = Field("", description="The state that you last saw. In any other, nothing changes")


class VoteOut(Schema):
    item: str
    worker: str
    round: int
    instructions_version: int | None = Field(description="Null for a vote from a file")
    answers: dict[str, Any] = Field(description="By key. Null was left blank, and no key was not asked")
    label: str | None = Field(description="The answer to the only question, or to `label`, if it is one text")
    status: str = Field(description="Only counted votes are in the crowd's figures")
    simulated: bool
    thread: str
    shown: str
    seconds: float | None
    submitted_at: datetime | None


class PredictionIn(Schema):
    item: str | int
    question: str | None = Field(None, description="Its key, where the study has several")
    label: str | int | float | list[str | int | float]
    confidence: float | None = None


class PredictionsIn(Schema):
    model: str
    predictions: list[PredictionIn]
    replace: bool = Field(False, description="Whether to replace its earlier answers to the same questions")
    match: dict[str, str] = Field(
        {},
        description="By label that is no option: an option, nothing to leave it out, or itself to count as wrong",
    )


class PredictionOut(Schema):
    run: int
    model: str
    item: str
    question: str
    label: str = Field(description="An answer that is not one label, such as a list or a text, is JSON")
    confidence: float | None


def _study(request: HttpRequest, name: str, needed: int = Role.VIEWER) -> Any:
    study, role = permitted(Study, name, request.user, needed)
    vars(study)["shown_path"] = study.path if role >= Role.COLLABORATOR else None
    return study


@router.get("/studies", response=Results[StudyRow])
def list_studies(request: HttpRequest, paging: Query[Paging]) -> Any:
    return page_of(request, studies_of(request.user), paging, lambda study: study)


@router.post("/studies", response={201: StudyOut})
def create_study(request: HttpRequest, given: StudyIn) -> Any:
    dataset, _ = permitted(Dataset, given.dataset, request.user, Role.COLLABORATOR)
    if given.preset:
        design = preset(given.preset, **given.design)
    elif dataset.columns.made_for:
        design = with_settings(design_for(dataset), given.design)
    else:
        design = checked(given.design)
    require_directions(design.systems, design.by_key)
    return Status(201, _study(request, editing.create_study(given.name, dataset, design, given.draft).name))


@router.get("/studies/{name}", response=StudyOut)
def get_study(request: HttpRequest, name: str) -> Any:
    return _study(request, name)


@router.post("/studies/{name}/state", response=StudyOut)
def move_study(request: HttpRequest, name: str, given: Move) -> Any:
    lifecycle.move(study := _study(request, name, Role.COLLABORATOR), given.action, given.expect)
    return study


@router.get("/studies/{name}/votes", response=Results[VoteOut])
def list_votes(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    study = _study(request, name)
    votes = study.all_votes.exclude(status__in=["check", "practice", "quiz"])
    related = {
        "item": "item__key",
        "thread": "item__thread",
        "worker": "worker__pseudonym",
        "simulated": "worker__simulated",
    }
    fields = ("round", "instructions_version", "answers", "traces", "status", "seconds", "cast_at")
    page = page_of_rows(request, votes, paging, *fields, submitted_at="assignment__submitted_at", **related)
    mains = {each.number: task_of(study, each).main for each in study.rounds.all()}
    for vote in page["results"]:
        main = mains.get(vote["round"])
        key = main.key if main else ""
        vote["submitted_at"] = vote["submitted_at"] or vote["cast_at"]
        label = vote["answers"].get(key)
        vote["label"] = label if isinstance(label, str) else None
        vote["shown"] = vote["traces"].get(key, "") if main and main.TRACE == "shown" else ""
    return page


@router.get("/studies/{name}/export/{table}.{suffix}")
def export(
    request: HttpRequest,
    name: str,
    table: str,
    suffix: Literal["csv", "xlsx", "jsonl", "parquet"],
    real_ids: bool = False,
    round: str = "",
) -> Any:
    """A whole table: votes, labels, workers, pairs, surveys, edits, checks, remarks, skips, discussion or ledger."""
    return table_file(request, _study(request, name), table, suffix, real_ids)


@router.get("/studies/{name}/report", response=dict[str, Any])
def get_report(request: HttpRequest, name: str, round: str = "") -> Any:
    """The same as `turnout report --json`. `round` is a round's number, or a pool such as 1,2."""
    return stored(_study(request, name), "report", exact=True, rounds=round)[0]


@router.get("/studies/{name}/ranking", response=dict[str, Any])
def get_ranking(request: HttpRequest, name: str, question: str = "", by: str = "", round: str = "") -> Any:
    """The ranking of a study's systems, as `turnout rank --json` has it. `by` is a field to break it down by."""
    study = _study(request, name)
    return as_json(rankings_for(study, role_in(study, request.user), round, by, question))


@router.get("/studies/{name}/predictions", response=Results[PredictionOut])
def list_predictions(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    study = _study(request, name)
    main = study.task.main
    keys = [*study.task.by_key, *([""] if main else [])]
    predictions = Prediction.objects.filter(run__in=runs_in(study), question__in=keys)
    related = {"run": "run_id", "model": "run__model", "item": "item__key"}
    page = page_of_rows(request, predictions, paging, "question", "label", "confidence", **related)
    for prediction in page["results"]:
        prediction["question"] = prediction["question"] or main.key
    return page


@router.post("/studies/{name}/predictions", response={201: dict[str, Any]})
def add_predictions(request: HttpRequest, name: str, given: PredictionsIn) -> Any:
    """Stores one model's predictions as a run."""
    import pandas as pd

    from modeling.given import with_labels_matched
    from modeling.imported import RunExists, import_models

    study = _study(request, name, Role.COLLABORATOR)
    rows = [(str(p.item), p.question or "", as_typed(p.label), p.confidence) for p in given.predictions]
    frame = pd.DataFrame(rows, columns=["item", "question", "label", "confidence"])
    models = {given.model: with_labels_matched(study, frame, given.match)}
    try:
        return Status(201, import_models(study, models, replace=given.replace))
    except RunExists as exists:
        raise UserError(f"{exists.problem}: set `replace` to true, or choose another name.") from None
