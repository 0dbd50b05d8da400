"""Who a worker is: their record, their pseudonym, and the signed token that stands in for a cookie."""

from datetime import timedelta

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils.crypto import salted_hmac

from annotation.models import Study, Worker

TOKEN_LIFE = timedelta(days=90)


def admit(study: Study, crowd: str, outside_id: str, simulated: bool = False) -> Worker:
    """The study's record of this person, made on their first visit."""
    digest = salted_hmac("pseudonym", f"{crowd}:{outside_id}", algorithm="sha256").hexdigest()[:12]
    pseudonym = f"simulated-{digest[:6]}" if simulated else f"w-{digest}"
    worker, _ = Worker.objects.get_or_create(
        study=study,
        crowd=crowd,
        outside_id=outside_id,
        defaults={"pseudonym": pseudonym, "simulated": simulated},
    )
    return worker


def work_path(worker: Worker) -> str:
    """The worker's private address. Whoever has it can vote as them."""
    return reverse("work", args=[_signer().sign(f"{worker.study_id}-{worker.id}")])


def read_token(token: str) -> tuple[int, int]:
    """The study's id and the worker's."""
    try:
        study_id, worker_id = _signer().unsign(token, max_age=TOKEN_LIFE).split("-")
    except signing.BadSignature:
        raise PermissionDenied("This link is incomplete or has expired.") from None
    return int(study_id), int(worker_id)


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="worker", sep=".")
