"""HIT types: the terms that HITs share."""

import hashlib
import json

from marketplace import requirements
from marketplace.api.call import Call, Reply
from marketplace.errors import RequestError
from marketplace.models import HitType
from marketplace.money import cents

YEAR = 31_536_000
THIRTY_DAYS = 2_592_000


def create_hit_type(call: Call) -> Reply:
    return {"HITTypeId": registered_type(call).code}


def registered_type(call: Call) -> HitType:
    """The id is a digest of the terms, so the same terms give the same type."""
    terms = {
        "requester_id": call.requester.id,
        "title": call.text("Title", 128, may_be_blank=False),
        "description": call.text("Description", 2000, may_be_blank=False),
        "keywords": call.text("Keywords", 1000),
        "reward": cents(call["Reward"]),
        "duration_seconds": call.number("AssignmentDurationInSeconds", 30, YEAR),
        "approval_delay_seconds": call.number("AutoApprovalDelayInSeconds", 0, THIRTY_DAYS, THIRTY_DAYS),
        "requirements": requirements.checked(call.requester, call.get("QualificationRequirements", [])),
    }
    code = hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()[:30].upper()
    return HitType.objects.get_or_create(code=code, defaults=terms)[0]


def find_hit_type(call: Call) -> HitType:
    try:
        return HitType.objects.get(requester=call.requester, code=call["HITTypeId"])
    except HitType.DoesNotExist:
        raise RequestError(f"HITType {call['HITTypeId']} does not exist.", "HITTypeDoesNotExist") from None


def update_notification_settings(call: Call) -> None:
    """The settings are kept so that clients can go on, but nothing is sent: SNS and SQS are AWS's."""
    hit_type = find_hit_type(call)
    notification = call.get("Notification", hit_type.notification)
    if not notification:
        raise RequestError("This HIT type has no Notification yet, so one must be given.")
    if notification["Version"] not in ("2006-05-05", "2014-08-15"):
        raise RequestError("The Notification's Version must be 2006-05-05 or 2014-08-15.")
    hit_type.notification = notification | {"Active": call.get("Active", notification.get("Active", True))}
    hit_type.save(update_fields=["notification"])
