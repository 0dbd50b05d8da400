"""Reading submitted work, deciding on it, and paying for it."""

from datetime import timedelta

from marketplace import clock
from marketplace.api.call import Call, Reply
from marketplace.api.hits import describe_hit, find_hit, require_not_disposed
from marketplace.errors import RequestError, wrong_status
from marketplace.models import Assignment, Bonus, HitType, new_code
from marketplace.money import BALANCE, cents, dollars

State = Assignment.State
OVERRIDE_WINDOW = timedelta(days=30)


def get_assignment(call: Call) -> Reply:
    assignment = _find(call, "worker", "hit__hit_type", "hit__question")
    hit = assignment.hit
    return {"Assignment": _describe(assignment, hit.hit_type), "HIT": describe_hit(hit)}


def list_assignments(call: Call) -> Reply:
    hit = find_hit(call, "hit_type")
    states = set(call.get("AssignmentStatuses") or Assignment.HANDED_IN)
    found = hit.assignments.filter(state__in=states).select_related("worker")
    return call.page("Assignments", found, lambda assignment: _describe(assignment, hit.hit_type))


def approve(call: Call) -> None:
    assignment = _find(call)
    if assignment.state == State.REJECTED and call.get("OverrideRejection"):
        require_not_disposed(assignment.hit)
        if assignment.submitted_at and assignment.submitted_at < call.now - OVERRIDE_WINDOW:
            message = "A rejection can be overridden only within 30 days of the submission."
            raise RequestError(message, "InvalidAssignmentState")
    else:
        _complete(assignment)
    _decide(call, assignment, State.APPROVED)


def reject(call: Call) -> None:
    assignment = _find(call)
    _complete(assignment)
    _decide(call, assignment, State.REJECTED)


def send_bonus(call: Call) -> None:
    assignment = _find(call, "worker")
    if assignment.worker.code != call["WorkerId"]:
        raise RequestError(f"Assignment {assignment.code} was not done by the worker {call['WorkerId']}.")
    amount, reason = cents(call["BonusAmount"]), call.text("Reason", 4096, may_be_blank=False)
    if not amount:
        raise RequestError("BonusAmount must be at least 0.01.")
    call.spend_token("bonus", new_code())
    Bonus.objects.create(assignment=assignment, amount=amount, reason=reason, granted_at=call.now)


def list_bonuses(call: Call) -> Reply:
    if bool(call.get("HITId")) == bool(call.get("AssignmentId")):
        raise RequestError("Give either HITId or AssignmentId.")
    if call.get("HITId"):
        bonuses = Bonus.objects.filter(assignment__hit=find_hit(call))
    else:
        bonuses = Bonus.objects.filter(assignment=_find(call))
    return call.page("BonusPayments", bonuses.select_related("assignment__worker"), _describe_bonus)


def get_balance(call: Call) -> Reply:
    return {"AvailableBalance": dollars(BALANCE)}


def _find(call: Call, *related: str) -> Assignment:
    code = call["AssignmentId"]
    try:
        found = Assignment.objects.select_related("hit", *related).get(
            code=code, hit__requester=call.requester
        )
    except Assignment.DoesNotExist:
        raise RequestError(f"Assignment {code} does not exist.", "AssignmentDoesNotExist") from None
    if found.state not in Assignment.HANDED_IN:
        raise wrong_status("Reviewable,Approved,Rejected", "InvalidAssignmentState")
    return found


def _complete(assignment: Assignment) -> None:
    if assignment.state != State.SUBMITTED:
        raise wrong_status("Submitted", "InvalidAssignmentState")
    clock.count(assignment.hit_id, completed=1)


def _decide(call: Call, assignment: Assignment, state: str) -> None:
    Assignment.objects.filter(id=assignment.id).update(
        state=state, decided_at=call.now, due_at=None, feedback=call.text("RequesterFeedback", 1024)
    )


def _describe(assignment: Assignment, hit_type: HitType) -> Reply:
    submitted = assignment.submitted_at
    described = {
        "AssignmentId": assignment.code,
        "WorkerId": assignment.worker.code,
        "HITId": assignment.hit.code,
        "AssignmentStatus": assignment.state,
        "AcceptTime": assignment.accepted_at,
        "Deadline": assignment.accepted_at + timedelta(seconds=hit_type.duration_seconds),
        "SubmitTime": submitted,
        "AutoApprovalTime": submitted and submitted + timedelta(seconds=hit_type.approval_delay_seconds),
        "ApprovalTime" if assignment.state == State.APPROVED else "RejectionTime": assignment.decided_at,
        "Answer": assignment.answer,
        "RequesterFeedback": assignment.feedback,
    }
    return {name: value for name, value in described.items() if value}


def _describe_bonus(bonus: Bonus) -> Reply:
    return {
        "WorkerId": bonus.assignment.worker.code,
        "BonusAmount": dollars(bonus.amount),
        "AssignmentId": bonus.assignment.code,
        "Reason": bonus.reason,
        "GrantTime": bonus.granted_at,
    }
