"""Creating, reading, extending and deleting HITs."""

from datetime import timedelta

from django.db.models import QuerySet

from marketplace.api.call import Call, Reply
from marketplace.api.hit_types import YEAR, find_hit_type, registered_type
from marketplace.clock import HITS
from marketplace.errors import RequestError, unsupported
from marketplace.models import Hit, HitType, Question, new_code
from marketplace.money import dollars
from marketplace.questions import check_question
from marketplace.requirements import check_types_exist

MOST_ASSIGNMENTS = 1_000_000_000


def create_hit(call: Call) -> Reply:
    return _create(call, registered_type(call))


def create_hit_with_hit_type(call: Call) -> Reply:
    hit_type = find_hit_type(call)
    check_types_exist(call.requester, hit_type.requirements)
    return _create(call, hit_type)


def _create(call: Call, hit_type: HitType) -> Reply:
    if call.get("HITLayoutId"):
        raise unsupported("HITLayoutId", "Fill in the layout's HTML, and send it as an HTMLQuestion.")
    if call.get("AssignmentReviewPolicy") or call.get("HITReviewPolicy"):
        raise unsupported("review policies")
    if not call.get("Question"):
        raise RequestError("Question must be given.")
    check_question(call["Question"])
    assignments = call.number("MaxAssignments", 1, MOST_ASSIGNMENTS, 1)
    hit = Hit(
        requester=call.requester,
        hit_type=hit_type,
        annotation=call.text("RequesterAnnotation", 255),
        created_at=call.now,
        expires_at=call.now + timedelta(seconds=call.number("LifetimeInSeconds", 30, YEAR)),
        max_assignments=assignments,
        free_seats=assignments,
        ticket=HITS.last_ticket(hit_type.id) + 1,
    )
    call.spend_token("hit", hit.code)
    hit.save()
    Question.objects.create(hit=hit, xml=call["Question"])
    return {"HIT": describe_hit(hit)}


def get_hit(call: Call) -> Reply:
    return {"HIT": describe_hit(find_hit(call, "hit_type", "question"))}


def list_hits(call: Call) -> Reply:
    return call.page("HITs", _listed(call), describe_hit, newest_first=True)


def list_reviewable_hits(call: Call) -> Reply:
    hits = _listed(call).exclude(Hit.OPEN).filter(pending=0, reviewing=call.get("Status") == "Reviewing")
    if call.get("HITTypeId"):
        hits = hits.filter(hit_type=find_hit_type(call))
    return call.page("HITs", hits, describe_hit)


def update_review_status(call: Call) -> None:
    hit, revert = find_hit(call), call.get("Revert", False)
    _require_status(hit, "Reviewing" if revert else "Reviewable")
    _update(hit, reviewing=not revert)


def update_expiration(call: Call) -> None:
    hit = find_hit(call)
    if call["ExpireAt"] <= call.now:
        _update(hit, expired=True, expires_at=min(hit.expires_at, call.now))
        return
    if call["ExpireAt"] > call.now + timedelta(seconds=YEAR):
        raise RequestError("ExpireAt can be at most 365 days from now.")
    _reopen(hit, 0)
    _update(hit, expired=False, expires_at=call["ExpireAt"])


def add_assignments(call: Call) -> None:
    hit = find_hit(call)
    call.spend_token("extension", new_code())
    more = call.number("NumberOfAdditionalAssignments", 1, MOST_ASSIGNMENTS - hit.max_assignments)
    if hit.max_assignments < 10 <= hit.max_assignments + more:
        raise RequestError(
            "HITs created with fewer than 10 assignments cannot be extended to have 10 or more assignments.",
            "InvalidMaximumAssignmentsIncrease",
        )
    _reopen(hit, more)
    _update(hit, max_assignments=hit.max_assignments + more)


def delete_hit(call: Call) -> None:
    hit = find_hit(call)
    _require_status(hit, "Reviewing", "Reviewable")
    if hit.undecided:
        message = "This HIT has submitted assignments that must first be approved or rejected."
        raise RequestError(message, "InvalidHITState")
    _update(hit, disposed=True)


def find_hit(call: Call, *related: str) -> Hit:
    hits = Hit.objects.select_related(*related) if related else Hit.objects.all()
    try:
        return hits.get(code=call["HITId"], requester=call.requester)
    except Hit.DoesNotExist:
        raise RequestError(f"Hit {call['HITId']} does not exist.", "HITDoesNotExist") from None


def require_not_disposed(hit: Hit) -> None:
    _require_status(hit, "Assignable", "Unassignable", "Reviewing", "Reviewable")


def describe_hit(hit: Hit) -> Reply:
    hit_type = hit.hit_type
    return {
        "HITId": hit.code,
        "HITTypeId": hit_type.code,
        "HITGroupId": hit_type.code,
        "CreationTime": hit.created_at,
        "Title": hit_type.title,
        "Description": hit_type.description,
        "Question": hit.question.xml,
        "Keywords": hit_type.keywords,
        "HITStatus": hit.status,
        "MaxAssignments": hit.max_assignments,
        "Reward": dollars(hit_type.reward),
        "AutoApprovalDelayInSeconds": hit_type.approval_delay_seconds,
        "Expiration": hit.expires_at,
        "AssignmentDurationInSeconds": hit_type.duration_seconds,
        "QualificationRequirements": hit_type.requirements,
        "HITReviewStatus": "NotReviewed",
        "NumberOfAssignmentsPending": hit.pending,
        "NumberOfAssignmentsAvailable": hit.available,
        "NumberOfAssignmentsCompleted": hit.completed,
    } | ({"RequesterAnnotation": hit.annotation} if hit.annotation else {})


def _listed(call: Call) -> QuerySet[Hit]:
    return Hit.objects.filter(requester=call.requester, disposed=False).select_related("hit_type", "question")


def _reopen(hit: Hit, more_seats: int) -> None:
    require_not_disposed(hit)
    HITS.requeue(hit.hit_type_id, hit.id, more_seats)
    _update(hit, reviewing=False)


def _update(hit: Hit, **values: object) -> None:
    Hit.objects.filter(id=hit.id).update(**values)


def _require_status(hit: Hit, *allowed: str) -> None:
    if hit.status not in allowed:
        raise RequestError(
            f"This HIT is currently in the state '{hit.status}'. "
            f"This operation can be called with a status of: {', '.join(allowed)}",
            "InvalidHITState",
        )
