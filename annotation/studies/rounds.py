"""Begins a study's rounds, and undoes one that has no votes. `operations.rounds` adds its paid crowds."""

from collections.abc import Collection

import msgspec
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce, Greatest

from annotation.adjudication.lessons import with_held_lessons
from annotation.models import Assignment, Page, Round, Study, Worker
from annotation.plurals import counted
from annotation.questions.task import SURVEYS, Task
from annotation.studies import audit, states
from annotation.studies.design import Design, design_of, study_fields
from annotation.studies.fitting import fitted
from annotation.studies.fixed_settings import TERMS, changed_settings, is_under_way, locked_for_good
from annotation.studies.instructions import keep_version, set_instructions
from annotation.studies.layout import clear_pages, lay_out, note_given_away, require_none_held
from annotation.studies.locking import locked
from annotation.studies.media_fitting import require_files
from annotation.studies.references import asked_items
from annotation.studies.round_changes import require_fitting_checks
from annotation.studies.scopes import ROUND_SETTINGS, of_round
from annotation.work import worker_states
from annotation.work.shares import share_out
from errors import UserError

Draw = Round.Draw
MAX_ROUNDS = 100
# What each draw takes, as a sentence ends.
DRAWS: dict[str, str] = {
    Draw.FRESH: "fresh items",
    Draw.SAME: "the same items again",
    Draw.DISPUTED: "the disputed items again",
    Draw.CHOSEN: "chosen items",
    Draw.ALL: "all the rest",
}


def begin(study: Study) -> None:
    """Give a new study its first round, and the first version of its instructions."""
    study.rounds.create(number=1, pool=1)
    keep_version(study)


def next_design(study: Study, draw: str = Draw.FRESH) -> Design:
    """The design that the next round starts from: the latest round's, at the size that it has reached."""
    # A single new vote would settle a dispute by replacing the votes that made it.
    overlap = 100 if draw in (Draw.DISPUTED, Draw.CHOSEN) else study.overlap
    return msgspec.structs.replace(design_of(study), items=study.item_count, more_items=[], overlap=overlap)


def next_round(
    study: Study,
    design: Design | None = None,
    among: Collection[int] | None = None,
    draw: str = Draw.FRESH,
    seen: int | None = None,
    paused: bool = False,
) -> Study:
    """Close the latest round, and open one on the items of `draw`, or those with the ids `among`. Returns the study.

    The design's `items` is the size of a fresh draw; any other takes all that it finds. `seen` is the round
    that the researcher meant to follow.
    """
    with locked(study.id) as study:
        require_room_for_another(study, seen)
        before, design = design_of(study), fitted(design or next_design(study, draw), study.dataset)
        require_unlocked_for_good(study, changed_settings(before, design))
        if among is None and draw == Draw.SAME:
            among = asked_items(study)
        elif among is not None and draw in (Draw.FRESH, Draw.ALL):
            draw = Draw.CHOSEN
        if draw not in (Draw.FRESH, Draw.ALL) and not among:
            raise UserError(f"There are no {draw} items to put in a new round.")
        size = design.items + sum(design.more_items) if design.items and draw == Draw.FRESH else None
        design = msgspec.structs.replace(design, items=size, more_items=[])
        if not _asks_the_same(design, before):
            # Gold that was kept through a change of match would go ungraded where it no longer fits.
            design.gold_ids = [] if design.gold_ids == before.gold_ids else design.gold_ids
            require_fitting_checks(study.dataset, design)

        design = with_held_lessons(study, design)
        note_given_away(study, before)
        settings = {name: getattr(study, name) for name in ROUND_SETTINGS}
        study.rounds.filter(number=study.round).update(settings=settings)
        set_instructions(study, design.instructions, keep_last=True)
        vars(study).update(study_fields(design), round=study.round + 1)
        study.save()
        study.rounds.create(number=study.round, pool=study.round, draw=draw, among=among and sorted(among))
        study.workers.update(pages_before=F("pages_done"))
        _end_paid_sittings(study)
        states.begin_round(study, paused)
        lay_out(study, design)
        require_files(study)
        train_again(study)
        audit.record(
            study, f"Began round {study.round} on {DRAWS[draw]}: {counted(study.item_count, 'item')}"
        )
    return study


def undo_round(study: Study, seen: int | None = None, take_pages_back: bool = False) -> Study:
    """Remove the latest round, which has no votes, and return the study. The round before it stays closed."""
    with locked(study.id) as study:
        if seen not in (None, study.round):
            raise UserError(f"Nothing changed: the latest round is now round {study.round}.")
        if study.round == 1:
            raise UserError("The first round cannot be undone: change its settings, or delete the study.")
        if is_under_way(study):
            raise UserError(f"Round {study.round} has votes or is on a paid crowd, so it cannot be undone.")
        if not take_pages_back:
            require_none_held(study)
        clear_pages(study.round_pages)
        study.rulings.delete()
        study.rounds.filter(number=study.round).delete()
        study.lessons.filter(round=study.round).update(round=None)
        audit.record(study, f"Undid round {study.round}")
        _restore(study, study.rounds.get(number=study.round - 1))
        if study.state not in states.ENDED:
            states.move(study, "close")
        share_out(study)
    return study


def require_unlocked_for_good(study: Study, changed: set[str]) -> None:
    """Refuse a change to one of these settings that not even a new round can make."""
    if fixed := sorted(changed & locked_for_good(study)):
        why = "a paid crowd has been told its terms" if TERMS & set(fixed) else "each worker meets that once"
        raise UserError(f"{', '.join(fixed)} cannot change now that {study} is under way, since {why}.")


def train_again(study: Study) -> None:
    """Send workers through the latest round's practice and quiz, unless they have met its questions before."""
    if study.round > 1:
        are_known = _asks_the_same(study.task, of_round(study, study.round - 1).task)
        if are_known or not study.round_pages.exclude(purpose__in=Page.PAID).exists():
            return
    for worker in study.workers.exclude(crowd=Worker.EXPERTS):
        worker_states.move(study, worker, "start again")


def _end_paid_sittings(study: Study) -> None:
    """Let those whom a crowd pays for a set number of pages stop after the one that they hold.

    Their pay was set for the round that closes. Someone who has yet to begin does one page, to earn it.
    """
    leases = study.assignments.filter(state=Assignment.State.LEASED, page__purpose__in=Page.PAID)
    unfinished = study.workers.filter(page_limit__gt=F("pages_done"))
    unfinished.filter(id__in=leases.values("worker_id")).update(page_limit=F("pages_done") + 1)
    unfinished.exclude(id__in=leases.values("worker_id")).update(page_limit=Greatest(F("pages_done"), 1))


def _asks_the_same(task: Task, earlier: Task) -> bool:
    """Whether it has no question that is new, or has other answers. Wording does not count."""
    return all(q.key in earlier.by_key and q.asks_the_same_as(earlier.by_key[q.key]) for q in task.questions)


def require_room_for_another(study: Study, seen: int | None) -> None:
    """Refuse unless a round can follow the latest, which must be the one `seen` if that is known."""
    if seen not in (None, study.round):
        raise UserError(f"Nothing changed: round {study.round} has begun since you opened that page.")
    if study.round >= MAX_ROUNDS:
        raise UserError(f"A study has up to {MAX_ROUNDS} rounds.")
    states.require_launched(study)


def _restore(study: Study, round_: Round) -> None:
    """Put an earlier round's settings back in the study's row. What is the whole study's stays."""
    settings, kept = round_.settings, {part: getattr(study.task, part) for part in (*SURVEYS, "systems")}
    set_instructions(study, settings.pop("instructions"), keep_last=True)
    del settings["instructions_version"]
    vars(study).update(settings, round=round_.number)
    study.task_json = msgspec.json.encode(msgspec.structs.replace(study.task, **kept)).decode()
    study.save()
    study.rounds.filter(id=round_.id).update(settings={})
    sent = Assignment.objects.filter(
        worker=OuterRef("id"),
        state=Assignment.State.SUBMITTED,
        page__round=study.round,
        page__purpose__in=Page.PAID,
    )
    done = Coalesce(Subquery(sent.values("worker").annotate(n=Count("id")).values("n")), 0)
    # The deleted pages' tickets will be given out again.
    study.workers.update(cursor=0, next_page_id=None, next_page_after=None)
    study.workers.update(pages_before=Greatest(F("pages_done") - done, 0))
