"""Blocking workers, and writing to them."""

from marketplace.api.call import Call, Reply
from marketplace.errors import RequestError
from marketplace.models import Assignment, Block, Message, Worker

MOST_NOTIFIED = 100


def find_worker(call: Call) -> Worker:
    try:
        return Worker.objects.get(code=call["WorkerId"])
    except Worker.DoesNotExist:
        message = f"WorkerId is invalid. Worker {call['WorkerId']} does not exist."
        raise RequestError(message, "WorkerDoesNotExist") from None


def block(call: Call) -> None:
    Block.objects.update_or_create(
        requester=call.requester, worker=find_worker(call), defaults={"reason": call.text("Reason", 4096)}
    )


def unblock(call: Call) -> None:
    Block.objects.filter(requester=call.requester, worker=find_worker(call)).delete()


def list_blocks(call: Call) -> Reply:
    blocks = Block.objects.filter(requester=call.requester).select_related("worker")
    return call.page("WorkerBlocks", blocks, lambda row: {"WorkerId": row.worker.code, "Reason": row.reason})


def notify(call: Call) -> Reply:
    """Workers read the message on their earnings page; no email is sent."""
    subject, text = call.text("Subject", 200, may_be_blank=False), call.text("MessageText", 4096)
    if not 1 <= len(call["WorkerIds"]) <= MOST_NOTIFIED:
        raise RequestError(f"WorkerIds must name 1 to {MOST_NOTIFIED} workers.")
    decided = Assignment.objects.filter(
        worker__code__in=call["WorkerIds"],
        hit_type__requester=call.requester,
        state__in=[Assignment.State.APPROVED, Assignment.State.REJECTED],
    )
    known = dict(decided.values_list("worker__code", "worker_id").distinct())
    Message.objects.bulk_create(
        Message(requester=call.requester, worker_id=worker_id, subject=subject, text=text)
        for worker_id in known.values()
    )
    failure = {
        "NotifyWorkersFailureCode": "HardFailure",
        "NotifyWorkersFailureMessage": "You have not approved or rejected any work of this worker.",
    }
    strangers = [code for code in call["WorkerIds"] if code not in known]
    return {"NotifyWorkersFailureStatuses": [failure | {"WorkerId": code} for code in strangers]}
