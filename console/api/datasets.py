from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from annotation.datasets.from_table import draft_from
from annotation.datasets.outputs import draft_of, drawing_of
from annotation.datasets.storing import store_dataset
from annotation.models import Dataset, Study
from annotation.studies.references import reference_columns
from annotation.studies.sharing import Role, datasets_of, role_in
from annotation.validation import convert
from console.access import permitted
from console.api.jobs import JobOut
from console.api.paging import Paging, Results, page_of, page_of_rows
from errors import UserError
from modeling.runs import job_of, runs_of, start_run
from tabular import Table
from tabular.json_rows import DECODER, table_of_records
from tabular.systems.outputs import OutputReading, outputs_in

router = Router(tags=["datasets"])


class DatasetOut(Schema):
    name: str
    kind: str
    item_count: int
    funnel: list[dict[str, Any]]
    notes: list[str]


class DatasetIn(Schema):
    name: str
    items: list[dict[str, Any]] = Field(min_length=1, description="Rows, as in a table for import_items")
    columns: dict[str, str] = Field(
        {}, description="Their keys for id, text, other, prior, label, split and thread"
    )
    context: list[str] = []


class OutputsIn(Schema):
    name: str
    outputs: list[dict[str, Any]] = Field(min_length=1, description="Rows, as in a table for import_outputs")
    to: Literal["rate", "compare", "rank", "mark"]
    size: int | None = Field(None, description="The most items to make, as a balanced sample")
    set_size: int | None = Field(None, description="How many outputs are ranked at once")
    seed: int = 0
    reading: dict[str, str] = Field(
        {},
        description="As that command's flags: prompt, prompt_id, system, output, systems, samples, alike_names, empty",
    )


class ItemOut(Schema):
    item: str
    thread: str
    context: list[list[str]]
    text: str
    options: list[dict[str, str]]
    truth: str
    split: str
    fields: dict[str, str] = Field(description="By column, each cell that is not empty")


class RunIn(Schema):
    model: str
    seed: int = 0
    study: str | None = Field(
        None, description="To learn one of its questions, from the fields that it shows"
    )
    question: str | None = None


class RunOut(Schema):
    run: int
    model: str
    metrics: dict[str, Any] | None


@router.get("/datasets", response=Results[DatasetOut])
def list_datasets(request: HttpRequest, paging: Query[Paging]) -> Any:
    return page_of_rows(request, datasets_of(request.user), paging, *DatasetOut.model_fields)


@router.post("/datasets", response={201: DatasetOut})
def create_dataset(request: HttpRequest, given: DatasetIn) -> Any:
    table = _table_sent(request, given.name, "items")
    return Status(
        201, store_dataset(given.name, draft_from(table, ["the API"], given.columns, given.context))
    )


@router.post("/outputs", response={201: DatasetOut})
def create_dataset_of_outputs(request: HttpRequest, given: OutputsIn) -> Any:
    """Make a dataset of blind, balanced items from systems' outputs."""
    outputs = outputs_in([_table_sent(request, given.name, "outputs")], convert(given.reading, OutputReading))
    draft = draft_of(outputs, drawing_of(given.model_dump(exclude={"outputs"})), ["the API"])
    return Status(201, store_dataset(given.name, draft))


def _table_sent(request: HttpRequest, name: str, key: str) -> Table:
    """The rows under a key of the body, for a dataset of this name."""
    taken = Dataset.objects.filter(name=name.replace("\0", "")).first()
    if taken and not role_in(taken, request.user):
        raise UserError(f"The name {name} is taken.")
    # It is read as a file of JSON would be, so that numbers stay as they were written.
    table = table_of_records(key, DECODER.decode(request.body.decode("utf-8-sig", "replace"))[key])
    table.rows = [[cell.replace("\0", "") for cell in row] for row in table.rows]
    return table


@router.get("/datasets/{name}", response=DatasetOut)
def get_dataset(request: HttpRequest, name: str) -> Any:
    return permitted(Dataset, name, request.user, Role.VIEWER)[0]


@router.get("/datasets/{name}/items", response=Results[ItemOut])
def list_items(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    dataset, role = permitted(Dataset, name, request.user, Role.VIEWER)
    columns, withheld = dataset.columns, reference_columns(dataset) if role < Role.COLLABORATOR else set()
    names = [name for name in columns.names if name not in withheld]

    def as_row(item: Any) -> dict[str, Any]:
        return {
            "item": item.key,
            "context": columns.context_of(item.fields),
            "text": columns.text_of(item.fields),
            "options": columns.options_of(item.key, item.fields),
            **{name: getattr(item, name) for name in ("thread", "truth", "split")},
            "fields": {name: item.fields[name] for name in names if name in item.fields},
        }

    items = dataset.items.values_list("id", "key", "thread", "truth", "split", "fields", named=True)
    return page_of(request, items, paging, as_row)


@router.get("/datasets/{name}/runs", response=Results[RunOut])
def list_runs(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    runs = runs_of(request.user).filter(dataset=permitted(Dataset, name, request.user, Role.VIEWER)[0])
    return page_of_rows(request, runs, paging, "model", "metrics", run="pk")


@router.post("/datasets/{name}/runs", response={202: JobOut})
def train(request: HttpRequest, name: str, given: RunIn) -> Any:
    dataset, _ = permitted(Dataset, name, request.user, Role.COLLABORATOR)
    study = permitted(Study, given.study, request.user, Role.COLLABORATOR)[0] if given.study else None
    return Status(202, job_of(start_run(dataset, given.model, given.seed, None, study, given.question)))
