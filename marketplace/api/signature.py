"""Checks a request's AWS Signature Version 4."""

import hashlib
import hmac
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from django.http import HttpRequest
from django.utils import timezone

from marketplace.accounts import key_holder
from marketplace.errors import RequestError
from marketplace.models import Requester

ALGORITHM = "AWS4-HMAC-SHA256"
SERVICE = "mturk-requester"
CLOCK_SKEW = timedelta(minutes=15)
# The region is whichever the caller has set.
AUTHORIZATION = re.compile(
    rf"{ALGORITHM} +Credential=(?P<key>[^/]+)/(?P<scope>\d{{8}}/[^/]+/{SERVICE}/aws4_request), *"
    r"SignedHeaders=(?P<headers>[^, ]+), *Signature=(?P<signature>[0-9a-f]{64})"
)


def authenticate(request: HttpRequest) -> Requester:
    if "Authorization" not in request.headers:
        raise _refusal("MissingAuthenticationTokenException", "The request is not signed.")
    claim = AUTHORIZATION.fullmatch(request.headers["Authorization"])
    if not claim or not {"host", "x-amz-target"} <= set(claim["headers"].split(";")):
        raise _refusal(
            "IncompleteSignatureException",
            f"Sign with {ALGORITHM} for the service {SERVICE}, over the headers host and x-amz-target.",
        )
    holder = key_holder(claim["key"])
    if not holder:
        raise _refusal(
            "UnrecognizedClientException",
            "The security token included in the request is invalid. `turnout create_key` makes a key.",
        )
    requester, secret = holder
    stamp = request.headers.get("X-Amz-Date", "")
    if not (_is_recent(stamp) and stamp[:8] == claim["scope"][:8]):
        raise _refusal("InvalidSignatureException", "Signature expired: X-Amz-Date is over 15 minutes off.")
    signed = "\n".join([ALGORITHM, stamp, claim["scope"], _digest(request, claim["headers"])])
    key = f"AWS4{secret}".encode()
    for part in [*claim["scope"].split("/"), signed]:
        key = hmac.digest(key, part.encode(), "sha256")
    if not hmac.compare_digest(key.hex(), claim["signature"]):
        raise _refusal(
            "InvalidSignatureException",
            "The request signature we calculated does not match the signature you provided. "
            "Check the secret access key, and that any proxy keeps the Host header.",
        )
    return requester


def _digest(request: HttpRequest, names: str) -> str:
    headers = "".join(
        f"{name}:{' '.join(request.headers.get(name, '').split())}\n" for name in names.split(";")
    )
    query = "&".join(sorted(request.META.get("QUERY_STRING", "").split("&")))
    body = hashlib.sha256(request.body).hexdigest()
    canonical = "\n".join([request.method or "", quote(request.path), query, headers, names, body])
    return hashlib.sha256(canonical.encode()).hexdigest()


def _is_recent(stamp: str) -> bool:
    try:
        return (
            abs(datetime.strptime(stamp, "%Y%m%dT%H%M%SZ").replace(tzinfo=UTC) - timezone.now()) <= CLOCK_SKEW
        )
    except ValueError:
        return False


def _refusal(kind: str, message: str) -> RequestError:
    return RequestError(message, "NotAuthorized", kind)
