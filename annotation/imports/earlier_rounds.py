"""Refuses a file that belongs to an earlier round, since a file's votes go to the latest."""

from collections.abc import Sequence

import msgspec
import pandas as pd

from annotation import sql
from annotation.models import Study, Upload, Vote
from annotation.studies.draws import items_on
from errors import UserError
from tabular.votes import VoteFile


def require_no_earlier_items(study: Study, keys: Sequence[str], ids: pd.Series) -> None:
    """Refuse the items with these keys and ids, which the latest round lacks, if earlier rounds had them all."""
    if study.round > 1 and ids.isin(items_on(study.pages.filter(round__lt=study.round))).all():
        raise UserError(
            f"Round {study.round} does not ask about {len(keys):,} of the file's items, such as "
            f"{keys[0][:80]!r}. Earlier rounds did, but a file's votes go to the latest."
        )


def require_no_earlier_votes(study: Study, upload: Upload, file: VoteFile, new: pd.DataFrame) -> None:
    """Refuse votes that are `new` to the latest round only because an earlier one has them."""
    if study.round == 1 or new.empty:
        return
    if number := _exported_round(study, file, new):
        way_out = ""
    elif number := _round_of_same_file(study, upload, new):
        way_out = " If they were cast anew, give the file another name."
    else:
        return
    raise UserError(
        f"These are votes of round {number} that {study} already has. "
        f"A file's votes go to round {study.round}, the latest, where they would count again.{way_out}"
    )


def _exported_round(study: Study, file: VoteFile, new: pd.DataFrame) -> int | None:
    """The first earlier round that this study's own export has votes of."""
    named = file.column("round") if file.is_own else None
    earlier = {str(number) for number in range(1, study.round)}
    if named is None or not (numbers := set(map(int, earlier.intersection(named)))):
        return None
    had = set(sql.plain_values(study.all_votes.filter(round__in=numbers), "worker_id", "item_id"))
    given = zip(new["worker_id"].tolist(), new["item_id"].tolist(), strict=True)
    return None if had.isdisjoint(given) else min(numbers)


def _round_of_same_file(study: Study, upload: Upload, new: pd.DataFrame) -> int | None:
    """The first earlier round to which files of these names have brought each of these answers."""
    same_files = study.uploads.filter(files=upload.files)
    votes = Vote.objects.filter(upload__in=same_files, round__lt=study.round)
    given = new[["worker_id", "item_id", "answers"]].to_numpy(object).tolist()
    for number in votes.order_by("round").values_list("round", flat=True).distinct():
        rows = sql.plain_values(votes.filter(round=number), "worker_id", "item_id", "answers")
        had = {(worker, item): answers for worker, item, answers in rows}
        if all(
            answers.items() <= msgspec.json.decode(had.get((worker, item), "{}")).items()
            for worker, item, answers in given
        ):
            return number
    return None
