"""The boto3 client, with its errors sorted by what they mean for the ledger."""

import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import boto3
import botocore.session
from botocore import exceptions
from botocore.config import Config
from django.conf import settings

from annotation.address import local_address
from crowds.base import NoReply, Refused
from errors import UserError

MARKETPLACE = "marketplace"
FORMER_ENDPOINTS = {
    "aws": "https://mturk-requester.us-east-1.amazonaws.com",
    "aws-sandbox": "https://mturk-requester-sandbox.us-east-1.amazonaws.com",
}
CLOSED = " Amazon closed Mechanical Turk on 2026-09-30; the built-in marketplace and Prolific are open."
THROTTLED = {"Throttling", "ThrottlingException", "TooManyRequestsException", "RequestLimitExceeded"}
PAUSES_WHEN_THROTTLED = (0.25, 0.5, 1, 2, 4, 8, 16)


def endpoint_named(name: str | None) -> str:
    endpoint = name or settings.TURNOUT_MTURK_ENDPOINT
    endpoint = FORMER_ENDPOINTS.get(endpoint, endpoint).rstrip("/")
    if endpoint != MARKETPLACE and not endpoint.startswith(("http://", "https://")):
        raise UserError(
            f"The endpoint must be a URL, or one of {MARKETPLACE}, {', '.join(FORMER_ENDPOINTS)}."
        )
    return endpoint


class Client:
    def __init__(self, endpoint: str) -> None:
        built_in = endpoint == MARKETPLACE
        # The marketplace is stored by name, as its port may change between starts.
        self.url = f"{local_address()}/mturk/api" if built_in else endpoint
        self.advice = CLOSED if endpoint in FORMER_ENDPOINTS.values() else ""
        self.unreachable = " Is `turnout serve` running?" if built_in else self.advice
        keys = settings.TURNOUT_MARKETPLACE_KEY if built_in else (None, None)
        self.boto = _boto_client(self.url, keys, settings.TURNOUT_CROWD_TIMEOUT_SECONDS)

    def call(self, operation: str, **parameters: Any) -> dict[str, Any]:
        """Repeats only a throttled call, which is known to have had no effect."""
        for pause in PAUSES_WHEN_THROTTLED:
            try:
                return getattr(self.boto, operation)(**parameters)
            except exceptions.ClientError as error:
                code, message = (error.response["Error"].get(part) or "" for part in ("Code", "Message"))
                if code not in THROTTLED:
                    kind = Refused if code in ("RequestError", "ValidationException") else NoReply
                    raise kind(f"{self.host} answered {code}: {message.rstrip('.')}.{self.advice}") from None
                time.sleep(pause)
            except exceptions.ParamValidationError as error:
                raise Refused(" ".join(str(error).split())) from None
            except exceptions.NoCredentialsError:
                raise UserError(
                    f"There are no keys for {self.host}: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
                    f"for the server too.{self.advice}"
                ) from None
            except exceptions.BotoCoreError:
                raise NoReply(f"{self.host} did not reply.{self.unreachable}") from None
        raise NoReply(f"{self.host} keeps throttling our calls.")

    def listed(self, operation: str, key: str, **parameters: Any) -> Iterator[dict[str, Any]]:
        """Every page. The last one may be empty."""
        while True:
            page = self.call(operation, MaxResults=100, **parameters)
            yield from page.get(key, [])
            if not page.get("NextToken"):
                return
            parameters["NextToken"] = page["NextToken"]

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


@lru_cache(maxsize=8)
def _boto_client(url: str, keys: tuple[str | None, str | None], timeout: float) -> Any:
    core = botocore.session.get_session()
    # Without keys, fail at once instead of asking a cloud machine's metadata address for some.
    core.get_component("credential_provider").remove("iam-role")
    # boto3's own retries would repeat a call whose outcome is unknown.
    config = Config(connect_timeout=timeout, read_timeout=timeout, retries={"total_max_attempts": 1})
    if keys[0] and urlsplit(url).hostname in ("127.0.0.1", "localhost"):
        config = config.merge(Config(proxies={}))
    try:
        return boto3.Session(botocore_session=core).client(
            "mturk",
            region_name="us-east-1",
            endpoint_url=url,
            aws_access_key_id=keys[0],
            aws_secret_access_key=keys[1],
            config=config,
        )
    except exceptions.UnknownServiceError:
        raise UserError(
            "This botocore has dropped MTurk: reinstall Turnout, which asks for one that has it."
        ) from None
    except (exceptions.BotoCoreError, ValueError) as error:
        raise UserError(f"Cannot make a client for {url}: {error}.") from None
