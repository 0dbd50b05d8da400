"""What a researcher decides about a release."""

import re

import msgspec
from msgspec.structs import replace

from annotation.models import Dataset, Study
from annotation.studies.references import reference_columns
from annotation.studies.scopes import systems_of
from errors import UserError
from reports.exports.rounds import rounds_of
from tabular.table import column_name

SPLITS = ("train", "validation", "test")
USUAL_SHARES = (80.0, 10.0, 10.0)
# What a user gives in place of sizes, to keep the data's own splits.
OWN = "own"
# By the name that a dataset's own split may have, its place in SPLITS.
PLACES = {"train": 0, "training": 0, "test": 2, "testing": 2} | dict.fromkeys(
    ["validation", "valid", "val", "dev"], 1
)
# By the id that the Hugging Face Hub knows it by.
LICENCES = {
    "cc-by-4.0": "CC BY 4.0",
    "cc-by-sa-4.0": "CC BY-SA 4.0",
    "cc-by-nc-4.0": "CC BY-NC 4.0",
    "cc-by-nc-sa-4.0": "CC BY-NC-SA 4.0",
    "cc0-1.0": "CC0 1.0",
    "odc-by": "ODC-By",
    "apache-2.0": "Apache 2.0",
    "mit": "MIT",
}
LONGEST_LICENCE = 100


class Choices(msgspec.Struct, kw_only=True):
    # The sizes of SPLITS. None keeps the data's own splits.
    shares: tuple[float, ...] | None = USUAL_SHARES
    seed: int = 0
    licence: str = ""
    # Whether the items' texts and files are released. None is yes, except for posts.
    text: bool | None = None
    # Columns to release though workers did not see them.
    columns: list[str] = []


def read_shares(given: str) -> tuple[float, ...] | None:
    """Sizes such as "80,10,10" or "0.8/0.1/0.1", or the usual ones if none are given. None for OWN."""
    if not given.strip():
        return USUAL_SHARES
    if given.strip().lower() == OWN:
        return None
    parts = re.split(r"\s*[,/]\s*", given.strip().replace("%", ""))
    shares = tuple(float(part) for part in parts if re.fullmatch(r"[0-9]{1,3}|[0-9]{0,3}\.[0-9]{1,6}", part))
    if len(shares) != len(parts) or len(shares) != len(SPLITS) or round(sum(shares), 6) not in (1, 100):
        raise UserError("Give the splits as three percentages that add up to 100, such as 80,10,10.")
    return tuple(100 * share / round(sum(shares)) for share in shares)


def settled(study: Study, choices: Choices) -> Choices:
    """The choices with their defaults filled in, or UserError."""
    text = study.dataset.source != Dataset.Source.POSTS if choices.text is None else choices.text
    columns, offered = list(dict.fromkeys(map(column_name, choices.columns))), hidden_columns(study)
    if not choices.shares and not own_splits(study.dataset):
        raise UserError(
            f"The dataset {study.dataset} has no splits of its own to keep: that takes two of train, "
            "validation and test, with every item in one. Give percentages, such as 80,10,10."
        )
    if columns and not text:
        raise UserError("A release of ids takes no further column, since any might hold a post's text.")
    for column in (column for column in columns if column not in offered):
        others = f"Choose from {', '.join(offered)}" if offered else "There is none to add"
        raise UserError(f"{column} is no hidden column, or it holds known answers, which stay out. {others}.")
    licence = " ".join(choices.licence.split())
    if len(licence) > LONGEST_LICENCE or not licence.isprintable():
        raise UserError(f"Name the licence in up to {LONGEST_LICENCE} characters, such as cc-by-4.0.")
    known = {spelling.lower(): id_ for id_, name in LICENCES.items() for spelling in (id_, name)}
    return replace(choices, text=text, columns=columns, licence=known.get(licence.lower(), licence))


def shown_columns(rounds: list[Study]) -> list[str]:
    """The columns that workers saw in any of these rounds, in the order of the file."""
    shown = {column for each in rounds for column in each.task.columns}
    return [column for column in rounds[0].dataset.columns.names if column in shown]


def hidden_columns(study: Study) -> list[str]:
    """The columns that a researcher may add. Known answers are not among them, nor its split or thread."""
    roles, final = study.dataset.columns, set(study.rounds.filter(in_final_labels=True).values_list("number"))
    rounds = rounds_of(study)
    barred = {roles.label, "split", "thread", *roles.ids, *reference_columns(study.dataset)}
    barred.update(question.reference for each in rounds for question in each.task.questions)
    barred.update(column for each in rounds if (each.round,) in final for column in each.task.columns)
    # Those that name the systems and the prompt are released anyway.
    barred.update(systems.columns() if (systems := systems_of(study)) else ())
    return [column for column in roles.names if column not in barred]


def own_splits(dataset: Dataset) -> list[int]:
    """The places in SPLITS of the data's own splits. Empty unless it has several, and every item is in one."""
    names = set(dataset.items.values_list("split", flat=True).distinct())
    places = sorted({PLACES[name] for name in names}) if names <= set(PLACES) else []
    return places if places[1:] else []
