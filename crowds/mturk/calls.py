"""Each ledger action as an MTurk call, and how to tell afterwards whether it took effect."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from crowds.base import Refused
from crowds.models import Entry, Hit, Publication, Submission
from crowds.money import as_decimal, from_decimal
from crowds.mturk.barring import Bars
from crowds.mturk.client import Client
from crowds.mturk.questions import FORMS, study_for

LOCALE = "00000000000000000071"
APPROVAL_RATE = "000000000000000000L0"
Action = Entry.Action


class Calls:
    def __init__(self, publication: Publication, client: Client) -> None:
        self.publication, self.client = publication, client
        self.lifetime = timedelta(days=publication.options["days"])
        self.bars = Bars(publication, client)
        self._hit_types: dict[tuple[str, ...], str] = {}

    def send(self, entry: Entry) -> str:
        try:
            if entry.action == Action.PUBLISH:
                return self._create(entry)
            if entry.submission and entry.action in (Action.EXCLUDE, Action.INCLUDE):
                tell = self.bars.exclude if entry.action == Action.EXCLUDE else self.bars.include
                tell(entry.submission.worker.outside_id)
                return ""
            operation, parameters = self._request(entry)
            self.client.call(operation, **parameters)
        except Refused as refusal:
            # A repeat is refused, not replayed: the first call may have been slow rather than lost.
            if twin := re.search(r'HIT with ID "?([A-Z0-9]+)"? already exists', str(refusal), re.IGNORECASE):
                return self.client.call("get_hit", HITId=twin[1])["HIT"]["HITId"]
            if "already been processed" not in str(refusal) and not self._took_effect(entry):
                raise
        return ""

    def look_up(self, entries: Sequence[Entry]) -> dict[int, str | None]:
        """Request tokens lapse after a day, so this reads the state itself."""
        creating = any(entry.action == Action.PUBLISH for entry in entries)
        listed = self.client.listed("list_hits", "HITs") if creating else ()
        made = {hit.get("RequesterAnnotation"): hit["HITId"] for hit in listed}
        return {entry.id: "" if self._took_effect(entry) else made.get(entry.token) for entry in entries}

    def _create(self, entry: Entry) -> str:
        assert entry.hit
        work = self.publication.submissions.filter(hit__page_id=entry.hit.page_id, worker__erased=False)
        earlier = tuple(sorted(set(work.values_list("worker__outside_id", flat=True))))
        if earlier not in self._hit_types:
            self._hit_types[earlier] = self._hit_type(earlier)
        return self.client.call(
            "create_hit_with_hit_type",
            HITTypeId=self._hit_types[earlier],
            MaxAssignments=entry.places,
            LifetimeInSeconds=int(self.lifetime.total_seconds()),
            Question=FORMS[self.publication.options["form"]](
                study_for(entry.hit.page, entry.hit), entry.hit.page
            ),
            RequesterAnnotation=entry.token,
            UniqueRequestToken=entry.token,
        )["HIT"]["HITId"]

    def _hit_type(self, earlier_workers: Sequence[str]) -> str:
        """Register the HITs' terms. The same values always give the same type, so this is safe to repeat."""
        study = self.publication.study
        requirements: list[dict[str, Any]] = []
        if study.country:
            where = {"Comparator": "EqualTo", "LocaleValues": [{"Country": study.country}]}
            requirements.append({"QualificationTypeId": LOCALE, **where})
        if study.min_approval:
            least = {"Comparator": "GreaterThanOrEqualTo", "IntegerValues": [study.min_approval]}
            requirements.append({"QualificationTypeId": APPROVAL_RATE, **least})
        return self.client.call(
            "create_hit_type",
            Title=study.title,
            Description=(study.description or study.title)[:2000],
            Reward=as_decimal(self.publication.reward),
            AssignmentDurationInSeconds=study.lease_seconds,
            AutoApprovalDelayInSeconds=self.publication.options["auto_approve_days"] * 86_400,
            QualificationRequirements=requirements + self.bars.requirements(earlier_workers),
        )["HITTypeId"]

    def _request(self, entry: Entry) -> tuple[str, dict[str, Any]]:
        hit, work = entry.hit or Hit(), entry.submission or Submission()
        token = {"UniqueRequestToken": entry.token}
        match entry.action:
            case Action.EXTEND:
                more = {"NumberOfAdditionalAssignments": entry.places}
                return "create_additional_assignments_for_hit", {"HITId": hit.remote_id, **more, **token}
            case Action.RESUME:
                return "update_expiration_for_hit", {
                    "HITId": hit.remote_id,
                    "ExpireAt": timezone.now() + self.lifetime,
                }
            case Action.STOP:
                return "update_expiration_for_hit", {"HITId": hit.remote_id, "ExpireAt": 0}
            case Action.DELETE:
                return "delete_hit", {"HITId": hit.remote_id}
            case Action.APPROVE:
                overturn = work.status == Submission.Status.REJECTED
                return "approve_assignment", {"AssignmentId": work.remote_id, "OverrideRejection": overturn}
            case Action.REJECT:
                return "reject_assignment", {
                    "AssignmentId": work.remote_id,
                    "RequesterFeedback": entry.reason,
                }
            case Action.BONUS:
                whom = {"WorkerId": work.worker.outside_id, "AssignmentId": work.remote_id}
                return "send_bonus", {
                    **whom,
                    "BonusAmount": as_decimal(entry.amount),
                    "Reason": entry.reason,
                    **token,
                }
            case Action.BLOCK:
                return "create_worker_block", {"WorkerId": work.worker.outside_id, "Reason": entry.reason}
            case Action.UNBLOCK:
                return "delete_worker_block", {"WorkerId": work.worker.outside_id}
        raise Refused(f"MTurk has no way to {entry.action}.")

    def _took_effect(self, entry: Entry) -> bool:
        """False also for the calls that do no harm when repeated."""
        hit, work = entry.hit or Hit(), entry.submission or Submission()
        try:
            match entry.action:
                case Action.EXTEND:
                    return self._hit(hit)["MaxAssignments"] >= hit.max_assignments + entry.places
                case Action.DELETE:
                    return self._hit(hit)["HITStatus"] == "Disposed"
                case Action.APPROVE | Action.REJECT:
                    status = self.client.call("get_assignment", AssignmentId=work.remote_id)["Assignment"]
                    return status["AssignmentStatus"] == (
                        "Approved" if entry.action == Action.APPROVE else "Rejected"
                    )
                case Action.BONUS:
                    paid = self.client.listed(
                        "list_bonus_payments", "BonusPayments", AssignmentId=work.remote_id
                    )
                    return any(
                        (from_decimal(b["BonusAmount"]), b["Reason"]) == (entry.amount, entry.reason)
                        for b in paid
                    )
        except Refused as refusal:
            if "does not exist" not in str(refusal):
                raise
            return entry.action == Action.DELETE
        return False

    def _hit(self, hit: Hit) -> dict[str, Any]:
        return self.client.call("get_hit", HITId=hit.remote_id)["HIT"]
