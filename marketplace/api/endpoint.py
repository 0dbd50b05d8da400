"""The API's one address: AWS's JSON 1.1 protocol."""

import json
import logging
import time
import uuid
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from marketplace import clock
from marketplace.api import assignments, hit_types, hits, qualifications, workers
from marketplace.api.call import Call, Reply
from marketplace.api.shapes import checked_input
from marketplace.api.signature import authenticate
from marketplace.errors import RequestError, unsupported

log = logging.getLogger(__name__)

TARGET_PREFIX = "MTurkRequesterServiceV20170117."
OPERATIONS: dict[str, Callable[[Call], Reply | None]] = {
    "CreateHITType": hit_types.create_hit_type,
    "UpdateNotificationSettings": hit_types.update_notification_settings,
    "CreateHIT": hits.create_hit,
    "CreateHITWithHITType": hits.create_hit_with_hit_type,
    "GetHIT": hits.get_hit,
    "ListHITs": hits.list_hits,
    "ListReviewableHITs": hits.list_reviewable_hits,
    "UpdateHITReviewStatus": hits.update_review_status,
    "UpdateExpirationForHIT": hits.update_expiration,
    "CreateAdditionalAssignmentsForHIT": hits.add_assignments,
    "DeleteHIT": hits.delete_hit,
    "GetAssignment": assignments.get_assignment,
    "ListAssignmentsForHIT": assignments.list_assignments,
    "ApproveAssignment": assignments.approve,
    "RejectAssignment": assignments.reject,
    "SendBonus": assignments.send_bonus,
    "ListBonusPayments": assignments.list_bonuses,
    "GetAccountBalance": assignments.get_balance,
    "CreateWorkerBlock": workers.block,
    "DeleteWorkerBlock": workers.unblock,
    "ListWorkerBlocks": workers.list_blocks,
    "NotifyWorkers": workers.notify,
    "CreateQualificationType": qualifications.create_type,
    "GetQualificationType": qualifications.get_type,
    "ListQualificationTypes": qualifications.list_types,
    "DeleteQualificationType": qualifications.delete_type,
    "AssociateQualificationWithWorker": qualifications.grant,
    "DisassociateQualificationFromWorker": qualifications.revoke,
    "GetQualificationScore": qualifications.get_score,
    "ListWorkersWithQualificationType": qualifications.list_grants,
}


@csrf_exempt
@require_POST
def endpoint(request: HttpRequest) -> HttpResponse:
    try:
        return _response(200, _answer(request) or {})
    except RequestDataTooBig:
        return _refusal(
            RequestError(f"A request can have {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes at most.")
        )
    except RequestError as error:
        return _refusal(error)
    except Exception:
        log.exception("%s failed", request.headers.get("X-Amz-Target"))
        fault = RequestError("The marketplace failed; see its log.", "ServiceUnavailable", "ServiceFault")
        return _refusal(fault, 500)


def _answer(request: HttpRequest) -> Reply | None:
    requester = authenticate(request)
    name = request.headers.get("X-Amz-Target", "").removeprefix(TARGET_PREFIX)
    if name not in OPERATIONS:
        raise unsupported(f"the operation {name}")
    given = checked_input(name, _body(request))
    if name.startswith(("Get", "List")):
        return OPERATIONS[name](Call(requester, given, clock.catch_up()))
    with clock.turn() as now:
        return OPERATIONS[name](Call(requester, given, now))


def _body(request: HttpRequest) -> Any:
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError):
        raise RequestError("The request's body is not valid JSON.") from None


def _refusal(error: RequestError, status: int = 400) -> HttpResponse:
    # MTurk ended each message with the time in milliseconds, and some clients cut that off.
    message = f"{error} ({time.time_ns() // 1_000_000})"
    return _response(status, {"__type": error.kind, "Message": message, "TurkErrorCode": error.code})


def _response(status: int, reply: Reply) -> HttpResponse:
    return HttpResponse(
        json.dumps(reply, default=lambda moment: int(moment.timestamp())),
        content_type="application/x-amz-json-1.1",
        status=status,
        headers={"x-amzn-RequestId": str(uuid.uuid4())},
    )
