"""Writes a study's release."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from annotation.media.folders import folder_of
from annotation.models import Study
from annotation.plurals import counted
from errors import UserError
from jobs.progress import Progress, silent
from reports.release.card import data_path, release_card, splits_sentence
from reports.release.caveats import caveats_of
from reports.release.checklist import BLANK
from reports.release.choices import OWN, Choices, own_splits, settled
from reports.release.contents import Contents, contents_of
from reports.release.folder import replacing
from reports.release.items import MEDIA
from reports.release.wording import wording_of
from tabular.limits import without_collecting


@without_collecting()
def write_release(study: Study, out: Path, choices: Choices, progress: Progress = silent) -> dict[str, Any]:
    """Write the folder, and return what the command prints."""
    choices = settled(study, choices)
    with replacing(out) as folder:
        contents = contents_of(study, choices, progress)
        counts = {each.columns.question.key: msgspec.to_builtins(each.counts) for each in contents.labelled}
        caveats = caveats_of(study, counts)
        progress(0.6, "Writing the card")
        wording = wording_of(study, bool(choices.text))
        card = release_card(study, choices, contents, wording, caveats)
        progress(0.85, "Writing the files")
        for name, text in {"README.md": card, **wording.files()}.items():
            _made(folder / name).write_text(text, encoding="utf-8")
        for split, rows in contents.splits.items():
            rows.write_parquet(_made(folder / data_path(split)))
        _copy_media(study, contents, folder)
    notes = [
        splits_sentence(choices, contents),
        *(each.fact for each in caveats),
        *_advice(study, choices, contents),
    ]
    return {
        "out": str(out),
        "splits": contents.sizes,
        "items": sum(contents.sizes.values()),
        "votes": contents.votes.total,
        "simulated_votes": contents.votes.simulated,
        "text": choices.text,
        "licence": choices.licence or None,
        "notes": [*notes, f"README.md has {counted(card.count(BLANK), 'blank')}, each marked “To fill in”."],
    }


def _advice(study: Study, choices: Choices, contents: Contents) -> list[str]:
    said = []
    asked = zip(contents.sizes.items(), choices.shares or [1] * len(contents.sizes), strict=True)
    if empty := [split for (split, size), share in asked if share and not size]:
        said.append(f"There were too few items or threads to fill {' or '.join(empty)}.")
    if choices.shares and own_splits(study.dataset):
        said.append(f"The data came with other splits, which each row names. `--splits {OWN}` keeps those.")
    if not choices.text:
        said.append("It has ids and no text. Read the instructions for any example that is in other words.")
    if any(each.columns.question.is_written() for each in contents.labelled):
        said.append("Written answers are as annotators typed them: read them for names before you publish.")
    if not choices.licence:
        said.append("No licence was chosen, so the card names none.")
    return said


def _copy_media(study: Study, contents: Contents, folder: Path) -> None:
    source = folder_of(study.dataset)
    for name in sorted(contents.files):
        if not (source and (source / name).is_file()):
            raise UserError(f"A file of the dataset {study.dataset} is missing: `turnout doctor` says which.")
        shutil.copyfile(source / name, _made(folder / MEDIA / name))


def _made(path: Path) -> Path:
    """The path, with its folder made."""
    path.parent.mkdir(exist_ok=True)
    return path
