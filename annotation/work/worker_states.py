"""A worker's state. It changes only here, and only under the study's lock."""

from typing import Any, NamedTuple

from django.db.models import F
from django.db.models.functions import Now

from annotation.models import Study, Worker
from annotation.work import leasing, shares

Stage = Worker.Stage


class Move(NamedTuple):
    expects: dict[str, Any]
    sets: dict[str, Any]
    ends_lease: bool = False
    # Whether it decides if a member of a team can be given work.
    moves_work: bool = False


NEW_LINK = {"link_version": F("link_version") + 1}
FORGOTTEN: dict[str, Any] = {
    **dict.fromkeys(["exit_url", "exit_code", "device"], ""),
    **dict.fromkeys(["pages_done", "pages_before", "cursor", "quiz_failures"], 0),
    **dict.fromkeys(["excluded", "finished", "simulated", "revoked", "has_left"], False),
    **dict.fromkeys(
        ["consented_at", "page_limit", "next_page_id", "next_page_after", "instructions_version"]
    ),
    **{"stage": Stage.WORK, "surveys": {}},
}
MOVES = {
    "consent": Move({"consented_at": None}, {"consented_at": Now()}),
    "start": Move({"stage": Stage.INSTRUCTIONS}, {"stage": Stage.PRACTICE}),
    # They have been shown a version of the instructions, which the caller names.
    "read": Move({}, {}),
    "finish practice": Move({"stage": Stage.PRACTICE}, {"stage": Stage.QUIZ}),
    "pass quiz": Move({"stage": Stage.QUIZ}, {"stage": Stage.WORK}),
    "retry quiz": Move({"stage": Stage.QUIZ}, {"quiz_failures": F("quiz_failures") + 1}),
    "fail quiz": Move(
        {"stage": Stage.QUIZ},
        {"stage": Stage.FAILED_QUIZ, "quiz_failures": F("quiz_failures") + 1},
        moves_work=True,
    ),
    # The pages were laid out anew, perhaps with practice or a quiz that they have not met.
    "start again": Move(
        {"stage__in": [Stage.QUIZ, Stage.WORK]}, {"stage": Stage.PRACTICE, "quiz_failures": 0}
    ),
    "finish": Move({"finished": False}, {"finished": True}),
    # Their crowd has them as submitted, returned or timed out.
    "run out of time": Move({"page_limit__gt": 0}, {"page_limit": 0}, ends_lease=True),
    "block": Move({"blocked": False}, {"blocked": True}, ends_lease=True, moves_work=True),
    "unblock": Move({"blocked": True}, {"blocked": False}, moves_work=True),
    # Whoever excludes, includes or erases must count the seats again, and share the work out after that.
    "exclude": Move({"excluded": False}, {"excluded": True}, ends_lease=True),
    "include": Move({"excluded": True}, {"excluded": False}),
    "revoke": Move({}, {"revoked": True, **NEW_LINK}, ends_lease=True, moves_work=True),
    "invite again": Move({"revoked": True}, {"revoked": False}),
    "leave": Move({"has_left": False}, {"has_left": True}, ends_lease=True, moves_work=True),
    "come back": Move({"has_left": True}, {"has_left": False}, moves_work=True),
    "erase": Move({}, {"erased": True, "blocked": True, **NEW_LINK, **FORGOTTEN}, ends_lease=True),
}


def move(study: Study, worker: Worker, name: str, **more: Any) -> bool:
    """Make a move, setting these further fields too. False if the worker is not in the state that it expects."""
    expects, sets, ends_lease, moves_work = MOVES[name]
    if not Worker.objects.filter(id=worker.id, erased=False, **expects).update(**sets, **more):
        return False
    worker.refresh_from_db(fields=[*sets, *more])
    if ends_lease:
        leasing.give_up(study, worker)
    if moves_work and worker.is_invited:
        shares.share_out(study)
    return True
