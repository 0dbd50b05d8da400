"""Begins a study's next round, with its paid crowds stopped and its disputes looked up."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import Count

from annotation.models import Round, Study, Vote
from annotation.plurals import counted
from annotation.studies import rounds
from annotation.studies.design import Design, design_of
from annotation.studies.draws import latest_round
from annotation.studies.editing import shortfall
from annotation.studies.fitting import fitted
from annotation.studies.locking import locked
from annotation.studies.references import asked_items
from annotation.studies.round_changes import answers_left_behind, rulings_giving_way
from annotation.studies.scopes import of_round
from annotation.studies.sharing import Role
from crowds.catalogue import CROWDS
from crowds.models import Publication
from errors import UserError
from operations.lifecycle import halt_crowds


@dataclass
class RoundRow:
    """A round, as the command and the API list it."""

    round: int
    state: str
    draw: str
    items: int
    votes: int
    votes_per_item: int
    overlap: int
    # The last that it had.
    instructions_version: int
    # The first round that it is reported together with.
    pool: int
    in_final_labels: bool


def next_round(
    study: Study,
    design: Design | None = None,
    among: Collection[int] | None = None,
    draw: str = Round.Draw.FRESH,
    seen: int | None = None,
    paused: bool = False,
) -> Study:
    """Do as `annotation.studies.rounds.next_round`, and stop the last round's crowds. It buys nothing."""
    if among is None and draw == Round.Draw.DISPUTED:
        among = disputed_items(study)
    with locked(study.id):
        study = rounds.next_round(study, design, among, draw, seen, paused)
        halt_crowds(study, "close")
    return study


def items_again(study: Study, draw: str) -> list[int] | None:
    """The ids of the items that a draw would ask about again. None for a draw of new ones."""
    if draw == Round.Draw.DISPUTED:
        return disputed_items(study)
    return sorted(asked_items(study)) if draw == Round.Draw.SAME else None


def consequences(study: Study, among: Collection[int] | None) -> list[str]:
    """Sentences on what a new round on these items, or on new ones, does to rulings and paid crowds."""
    notes = rulings_giving_way(study, among or ())
    if held := study.lessons.filter(round=None).count():
        notes.append(
            f"Workers get {counted(held, 'ruling')} as practice or as an example from this round on."
        )
    for publication in study.publications.exclude(state=Publication.State.STOPPED):
        notes.append(
            f"Round {study.round} stops on {CROWDS[publication.crowd].title}. Work in hand is still paid, and "
            "nothing is bought for the new round until you publish it."
        )
    return notes


def begin_as_asked(
    study: Study, design: Design, draw: str, among: list[int] | None, size: int | None, **how: Any
) -> tuple[Study, list[str]]:
    """Begin a round for a command or a program, with at most `size` items. Returns the study, and notes.

    `among` is what `items_again` gave, or chosen items. Of the disputed ones, the most divided are taken.
    """
    if size is not None and size < 1:
        raise UserError("Ask for at least one item.")
    if size and draw == Round.Draw.ALL:
        raise UserError("Ask either for all the rest, or for a number of items.")
    if size and among is None:
        design = msgspec.structs.replace(design, items=size, more_items=[])
    elif size and among and size < len(among):
        among = (
            among[:size] if draw == Round.Draw.DISPUTED else random.Random(design.seed).sample(among, size)
        )
    design = fitted(design, study.dataset)
    notes = answers_left_behind(study, design) + consequences(study, among)
    study = next_round(study, design, among, draw, **how)
    return study, notes + shortfall(study, design_of(study))


def listed_rounds(study: Study) -> list[RoundRow]:
    cast = study.all_votes.filter(status=Vote.Status.COUNTED)
    votes, rows = dict(cast.values_list("round").annotate(Count("id"))), []
    for each in study.rounds.all():
        view = of_round(study, each.number)
        rows.append(
            RoundRow(
                round=each.number,
                state=view.state,
                draw=each.draw,
                items=view.item_count,
                votes=votes.get(each.number, 0),
                votes_per_item=view.votes_per_item,
                overlap=view.overlap,
                instructions_version=view.instructions_version,
                pool=each.pool,
                in_final_labels=each.in_final_labels,
            )
        )
    return rows


def disputed_items(study: Study) -> list[int]:
    """The ids of the items with a dispute that nobody has ruled on, the ties and the most divided first.

    They are those of the final labels, and those of the latest round where it is left out of them.
    It waits for the latest votes to be worked in, so call it outside the study's lock.
    """
    from reports.items.table import Table  # Loads polars, which the web process starts without.

    study = Study.objects.get(id=study.id)
    is_left_out = not latest_round(study).in_final_labels
    places: dict[int, int] = {}
    for number in (None, study.round) if is_left_out else (None,):
        table = Table(study, Role.OWNER, number, exact=True)
        for source in (source for source in table.sources.values() if not source.question.is_written()):
            for place, item in enumerate(table.disputes(source).filter("is_open")["id"]):
                places[item] = min(place, places.get(item, place))
    return sorted(places, key=places.__getitem__)
