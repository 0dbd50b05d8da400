"""Signatures, validation, paging and request tokens, through boto3."""

from datetime import UTC, datetime, timedelta

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from marketplace.accounts import create_key
from marketplace.models import Hit, HitType, RequestToken
from tests.marketplace.conftest import (
    TERMS,
    client_for,
    create_hit,
    do_one,
    external_question,
    html_question,
    refused,
    requester,
)


def test_a_key_works_in_any_region_and_at_both_spellings_until_it_is_revoked(site, turnout):
    key = turnout("create_key", "lab")
    pair = key["access_key_id"], key["secret_access_key"]
    for path, region in [("api", "us-east-1"), ("api/", "eu-west-1")]:
        mturk = client_for(f"{site}/mturk/{path}", *pair, region)
        assert mturk.get_account_balance()["AvailableBalance"] == "10000.00"
    hit = create_hit(mturk)
    with refused("InvalidSignatureException"):
        client_for(f"{site}/mturk/api", pair[0], "wrong").get_account_balance()
    with refused("UnrecognizedClientException"):
        client_for(f"{site}/mturk/api", "fake key id", "fake secret").get_account_balance()
    turnout("revoke_key", pair[0])
    with refused("UnrecognizedClientException"):
        mturk.get_account_balance()
    assert requester(site, "lab").get_hit(HITId=hit["HITId"])["HIT"] == hit


def test_a_request_that_is_unsigned_altered_stale_or_malformed_is_refused(site, http, monkeypatch):
    key = create_key("lab")

    def send(body, sent=None):
        target = {"X-Amz-Target": "MTurkRequesterServiceV20170117.ListHITs"}
        request = AWSRequest("POST", f"{site}/mturk/api", target, body)
        SigV4Auth(Credentials(key.access_key_id, key.secret), "mturk-requester", "us-east-1").add_auth(
            request
        )
        return http.post("/mturk/api", content=sent or body, headers=dict(request.headers)).json()

    assert send(b"{}") == {"NumResults": 0, "HITs": []}
    assert http.post("/mturk/api").json()["__type"] == "MissingAuthenticationTokenException"
    assert send(b"{}", b'{"MaxResults": 5}')["__type"] == "InvalidSignatureException"
    for body in [b"{", b"[]", b"\xff", b"[" * 100_000, b'{"MaxResults": true}', b'{"NextToken": "x"}']:
        assert send(body)["__type"] == "RequestError"
    monkeypatch.setattr(
        "botocore.auth.get_current_datetime", lambda: datetime.now(UTC) - timedelta(minutes=16)
    )
    assert "Signature expired" in send(b"{}")["Message"]


def test_a_requester_sees_only_its_own_even_if_it_takes_the_built_in_name(site, settings, worker):
    built_in, other = (
        client_for(f"{site}/mturk/api", *settings.TURNOUT_MARKETPLACE_KEY),
        requester(site, "Turnout"),
    )
    hit = create_hit(built_in, UniqueRequestToken="one")
    assignment = do_one(worker)
    assert other.list_hits()["HITs"] == []
    for call in (other.get_hit, other.delete_hit, other.list_assignments_for_hit, other.list_bonus_payments):
        with refused(f"Hit {hit['HITId']} does not exist."):
            call(HITId=hit["HITId"])
    for call in (other.get_assignment, other.approve_assignment):
        with refused("does not exist"):
            call(AssignmentId=assignment)
    with refused("does not exist"):
        other.create_hit_with_hit_type(
            HITTypeId=hit["HITTypeId"], LifetimeInSeconds=60, Question=html_question()
        )
    assert create_hit(other, UniqueRequestToken="one")["HITTypeId"] != hit["HITTypeId"]


def test_bad_input_is_refused_with_its_name_and_stores_nothing(mturk):
    locale = {"QualificationTypeId": "00000000000000000071", "Comparator": "EqualTo"}
    for change, text in [
        ({"Reward": "$abc"}, "Reward must match"),
        ({"Reward": "0.001"}, "Reward must match"),
        ({"Reward": "9" * 5000}, "at most"),
        ({"Title": "x" * 129}, "Title can have at most 128"),
        ({"Title": "a\x00"}, "no NUL"),
        ({"Title": None}, "Title must be given"),
        ({"LifetimeInSeconds": 29}, "LifetimeInSeconds must be from 30"),
        ({"MaxAssignments": 0}, "MaxAssignments must be from 1"),
        ({"UniqueRequestToken": "x" * 65}, "1 to 64 characters"),
        ({"Question": html_question("é" * 33_000)}, "at most 65,535"),
        ({"Question": "<HTMLQuestion>"}, "error parsing the XML"),
        ({"Question": '<!DOCTYPE a [<!ENTITY b "c">]>' + html_question()}, "error parsing the XML"),
        ({"Question": external_question("http://example.org/")}, "must use https"),
        ({"Question": external_question("javascript:alert(1)")}, "whole address"),
        ({"QualificationRequirements": [locale]}, "exactly one of LocaleValues"),
        ({"QualificationRequirements": [locale | {"QualificationTypeId": "X"}]}, "X does not exist"),
        ({"HITReviewPolicy": {"PolicyName": "SimplePlurality/2011-09-01"}}, "does not support review"),
    ]:
        with refused(f"RequestError.*{text}"):
            create_hit(mturk, **change)
    assert not HitType.objects.exists()
    with refused("RequestError.*does not support the operation GetFileUploadURL"):
        mturk.get_file_upload_url(AssignmentId="A", QuestionIdentifier="q")
    assert create_hit(mturk, Reward=".20")["Reward"] == "0.20"


def test_paging_gives_each_hit_once_while_hits_are_deleted(mturk):
    made = [create_hit(mturk) for _ in range(12)]
    assert {hit["HITTypeId"] for hit in made} == {mturk.create_hit_type(**TERMS)["HITTypeId"]}
    assert mturk.list_hits()["NumResults"] == 10
    seen = []
    for page in mturk.get_paginator("list_hits").paginate(PaginationConfig={"PageSize": 4}):
        seen += page["HITs"]
        mturk.update_expiration_for_hit(HITId=seen[-1]["HITId"], ExpireAt=0)
        mturk.delete_hit(HITId=seen[-1]["HITId"])
    assert seen == made[::-1]
    assert "NextToken" not in page
    assert mturk.list_hits()["NumResults"] == 9


def test_a_repeated_token_names_the_first_hit_for_24_hours(mturk):
    hit = create_hit(mturk, UniqueRequestToken="page-1")
    with pytest.raises(
        mturk.exceptions.RequestError, match=f'HIT with ID "{hit["HITId"]}" already'
    ) as repeat:
        create_hit(mturk, UniqueRequestToken="page-1")
    assert repeat.value.response["TurkErrorCode"] == "AWS.MechanicalTurk.HitAlreadyExists"
    RequestToken.objects.update(used_at=datetime.now(UTC) - timedelta(hours=24))
    second = create_hit(mturk, UniqueRequestToken="page-1")
    with refused(second["HITId"]):
        create_hit(mturk, UniqueRequestToken="page-1")
    assert Hit.objects.count() == 2
