"""Starts a study's rounds, and says which belong together."""

from collections.abc import Collection
from typing import Any

from django.db.models import F

from annotation.models import Round, Study
from annotation.studies import audit, states
from annotation.studies.design import Design, design_of, study_fields
from annotation.studies.fitting import fitted
from annotation.studies.instructions import keep_version, set_instructions
from annotation.studies.layout import lay_out
from annotation.studies.locking import locked
from annotation.studies.scopes import ROUND_SETTINGS
from errors import UserError


def begin(study: Study) -> None:
    """Give a new study its first round, and the first version of its instructions."""
    study.rounds.create(number=1, pool=1)
    keep_version(study)


def next_round(
    study: Study,
    design: Design | None = None,
    among: Collection[int] | None = None,
    draw: str = Round.Draw.FRESH,
    seen: int | None = None,
) -> Study:
    """Close the latest round, and open one on fresh items or those with the ids `among`. Returns the study.

    `seen` is the round that the researcher meant to follow.
    """
    with locked(study.id) as study:
        if seen not in (None, study.round):
            raise UserError(f"Nothing changed: round {study.round} has begun since you opened that page.")
        design = fitted(design or design_of(study), study.dataset)
        settings = {name: getattr(study, name) for name in ROUND_SETTINGS}
        study.rounds.filter(number=study.round).update(settings=settings)
        set_instructions(study, design.instructions)
        fields: dict[str, Any] = study_fields(design) | {"round": study.round + 1}
        vars(study).update(fields)
        study.save()
        study.rounds.create(number=study.round, pool=study.round, draw=draw)
        study.workers.update(pages_before=F("pages_done"))
        lay_out(study, design, among)
        states.move(study, "resume")
        audit.record(study, f"Began round {study.round}")
    return study
