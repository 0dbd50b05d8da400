"""Draws gold items from those of a dataset that have a known answer."""

import random
from typing import NamedTuple

from annotation.models import Dataset
from annotation.questions.known import Known, KnownReader
from annotation.questions.showing import Showing
from annotation.studies.design import Design
from annotation.studies.references import reference_cell
from errors import UserError


class Gold(NamedTuple):
    # The item's.
    key: str
    # By the key of each question for which it has a cell.
    known: dict[str, Known]

    @property
    def unmatched(self) -> list[str]:
        return [label for each in self.known.values() for label in each.unmatched]

    @property
    def has_label(self) -> bool:
        return any(each.answer is not None or each.unmatched for each in self.known.values())


def drawn_gold(dataset: Dataset, design: Design, draw: random.Random) -> list[Gold]:
    """The design's gold items, or UserError if the dataset has too few."""
    if not design.gold:
        return []
    if dataset.has_threads:
        raise UserError(
            "Careful people guess a host's choice little better than chance, so it cannot serve as gold: "
            "write gold pairs of your own, or use attention checks."
        )
    filled = _filled(dataset, design)
    # The draw is among all cells, and is made even where it is not used, so that what follows it stays the same.
    drawn = draw.sample(filled, min(design.gold, len(filled)))
    if design.keeps_gold:
        by_key = {each.key: each for each in filled}
        return [by_key.get(key) or Gold(key, {}) for key in design.gold_ids]
    labelled = [each for each in filled if each.has_label]
    if len(labelled) < design.gold:
        has_reference = design.only or any(question.reference for question in design.questions)
        advice = "" if has_reference else " Give a question its column of known answers, as `reference`."
        raise UserError(
            f"{dataset} has {len(labelled):,} labelled items, too few for {design.gold:,} gold ones.{advice}"
        )
    taken = {each.key for each in drawn}
    spare = [each for each in labelled if each.key not in taken]
    stand_ins = random.Random(design.seed).sample(spare, sum(not each.has_label for each in drawn))
    return [each if each.has_label else stand_ins.pop() for each in drawn]


def ungraded_gold(dataset: Dataset, design: Design) -> list[Gold]:
    """Those of the items in `gold_ids` that have no answer, or one that waits for a match."""
    if not design.keeps_gold:
        return []
    named = drawn_gold(dataset, design, random.Random(design.seed))
    return [gold for gold in named if gold.unmatched or not gold.has_label]


def check_named_gold(dataset: Dataset, design: Design) -> None:
    """Refuse `gold_ids` for a new study where a draw would be refused: for an unmatched label, or for no labels."""
    ungraded = ungraded_gold(dataset, design)
    if gold := next((gold for gold in ungraded if gold.unmatched), None):
        raise UserError(
            f"The gold item {gold.key} has the label {gold.unmatched[0][:60]!r}, which is no answer, "
            "so it would not be graded: give the question a `match` for it."
        )
    if ungraded and len(ungraded) == design.gold:
        raise UserError(
            f"None of the items in `gold_ids` has a known label in {dataset}, so none would be graded: "
            "check the question's `reference`, or delete the lines `gold` and `gold_ids`."
        )


def _filled(dataset: Dataset, design: Design) -> list[Gold]:
    """The items that have a cell for a known answer, and that no check names."""
    named, filled, columns = {check.id for check in design.checks}, [], dataset.columns
    readers = [KnownReader(question) for question in design.questions if question.has_known_answers]
    for key, fields, truth in dataset.items.order_by("id").values_list("key", "fields", "truth").iterator():
        item = Showing(fields, design.said, key=key)
        known = {
            reader.question.key: reader.read(cell, item)
            for reader in readers
            if (cell := reference_cell(reader.question, columns, item, truth))
        }
        if known and key not in named and not design.lacks_media(item):
            filled.append(Gold(key, known))
    return filled
