"""Runs a Python script so that its MTurk clients talk to the marketplace. See `sitecustomize`."""

import json
import os
from pathlib import Path
from urllib.parse import urlsplit

# By this the launcher tells the marketplace's keys from AWS's.
KEY_PREFIX = "TURN"


def script_environment(endpoint: str, access_key_id: str, secret: str) -> dict[str, str]:
    """The redirection travels in the environment, so it holds in the script's child processes too."""
    target = {"endpoint": endpoint, "key": [access_key_id, secret], "key_prefix": KEY_PREFIX}
    paths = [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]
    direct = [urlsplit(endpoint).hostname, os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    return inherited | {
        "TURNOUT_MTURK_TARGET": json.dumps(target),
        "AWS_ENDPOINT_URL_MTURK": endpoint,
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "no_proxy": ",".join(filter(None, direct)),
    }
