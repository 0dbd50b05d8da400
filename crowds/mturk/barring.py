"""Keeps particular workers from particular HITs, with a qualification that they must not have.

A block would keep them from all of the requester's HITs, and would count against their account.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from crowds.base import Refused
from crowds.models import Publication
from crowds.mturk.client import Client


class Bars:
    """Every call here is safe to repeat."""

    def __init__(self, publication: Publication, client: Client) -> None:
        self.prefix, self.client = f"Turnout {publication.key}", client
        self._ids: dict[str, str] = {}

    def requirements(self, earlier_workers: Sequence[str]) -> list[dict[str, Any]]:
        """Those of a new HIT: it is not for excluded workers, nor for those who did its page in an earlier HIT."""
        bars = [self._excluded]
        if earlier_workers:
            digest = hashlib.sha256(" ".join(earlier_workers).encode()).hexdigest()[:16]
            bars.append(self._qualification(f"has done these pages ({digest})"))
            for worker_id in earlier_workers:
                self._grant(bars[-1], worker_id)
        return [
            {
                "QualificationTypeId": bar,
                "Comparator": "DoesNotExist",
                "ActionsGuarded": "DiscoverPreviewAndAccept",
            }
            for bar in bars
        ]

    def exclude(self, worker_id: str) -> None:
        self._grant(self._excluded, worker_id)

    def include(self, worker_id: str) -> None:
        # Revoking what is not held is refused, so grant it first.
        self.exclude(worker_id)
        self.client.call(
            "disassociate_qualification_from_worker", QualificationTypeId=self._excluded, WorkerId=worker_id
        )

    @property
    def _excluded(self) -> str:
        return self._qualification("has finished with this study")

    def _grant(self, qualification: str, worker_id: str) -> None:
        self.client.call(
            "associate_qualification_with_worker",
            QualificationTypeId=qualification,
            WorkerId=worker_id,
            IntegerValue=1,
            SendNotification=False,
        )

    def _qualification(self, meaning: str) -> str:
        """The id of the publication's qualification with this meaning, made if there is none."""
        name = f"{self.prefix}: {meaning}"
        if name not in self._ids:
            self._ids[name] = self._create(name)
        return self._ids[name]

    def _create(self, name: str) -> str:
        try:
            made = self.client.call(
                "create_qualification_type",
                Name=name,
                Description="Keeps track of who may take these HITs. It says nothing about your work.",
                QualificationTypeStatus="Active",
            )
            return made["QualificationType"]["QualificationTypeId"]
        except Refused:
            ours = {"Query": name, "MustBeRequestable": False, "MustBeOwnedByCaller": True}
            for found in self.client.listed("list_qualification_types", "QualificationTypes", **ours):
                if found["Name"] == name:
                    return found["QualificationTypeId"]
            raise
