"""Qualification requirements: which are well formed, and whether a worker meets them."""

import operator
from functools import cached_property
from typing import Any

from django.db.models import Count

from marketplace.errors import RequestError
from marketplace.models import Assignment, HitType, QualificationType, Requester, Worker

Requirement = dict[str, Any]

LOCALE = "00000000000000000071"
APPROVAL_RATE = "000000000000000000L0"
HITS_APPROVED = "00000000000000000040"
ADULT_CONTENT = "00000000000000000060"
# Scripts may ask for Masters, but no worker here is one.
MASTERS = ("2F1QJWKUDD8XADTFD2Q0G6UTO95ALH", "2ARFPLSP75KLA8M8DH1HTEQVJT3SY6")
SYSTEM_TYPES = {LOCALE, APPROVAL_RATE, HITS_APPROVED, ADULT_CONTENT, *MASTERS}

SUBMISSIONS_BEFORE_RATE_COUNTS = 100
ORDERINGS = {
    "LessThan": operator.lt,
    "LessThanOrEqualTo": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanOrEqualTo": operator.ge,
}
GUARDS = {
    "Accept": {"accept"},
    "PreviewAndAccept": {"preview", "accept"},
    "DiscoverPreviewAndAccept": {"discover", "preview", "accept"},
}


def checked(requester: Requester, requirements: list[Requirement]) -> list[Requirement]:
    """The requirements as they are stored, with both ways of saying what each guards."""
    if len(requirements) > 10:
        raise RequestError("A HIT can have at most 10 QualificationRequirements.")
    check_types_exist(requester, requirements)
    complete = []
    for requirement in requirements:
        _check_values(requirement)
        implied = "PreviewAndAccept" if requirement.get("RequiredToPreview") else "Accept"
        guard = requirement.get("ActionsGuarded", implied)
        complete.append(requirement | {"ActionsGuarded": guard, "RequiredToPreview": guard != "Accept"})
    return complete


def check_types_exist(requester: Requester, requirements: list[Requirement]) -> None:
    for code in {requirement["QualificationTypeId"] for requirement in requirements} - SYSTEM_TYPES:
        find_type(requester, code)


def find_type(requester: Requester, code: str) -> QualificationType:
    try:
        return QualificationType.objects.get(requester=requester, code=code, deleted=False)
    except QualificationType.DoesNotExist:
        message = f"QualificationType {code} does not exist."
        raise RequestError(message, "QualificationTypeDoesNotExist") from None


def _check_values(requirement: Requirement) -> None:
    comparator, is_locale = requirement["Comparator"], requirement["QualificationTypeId"] == LOCALE
    wanted, other = ("LocaleValues", "IntegerValues") if is_locale else ("IntegerValues", "LocaleValues")
    if is_locale and comparator not in ("EqualTo", "NotEqualTo", "In", "NotIn"):
        raise RequestError("The locale takes only the comparators EqualTo, NotEqualTo, In and NotIn.")
    if requirement.get(other):
        raise RequestError(f"QualificationType {requirement['QualificationTypeId']} takes no {other}.")
    if comparator in ("Exists", "DoesNotExist"):
        least, most, words = 0, 0, "no"
    elif comparator in ("In", "NotIn"):
        least, most = 1, 30 if is_locale else 15
        words = f"1 to {most}"
    else:
        least, most, words = 1, 1, "exactly one of"
    if not least <= len(requirement.get(wanted, [])) <= most:
        raise RequestError(f"The comparator {comparator} takes {words} {wanted}.")


class Standing:
    """What one worker may do. Each fact about them is read only if some requirement asks for it."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker

    def barred_from(self, hit_type: HitType) -> set[str]:
        """Any of "discover", "preview" and "accept"."""
        if hit_type.requester_id in self._blocked_by:
            return GUARDS["DiscoverPreviewAndAccept"]
        unmet = [requirement for requirement in hit_type.requirements if not self._meets(requirement)]
        return {action for requirement in unmet for action in GUARDS[requirement["ActionsGuarded"]]}

    def _meets(self, requirement: Requirement) -> bool:
        comparator, code = requirement["Comparator"], requirement["QualificationTypeId"]
        if code == LOCALE:
            listed = any(map(self._lives_in, requirement["LocaleValues"]))
        else:
            value = self._value(code)
            if value is None or comparator in ("Exists", "DoesNotExist"):
                return comparator == ("DoesNotExist" if value is None else "Exists")
            if comparator in ORDERINGS:
                return ORDERINGS[comparator](value, requirement["IntegerValues"][0])
            listed = value in requirement["IntegerValues"]
        return listed == (comparator in ("EqualTo", "In"))

    def _lives_in(self, locale: dict[str, str]) -> bool:
        subdivision = locale.get("Subdivision", self.worker.subdivision)
        return (locale["Country"].upper(), subdivision.upper()) == (
            self.worker.country,
            self.worker.subdivision,
        )

    def _value(self, code: str) -> int | None:
        if code == ADULT_CONTENT:
            return int(self.worker.adult_content)
        if code not in (HITS_APPROVED, APPROVAL_RATE):
            return self._granted.get(code)
        submitted, approved, rejected = (self._history.get(state, 0) for state in Assignment.HANDED_IN)
        if code == HITS_APPROVED:
            return approved
        if submitted + approved + rejected < SUBMISSIONS_BEFORE_RATE_COUNTS or not rejected:
            return 100
        return 100 * approved // (approved + rejected)

    @cached_property
    def _blocked_by(self) -> set[int]:
        return set(self.worker.blocks.values_list("requester_id", flat=True))

    @cached_property
    def _granted(self) -> dict[str, int]:
        return dict(self.worker.qualifications.filter(status="Granted").values_list("kind__code", "value"))

    @cached_property
    def _history(self) -> dict[str, int]:
        return dict(self.worker.assignments.values_list("state").annotate(number=Count("*")).order_by())
