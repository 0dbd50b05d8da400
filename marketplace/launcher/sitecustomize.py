"""Python runs this at start-up under `turnout mturk_run`, perhaps in an environment that has no Turnout.

Every botocore client for MTurk gets the marketplace's address. Whatever else in Python tries to reach one of
Amazon's MTurk hosts, such as a hand-written signer, is stopped before the name is looked up.
"""

from __future__ import annotations

import inspect
import json
import os
import re
import sys
from typing import Any

MTURK_HOST = r"(mturk-requester|mechanicalturk)[\w.-]*\.(amazonaws\.com|api\.aws)|([\w-]+\.)*mturk\.com"
# Behind a proxy the host is never looked up here, and shows only in the request's first line.
THROUGH_PROXY = re.compile(rf"(CONNECT |[A-Z]+ https?://)({MTURK_HOST})\.?[:/ ]".encode(), re.IGNORECASE)


def refuse_amazon(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        refused = _is_mturk(arguments[0])
    elif event == "socket.connect":
        refused = isinstance(arguments[1], tuple) and _is_mturk(arguments[1][0])
    elif event == "http.client.send":
        refused = isinstance(arguments[1], bytes) and bool(THROUGH_PROXY.match(arguments[1]))
    else:
        return
    if refused:
        raise RuntimeError(
            "turnout mturk_run stopped a request to Amazon's MTurk. Only boto3 clients are redirected: "
            "give this one the address in AWS_ENDPOINT_URL_MTURK."
        )


def _is_mturk(host: object) -> bool:
    name = host.decode("latin-1") if isinstance(host, bytes) else str(host)
    return bool(re.fullmatch(MTURK_HOST, name.rstrip("."), re.IGNORECASE))


def redirect_clients(endpoint: str, key: list[str], key_prefix: str) -> None:
    try:
        from botocore.session import Session
    except ImportError:
        return
    create_client = Session.create_client
    signature = inspect.signature(create_client)

    def redirected(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        if given["service_name"] != "mturk":
            return create_client(*args, **kwargs)
        # A script that has a marketplace key keeps it. An AWS key would only be refused.
        usable = (pair for pair in _keys(given) if (pair[0] or "").startswith(key_prefix))
        given["aws_access_key_id"], given["aws_secret_access_key"] = next(usable, key)
        given.update(endpoint_url=endpoint, region_name="us-east-1", aws_session_token=None)
        return create_client(**given)

    Session.create_client = redirected


def _keys(given: dict[str, Any]) -> list[Any]:
    """Where a script may have put a key. botocore's own search would go on to ask the network."""
    session, names = given["self"], ("aws_access_key_id", "aws_secret_access_key")
    held = session._credentials
    return [
        [given.get(name) for name in names],
        [held.access_key, held.secret_key] if held and held.method == "explicit" else [None],
        [os.environ.get(name.upper()) for name in names],
        [session.get_scoped_config().get(name) for name in names],
    ]


if __name__ == "sitecustomize":
    sys.addaudithook(refuse_amazon)
    redirect_clients(**json.loads(os.environ["TURNOUT_MTURK_TARGET"]))
