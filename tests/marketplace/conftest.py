from datetime import timedelta
from xml.sax.saxutils import escape

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError
from django.utils import timezone

from marketplace.accounts import create_key
from marketplace.models import Assignment
from tests.support.marketplace import MarketWorker

SCHEMAS = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas"
SESSION = boto3.Session(aws_access_key_id="unused", aws_secret_access_key="unused")


def html_question(html="<p>Hello</p>"):
    return (
        f'<HTMLQuestion xmlns="{SCHEMAS}/2011-11-11/HTMLQuestion.xsd">'
        f"<HTMLContent><![CDATA[{html}]]></HTMLContent><FrameHeight>0</FrameHeight></HTMLQuestion>"
    )


def external_question(url):
    return (
        f'<ExternalQuestion xmlns="{SCHEMAS}/2006-07-14/ExternalQuestion.xsd">'
        f"<ExternalURL>{escape(url)}</ExternalURL><FrameHeight>600</FrameHeight></ExternalQuestion>"
    )


TERMS = {"Title": "Tag a post", "Description": "Short", "Reward": "0.05", "AssignmentDurationInSeconds": 600}


def create_hit(mturk, **changes):
    return mturk.create_hit(**TERMS | {"LifetimeInSeconds": 3600, "Question": html_question()} | changes)[
        "HIT"
    ]


def client_for(endpoint, access_key_id, secret, region="us-east-1"):
    config = Config(proxies={}, retries={"total_max_attempts": 1}, parameter_validation=False)
    return SESSION.client(
        "mturk",
        region,
        endpoint_url=endpoint,
        aws_access_key_id=access_key_id,
        aws_secret_access_key=secret,
        config=config,
    )


def requester(site, name):
    key = create_key(name)
    return client_for(f"{site}/mturk/api", key.access_key_id, key.secret)


def refused(text):
    return pytest.raises(ClientError, match=text)


def do_one(worker, **fields):
    accepted = worker.accept_next()
    assert worker.submit(accepted.assignment_id, fields or {"answer": "yes"}).status_code == 200
    return accepted.assignment_id


def fall_due(*codes):
    Assignment.objects.filter(code__in=codes).update(due_at=timezone.now() - timedelta(seconds=1))


def counters(mturk, hit):
    found = mturk.get_hit(HITId=hit["HITId"])["HIT"]
    numbers = (found[f"NumberOfAssignments{name}"] for name in ("Available", "Pending", "Completed"))
    return found["HITStatus"], *numbers


@pytest.fixture
def mturk(site):
    return requester(site, "Language lab")


@pytest.fixture
def worker(site):
    return MarketWorker(site)
