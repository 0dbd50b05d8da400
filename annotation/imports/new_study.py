"""Makes a closed study, and a dataset of its own, to hold a file of votes."""

import msgspec

from annotation.datasets.drafts import DatasetDraft, FunnelStep
from annotation.datasets.storing import store_dataset
from annotation.imports.inferring import inferred_plan, with_keys
from annotation.imports.long_keys import stored_key
from annotation.imports.naming import SOURCE, TITLE
from annotation.imports.own_export import plan_of_own
from annotation.imports.plan import Plan
from annotation.imports.quota import usual_count
from annotation.imports.reading import AnswerFile, answers_in, purpose_of
from annotation.imports.systems import with_systems
from annotation.models import Dataset, Page, Study
from annotation.sql import insert_rows
from annotation.studies.editing import free_name
from annotation.studies.rounds import begin
from annotation.studies.sharing import claim
from tabular.reading import VoteReading
from tabular.table import Table
from tabular.votes.columns import is_own_export
from tabular.votes.purpose import Purpose
from tabular.votes.reading import votes_in
from tabular.votes.tools import TOOLS


def plan_study(tables: list[Table], reading: VoteReading) -> Plan:
    """Read tables for a study that is yet to be made, and say what it will be. It stores nothing."""
    purpose = purpose_of(None, reading)
    if all(map(is_own_export, tables)):
        return plan_of_own(tables, reading)
    file = votes_in(tables, Purpose() if any(map(is_own_export, tables)) else purpose, reading)
    return with_systems(inferred_plan(file))


def read_for_study(study: Study, tables: list[Table], reading: VoteReading) -> AnswerFile:
    """Read tables for a study that exists. One that was made from a tool's export knows its questions' names there."""
    purpose = purpose_of(study.task, reading)
    names = study.dataset.settings.get("questions", {}) if study.imported else {}
    asked = {names[key]: each for key, each in (purpose.questions or {}).items() if key in names}
    first = tables[0]
    is_left_to_us = not (reading.label or reading.question or reading.rows_are or is_own_export(first))
    if not (asked and is_left_to_us and any(tool.fits(first) for tool in TOOLS)):
        return answers_in(study.task, votes_in(tables, purpose, reading))
    file = votes_in(tables, Purpose(asked), reading)
    keys = {name: key for key, name in names.items() if name in file.kinds}
    if len(keys) == 1 and (lacking := [name for name in asked if name not in keys]):
        file.notes.append(f"{file.name} has no answers to these questions: {', '.join(lacking[:20])}.")
    return answers_in(study.task, with_keys(file, keys))


def make_study(name: str, plan: Plan) -> Study:
    """Create a closed study with the items and questions of a plan, but not yet the votes."""
    file = plan.read.file
    draft = DatasetDraft(
        plan.columns,
        [item._replace(key=stored_key(item.key)) for item in plan.items],
        [SOURCE],
        [FunnelStep(step="Items with a vote", unit="items", removed=0, left=len(plan.items))],
        settings={"made_from": "votes", **({"questions": plan.names} if plan.names else {})},
        source=plan.source,
        truth_name=plan.truth_name[:80],
    )
    # The votes may come from a dataset that is already here under the study's name.
    dataset = store_dataset(free_name(name, Dataset), draft)
    study = Study.objects.create(
        name=name,
        dataset=dataset,
        state=Study.State.CLOSED,
        imported=True,
        public_link=False,
        mask_handles=plan.source == Dataset.Source.POSTS,
        title=(plan.title or TITLE)[:128],
        task_json=msgspec.json.encode(plan.task).decode(),
        method=plan.method,
        votes_per_item=usual_count(file.counted["item"].value_counts()),
        items_per_page=1,
        lease_seconds=1800,
        item_count=dataset.item_count,
        page_count=dataset.item_count,
    )
    begin(study)
    claim(study)
    ids = dataset.items.order_by("id").values_list("id", flat=True)
    quota = study.votes_per_item
    pages = [(study.id, f"[{item}]", ticket, quota, quota) for ticket, item in enumerate(ids, 1)]
    insert_rows(Page, ["study_id", "item_ids", "ticket", "votes_wanted", "free_seats"], pages)
    return study
