"""Begins a study's next round, with its paid crowds stopped and its disputes looked up."""

from collections.abc import Collection

from annotation.models import Round, Study
from annotation.studies import rounds
from annotation.studies.design import Design
from annotation.studies.locking import locked
from annotation.studies.scopes import final_scopes
from errors import UserError
from operations.lifecycle import halt_crowds
from reports.items.disputes import disputes_of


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


def disputed_items(study: Study) -> list[int]:
    """The ids of the items with a dispute that nobody has ruled on, the ties and the most divided first.

    They are those of the final labels, and those of the latest round where it is left out of them.
    """
    study = Study.objects.get(id=study.id)
    scopes = final_scopes(study)
    if not study.rounds.get(number=study.round).in_final_labels:
        scopes.append((study, study.task.questions))
    places: dict[int, int] = {}
    for view, questions in scopes:
        for question in (question for question in questions if not question.is_written()):
            disputes = disputes_of(view, question)
            if not disputes.is_fresh:
                raise UserError(
                    "The disputes are being worked out from the latest votes: try again in a moment."
                )
            ruled = set(view.rulings.filter(question=question.key).values_list("item_id", flat=True))
            for place, item in enumerate(item for item in disputes.item_ids if item not in ruled):
                places[item] = min(place, places.get(item, place))
    return sorted(places, key=places.__getitem__)
