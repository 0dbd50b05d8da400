"""A requester's own qualification types, and its grants of them."""

from marketplace.api.call import Call, Reply
from marketplace.api.workers import find_worker
from marketplace.errors import RequestError, unsupported, wrong_status
from marketplace.models import Message, Qualification, QualificationType
from marketplace.requirements import find_type


def create_type(call: Call) -> Reply:
    if call.get("Test") or call.get("AnswerKey") or call.get("AutoGranted"):
        advice = "Grant the qualification with AssociateQualificationWithWorker."
        raise unsupported("qualification tests or AutoGranted", advice)
    name = call.text("Name", 255, may_be_blank=False)
    if QualificationType.objects.filter(requester=call.requester, name=name, deleted=False).exists():
        raise RequestError(
            "You have already created a QualificationType with this name. "
            "A QualificationType's name must be unique among all of the QualificationTypes that you create.",
            "QualificationTypeAlreadyExists",
        )
    kind = QualificationType.objects.create(
        requester=call.requester,
        name=name,
        description=call.text("Description", 2000),
        keywords=call.text("Keywords", 1000),
        status=call["QualificationTypeStatus"],
        created_at=call.now,
    )
    return {"QualificationType": _describe_type(kind)}


def get_type(call: Call) -> Reply:
    return {"QualificationType": _describe_type(_type(call))}


def list_types(call: Call) -> Reply:
    kinds = QualificationType.objects.filter(requester=call.requester, deleted=False)
    if query := call.text("Query", 1000):
        # Clients send a name in capitals, and SQLite's LIKE ignores the case of ASCII letters only.
        wanted = query.casefold()
        texts = kinds.values_list("id", "name", "description", "keywords")
        kinds = kinds.filter(id__in=[id_ for id_, *text in texts if wanted in "\n".join(text).casefold()])
    return call.page("QualificationTypes", kinds, _describe_type)


def delete_type(call: Call) -> None:
    QualificationType.objects.filter(id=_type(call).id).update(deleted=True)


def grant(call: Call) -> None:
    kind, worker, value = _type(call), find_worker(call), call.get("IntegerValue", 1)
    Qualification.objects.update_or_create(
        kind=kind, worker=worker, defaults={"value": value, "status": "Granted", "granted_at": call.now}
    )
    if call.get("SendNotification", True):
        subject = f"You were granted the qualification {kind.name}"
        Message.objects.create(
            requester=call.requester, worker=worker, subject=subject, text=kind.description
        )


def revoke(call: Call) -> None:
    held = _granted(call)
    Qualification.objects.filter(id=held.id).update(status="Revoked")
    if reason := call.text("Reason", 4096):
        subject = f"Your qualification {held.kind.name} was revoked"
        Message.objects.create(requester=call.requester, worker=held.worker, subject=subject, text=reason)


def get_score(call: Call) -> Reply:
    return {"Qualification": _describe_grant(_granted(call))}


def list_grants(call: Call) -> Reply:
    grants = _type(call).grants.select_related("worker")
    if call.get("Status"):
        grants = grants.filter(status=call["Status"])
    return call.page("Qualifications", grants, _describe_grant)


def _type(call: Call) -> QualificationType:
    return find_type(call.requester, call["QualificationTypeId"])


def _granted(call: Call) -> Qualification:
    held = _type(call).grants.filter(worker__code=call["WorkerId"]).select_related("worker").first()
    if not held:
        raise RequestError("You requested a Qualification that does not exist.", "QualificationDoesNotExist")
    if held.status != "Granted":
        raise wrong_status("Granted", "InvalidQualificationState")
    return held


def _describe_type(kind: QualificationType) -> Reply:
    return {
        "QualificationTypeId": kind.code,
        "CreationTime": kind.created_at,
        "Name": kind.name,
        "Description": kind.description,
        "Keywords": kind.keywords,
        "QualificationTypeStatus": kind.status,
        # On MTurk this was false only for the system's own types, and clients search with it set.
        "IsRequestable": True,
        "AutoGranted": False,
    }


def _describe_grant(held: Qualification) -> Reply:
    return {
        "QualificationTypeId": held.kind.code,
        "WorkerId": held.worker.code,
        "GrantTime": held.granted_at,
        "IntegerValue": held.value,
        "Status": held.status,
    }
