"""What a worker does: find HITs, accept one, and return or submit it."""

from dataclasses import dataclass
from datetime import timedelta

from annotation import sql
from errors import UserError
from marketplace import clock
from marketplace.answers import answer_xml
from marketplace.models import Assignment, Hit, HitType, Question, Worker
from marketplace.questions import read_question
from marketplace.requirements import Standing

NOT_QUALIFIED = "You do not meet the requirements of these HITs."

# The open HITs, as h, that are past a worker's cursor and in which they have no seat.
OPEN_TO_WORKER = """
    h.free_seats > 0 AND NOT h.expired
    AND h.ticket > (SELECT COALESCE(MAX(ticket), 0) FROM marketplace_assignment
                    WHERE worker_id = %s AND hit_type_id = {hit_type})
    AND NOT EXISTS (SELECT 1 FROM marketplace_assignment WHERE worker_id = %s AND hit_id = h.id AND seated)"""


@dataclass(frozen=True)
class Offer:
    hit_type: HitType
    hits: int
    barred: set[str]


def offers(worker: Worker) -> list[Offer]:
    """The HIT types that the worker may see: first those they qualify for, and the newest first."""
    counts = dict(
        sql.rows(
            f"""SELECT hit_type_id, COUNT(*) FROM marketplace_hit h
                WHERE {OPEN_TO_WORKER.format(hit_type="h.hit_type_id")} GROUP BY hit_type_id""",
            worker.id,
            worker.id,
        )
    )
    standing = Standing(worker)
    found = [
        Offer(hit_type, counts[hit_type.id], standing.barred_from(hit_type))
        for hit_type in HitType.objects.select_related("requester").in_bulk(counts).values()
    ]
    listed = [offer for offer in found if "discover" not in offer.barred]
    return sorted(listed, key=lambda offer: (bool(offer.barred), -offer.hit_type.id))


def next_hit(worker: Worker, hit_type: HitType) -> Hit | None:
    found = sql.instances(
        Hit,
        f"""SELECT * FROM marketplace_hit h
            WHERE h.hit_type_id = %s AND {OPEN_TO_WORKER.format(hit_type="%s")} ORDER BY h.ticket LIMIT 1""",
        hit_type.id,
        worker.id,
        hit_type.id,
        worker.id,
    )
    return found[0] if found else None


def accept(worker: Worker, hit_type: HitType) -> Assignment | None:
    """The assignment of this type that the worker holds, else a new one, else None."""
    with clock.turn() as now:
        if held := worker.assignments.filter(state=Assignment.State.ACCEPTED, hit_type=hit_type)[:1]:
            return held[0]
        if Standing(worker).barred_from(hit_type):
            raise UserError(NOT_QUALIFIED)
        sql.follow_indexes()
        hit = next_hit(worker, hit_type)
        if not (hit and clock.HITS.take_seat(hit.id)):
            return None
        clock.count(hit.id, pending=1)
        return Assignment.objects.create(
            hit=hit,
            hit_type=hit_type,
            worker=worker,
            ticket=hit.ticket,
            accepted_at=now,
            due_at=now + timedelta(seconds=hit_type.duration_seconds),
        )


def give_back(worker: Worker, code: str) -> None:
    with clock.turn():
        for held in worker.assignments.filter(code=code, state=Assignment.State.ACCEPTED):
            clock.release(held, Assignment.State.RETURNED)


def submit(code: str, fields: dict[str, list[str]]) -> None:
    """A repeated submit changes nothing. An id that was never given out raises Question.DoesNotExist."""
    answer = answer_xml(read_question(Question.objects.get(hit__assignments__code=code).xml), fields)
    with clock.turn() as now:
        assignment = Assignment.objects.select_related("hit_type").get(code=code)
        if assignment.state == Assignment.State.ACCEPTED:
            Assignment.objects.filter(id=assignment.id).update(
                state=Assignment.State.SUBMITTED,
                answer=answer,
                submitted_at=now,
                due_at=now + timedelta(seconds=assignment.hit_type.approval_delay_seconds),
            )
            clock.count(assignment.hit_id, pending=-1)
    if assignment.state == Assignment.State.RETURNED:
        raise UserError("You returned this HIT, so it can no longer be submitted.")
    if assignment.state == Assignment.State.ABANDONED:
        raise UserError("The time for this HIT ran out, so it can no longer be submitted.")
