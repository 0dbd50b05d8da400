"""Stores and finds datasets."""

import re
from collections.abc import Sequence

from annotation.datasets.batch_writing import store_hidden
from annotation.datasets.drafts import DatasetDraft, FunnelStep
from annotation.datasets.fingerprints import SAME_IMPORT, fingerprints
from annotation.models import Dataset
from errors import UserError
from jobs.progress import Progress, silent


def check_name(name: str) -> None:
    """Refuse a name that could not stand in an address."""
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,79}", name):
        raise UserError(
            f"{name!r} cannot be a name: use up to 80 letters, digits, hyphens and underscores, "
            "such as ama-2021."
        )


def find_dataset(name: str) -> Dataset:
    if dataset := Dataset.objects.filter(name=name).first():
        return dataset
    known = ", ".join(Dataset.objects.order_by("-id").values_list("name", flat=True)[:10])
    advice = f"the latest are {known}" if known else "import one first"
    raise UserError(f"There is no dataset named {name!r}; {advice}.")


def store_dataset(name: str, draft: DatasetDraft, progress: Progress = silent) -> Dataset:
    """Store all of it or nothing. If the name already holds the same content, that dataset is returned."""
    check_name(name)
    if not draft.items and not draft.questions:
        raise UserError(f"Nothing was imported from {', '.join(draft.files)}. {explain_loss(draft.funnel)}")
    as_told, fingerprint = fingerprints(draft)
    dataset = Dataset.objects.filter(name=name).first() or store_hidden(name, draft, fingerprint, progress)
    if dataset.fingerprint[SAME_IMPORT] != fingerprint[SAME_IMPORT] and dataset.fingerprint != as_told:
        raise UserError(f"The dataset {name} already holds other data or settings: choose another name.")
    return dataset


def costliest_filter(dataset: Dataset) -> str:
    """One sentence on what kept the dataset from being larger."""
    return explain_loss(dataset.funnel)


def explain_loss(funnel: Sequence[FunnelStep]) -> str:
    """Name the filter whose loosening would grow the result by the largest factor.

    The count that a filter removed would mislead: an early filter takes the blame for posts that later
    ones would have removed too, and posts cannot be compared with pairs.
    """
    kept = {step["unit"]: step["left"] for step in funnel}
    if gainful := [step for step in funnel if step.get("would_add")]:
        worst = max(gainful, key=lambda step: step["would_add"] / max(kept[step["unit"]], 1))
        return (
            f"The filter that cost most is “{worst['step']}”: without it the {worst['unit']} kept would go "
            f"from {kept[worst['unit']]:,} to {kept[worst['unit']] + worst['would_add']:,} "
            f"(see {worst['option']})."
        )
    if losing := [step for step in funnel if step["removed"]]:
        worst = max(losing, key=lambda step: step["removed"] / (step["removed"] + step["left"]))
        advice = f" (see {worst['option']})" if "option" in worst else ""
        return (
            f"The step that cost most is “{worst['step']}”, which removed {worst['removed']:,} of "
            f"{worst['removed'] + worst['left']:,} {worst['unit']}{advice}."
        )
    return "No filter removed anything: the files hold no more."
