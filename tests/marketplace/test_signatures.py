"""Our reading of Signature Version 4, against botocore's writing of it."""

import string

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from django.test import RequestFactory
from hypothesis import given
from hypothesis import strategies as st

from marketplace.accounts import create_key
from marketplace.api.signature import authenticate
from marketplace.errors import RequestError

HEADER = st.text(string.ascii_letters + string.digits + string.punctuation + " ", max_size=30)


def test_what_botocore_signs_is_accepted_and_no_change_to_it_is(db):
    key = create_key("lab")

    def received(body, headers):
        return RequestFactory().generic("POST", "/mturk/api", body, headers={**headers, "Host": "localhost"})

    @given(st.binary(), HEADER, st.sampled_from(["Authorization", "X-Amz-Date"]), st.data())
    def check(body, target, name, data):
        request = AWSRequest("POST", "http://localhost/mturk/api", {"X-Amz-Target": target}, body)
        SigV4Auth(Credentials(key.access_key_id, key.secret), "mturk-requester", "eu-west-1").add_auth(
            request
        )
        headers = dict(request.headers)
        assert authenticate(received(body, headers)) == key.requester

        value = headers[name]
        place = data.draw(st.integers(0, len(value) - 1))
        other = data.draw(st.characters(max_codepoint=255).filter(lambda c: c not in value[place] + " "))
        altered = {**headers, name: value[:place] + other + value[place + 1 :]}
        for wrong in [received(body, altered), received(body + b" ", headers)]:
            with pytest.raises(RequestError):
                authenticate(wrong)

    check()
