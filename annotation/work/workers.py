"""Who a worker is: their record, their pseudonym, and the signed token that stands in for a cookie."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.urls import reverse
from django.utils.crypto import salted_hmac

from annotation.models import Study, Worker
from errors import UserError

TOKEN_LIFE = timedelta(days=90)


def pseudonym_for(crowd: str, outside_id: str, simulated: bool = False) -> str:
    """A name for exports, which is the same across the studies of one install."""
    digest = salted_hmac("pseudonym", f"{crowd}:{outside_id}", algorithm="sha256").hexdigest()[:12]
    return f"simulated-{digest[:6]}" if simulated else f"w-{digest}"


def admit(study: Study, crowd: str, outside_id: str, simulated: bool = False, **fields: Any) -> Worker:
    """The study's record of this person, made with these fields on their first visit."""
    fields |= {"pseudonym": pseudonym_for(crowd, outside_id, simulated), "simulated": simulated}
    return Worker.objects.get_or_create(study=study, crowd=crowd, outside_id=outside_id, defaults=fields)[0]


def find_workers(study: Study, names: Sequence[str]) -> list[Worker]:
    """The study's workers with these pseudonyms, or these ids in their crowds."""
    found = list(study.workers.filter(Q(pseudonym__in=names) | Q(outside_id__in=names), erased=False))
    if unknown := set(names) - {name for worker in found for name in (worker.pseudonym, worker.outside_id)}:
        raise UserError(f"{study} has no worker {min(unknown)}.")
    for expert in (worker for worker in found if worker.is_expert and worker.outside_id in names):
        if sum(worker.outside_id == expert.outside_id for worker in found) > 1:
            raise UserError(
                f"{expert.outside_id} is the name of an expert, {expert}, and of another worker: give a pseudonym."
            )
    return found


def work_path(worker: Worker) -> str:
    """The worker's private address. Whoever has it can vote as them. An invited person's never changes or expires."""
    signer = _lasting_signer() if worker.is_invited else _signer()
    return reverse("work", args=[signer.sign(f"{worker.study_id}-{worker.id}-{worker.link_version}")])


def read_token(token: str) -> tuple[int, int, int]:
    """The study's id, the worker's, and the version of their link."""
    try:
        if token.count(".") == 1:
            return _numbers(_lasting_signer().unsign(token))
        with suppress(signing.SignatureExpired):
            return _numbers(_signer().unsign(token, max_age=TOKEN_LIFE))
        # Release 0.1.0 put a date into invited people's links too.
        numbers = _numbers(_signer().unsign(token))
        if Worker.objects.filter(id=numbers[1], crowd=Worker.INVITED).exists():
            return numbers
    except signing.BadSignature:
        pass
    raise PermissionDenied("This link is incomplete or has expired.")


def _numbers(signed: str) -> tuple[int, int, int]:
    study_id, worker_id, version = map(int, signed.split("-"))
    return study_id, worker_id, version


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="worker", sep=".")


def _lasting_signer() -> signing.Signer:
    return signing.Signer(salt="invited worker", sep=".")
