import tomllib

import botocore.session
import pytest
from botocore.exceptions import EndpointConnectionError
from packaging.requirements import Requirement

from crowds.base import NoReply
from crowds.mturk.client import Client, endpoint_named
from tests.conftest import ROOT


def test_no_botocore_that_a_fresh_install_can_get_is_newer_than_this_one_which_has_mturk():
    assert "mturk" in botocore.session.get_session().get_available_services()
    declared = map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    [allowed] = [requirement.specifier for requirement in declared if requirement.name == "botocore"]
    assert f"<={botocore.__version__}" in str(allowed)


@pytest.mark.parametrize("name", ["aws", "aws-sandbox", "https://mturk-requester.us-east-1.amazonaws.com/"])
def test_a_failure_at_aws_says_that_the_service_has_closed(monkeypatch, name):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    client = Client(endpoint_named(name))

    def unreachable(request, **details):
        raise EndpointConnectionError(endpoint_url=request.url)

    # Raised before anything leaves this machine.
    client.boto.meta.events.register("before-send", unreachable)
    with pytest.raises(NoReply, match="Amazon closed Mechanical Turk"):
        client.call("get_account_balance")
