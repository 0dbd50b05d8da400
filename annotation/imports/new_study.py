"""Makes a closed study, and a dataset of its own, to hold a file of votes."""

import msgspec
import pandas as pd

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import DatasetDraft, FunnelStep, ItemDraft
from annotation.datasets.storing import store_dataset
from annotation.models import Dataset, Page, Study
from annotation.questions.choice import Choice
from annotation.questions.options import Option
from annotation.questions.shown import Shown
from annotation.questions.task import LABEL, Task
from annotation.sql import insert_rows
from annotation.studies.editing import free_name
from annotation.studies.sharing import claim
from errors import UserError

MAX_LABELS, MAX_LABEL_LENGTH = 200, 200
MAX_VOTES_PER_ITEM = 32_767


def make_study(name: str, votes: pd.DataFrame, file_name: str) -> Study:
    """Create a closed study with the items and labels of these votes, but not yet the votes."""
    if (votes["counted_as"] != "").any():
        raise UserError(
            f"The options in {file_name} come from its items: make the study from its study file first."
        )
    labels = _in_order(list(votes["label"].unique()))
    if len(labels) > MAX_LABELS:
        raise UserError(
            f"{file_name} has {len(labels):,} different labels, and a study takes {MAX_LABELS}: "
            "check the column with --label."
        )
    if long := next((label for label in labels if len(label) > MAX_LABEL_LENGTH), None):
        raise UserError(
            f"{file_name} has a label of more than {MAX_LABEL_LENGTH} characters, {long[:40]!r}…: "
            "check the column with --label."
        )
    discarding = votes.loc[votes["discards"] == "true", "label"].unique()
    if len(discarding) > 1:
        raise UserError(f"In {file_name} both {discarding[0]} and {discarding[1]} discard an item: keep one.")
    # The votes may come from a dataset that is already here under the study's name.
    dataset = store_dataset(free_name(name, Dataset), _draft(votes, file_name))
    counts = votes.loc[votes["status"] == "counted", "item"].value_counts()
    study = Study.objects.create(
        name=name,
        dataset=dataset,
        state=Study.State.CLOSED,
        imported=True,
        public_link=False,
        mask_handles=False,
        title=f"Votes from {file_name}"[:128],
        task_json=_task(dataset, labels, discarding[0] if len(discarding) else ""),
        votes_per_item=usual_count(counts),
        items_per_page=1,
        lease_seconds=1800,
        item_count=dataset.item_count,
        page_count=dataset.item_count,
    )
    claim(study)
    ids = dataset.items.order_by("id").values_list("id", flat=True)
    pages = [(study.id, f"[{item}]", ticket, study.votes_per_item) for ticket, item in enumerate(ids, 1)]
    insert_rows(Page, ["study_id", "item_ids", "ticket", "free_seats"], pages)
    return study


def _task(dataset: Dataset, labels: list[str], discard: str) -> str:
    """One choice among the file's labels, as JSON. Unlike a study file's, it may have a single option."""
    columns = dataset.columns
    question = Choice(
        key=LABEL,
        prompt="Which label fits?",
        options=[Option(label, label) for label in labels],
        reference=columns.label,
        discard=discard,
    )
    show = [*(Shown(column, title, "context") for column, title in columns.context), Shown(columns.text, "")]
    return msgspec.json.encode(Task(show=show, layout="narrow", questions=[question])).decode()


def usual_count(counts: pd.Series) -> int:
    """The commonest number of votes for an item."""
    return min(int(counts.mode().max()), MAX_VOTES_PER_ITEM) if len(counts) else 1


def _in_order(labels: list[str]) -> list[str]:
    """Sort labels, as numbers if they all are."""
    numbers = pd.to_numeric(pd.Series(labels), errors="coerce")
    return sorted(labels, key=float) if numbers.notna().all() else sorted(labels)


def _draft(votes: pd.DataFrame, file_name: str) -> DatasetDraft:
    """The items that the votes are about, with whatever the file says of each."""
    about = pd.DataFrame(index=votes["item"].unique())
    for column in ("thread", "prior", "text", "truth", "mirrored"):
        filled = votes.loc[votes[column] != "", ["item", column]].drop_duplicates()
        if column == "truth" and len(twice := filled.loc[filled["item"].duplicated(), "item"]):
            raise UserError(f"{file_name} gives the item {twice.iloc[0]} two different true labels.")
        about[column] = filled.drop_duplicates("item").set_index("item")[column]
    items = [
        ItemDraft(
            key,
            {name: cell for name, cell in (("prior", prior), ("text", text)) if cell},
            thread,
            truth,
            mirrored=mirrored == "true",
        )
        for key, thread, prior, text, truth, mirrored in about.astype(object).fillna("").itertuples()
    ]
    context = [("prior", "Prior")] if about["prior"].notna().any() else []
    label = "label" if about["truth"].notna().any() else ""
    funnel = [FunnelStep(step="Items with a vote", unit="items", removed=0, left=len(items))]
    truth_name = str(votes["truth_name"].max())[:80] or "Dataset label"
    return DatasetDraft(
        Columns([*dict(context), "text"], text="text", context=context, label=label),
        items,
        [file_name],
        funnel,
        settings={"made_from": "votes"},
        source=Dataset.Source.VOTES,
        truth_name=truth_name,
    )
