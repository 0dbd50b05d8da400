"""Which rounds are reported together, and which count toward the final labels. No vote changes here."""

import hashlib
from collections.abc import Collection
from itertools import combinations

from annotation.models import Round, Study
from annotation.plurals import counted
from annotation.studies import audit
from annotation.studies.draws import items_on, latest_round, voted_items
from annotation.studies.locking import locked
from annotation.studies.scopes import rounds_numbered, task_of
from errors import UserError


def state_of(study: Study) -> str:
    """A digest of the study's rounds, as a page that offers to change them shows them."""
    rounds = list(study.rounds.values_list("started_at", "pool", "in_final_labels"))
    return hashlib.sha256(repr(rounds).encode()).hexdigest()[:12]


def require_as_seen(study: Study, seen: str | None) -> None:
    if seen not in (None, state_of(study)):
        raise UserError("Nothing changed: someone has changed the rounds since you opened that page.")


def pool(study: Study, numbers: Collection[int], seen: str | None = None) -> bool:
    """Report these rounds together, with any that one of them is pooled with. False if they already were."""
    with locked(study.id) as study:
        pools = {each.pool for each in _named(study, numbers, seen)}
        if len(set(numbers)) < 2:
            raise UserError("Name at least two rounds to pool.")
        if len(pools) == 1:
            return False
        rounds = study.rounds.filter(pool__in=pools)
        if problem := pool_problem(study, list(rounds)):
            raise UserError(f"Nothing was pooled: {problem}.")
        audit.record(study, f"Pooled {in_words([each.number for each in rounds])}")
        rounds.update(pool=min(pools))
    return True


def set_apart(study: Study, number: int, seen: str | None = None) -> bool:
    """Report a round on its own. False if it already was."""
    with locked(study.id) as study:
        [round_] = _named(study, [number], seen)
        others = study.rounds.filter(pool=round_.pool).exclude(number=number)
        if not (first := others.first()):
            return False
        others.update(pool=first.number)
        study.rounds.filter(number=number).update(pool=number)
        audit.record(study, f"Took round {number} out of its pool")
    return True


def count_in_final_labels(study: Study, number: int, counts: bool, seen: str | None = None) -> bool:
    """Say whether a round's votes go into the final labels. False if that was so already."""
    with locked(study.id) as study:
        [round_] = _named(study, [number], seen)
        if round_.in_final_labels == counts:
            return False
        study.rounds.filter(number=number).update(in_final_labels=counts)
        what = f"Counted round {number} in" if counts else f"Left round {number} out of"
        audit.record(study, f"{what} the final labels")
    return True


def pool_problem(study: Study, rounds: list[Round]) -> str:
    """Why these rounds, in order, cannot be reported together. Nothing if they can."""
    # The latest round may yet get votes on any of its items.
    items = {
        each.number: items_on(study.work_pages)
        if each.number == study.round
        else voted_items(study, [each.number])
        for each in rounds
    }
    for earlier, later in combinations(rounds, 2):
        both = in_words([earlier.number, later.number])
        before, after = task_of(study, earlier).by_key, task_of(study, later).by_key
        if not (keys := [key for key in after if key in before]):
            return f"{both} have no question in common"
        if differing := [key for key in keys if not after[key].takes_answers_of(before[key])]:
            return f"{both} have different answers to choose from in “{differing[0]}”"
        if shared := len(items[earlier.number] & items[later.number]):
            return f"{both} share {counted(shared, 'item')}, on which the same people would be counted twice"
    return ""


def require_pool_to_hold(study: Study) -> None:
    """Refuse a change that has left the latest round unfit for its pool. Call it in the change's transaction."""
    rounds = list(study.rounds.filter(pool=latest_round(study).pool))
    if rounds[1:] and (problem := pool_problem(study, rounds)):
        raise UserError(f"With that change, {problem}: take round {study.round} out of its pool first.")


def in_words(numbers: Collection[int]) -> str:
    """Such as "round 1" or "rounds 1, 2 and 4"."""
    *others, last = sorted(numbers)
    return f"rounds {', '.join(map(str, others))} and {last}" if others else f"round {last}"


def _named(study: Study, numbers: Collection[int], seen: str | None) -> list[Round]:
    require_as_seen(study, seen)
    return rounds_numbered(study, numbers)
