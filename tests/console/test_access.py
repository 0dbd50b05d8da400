"""Every address, in every role."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import get_resolver

from annotation.models import Event, Study
from annotation.studies.sharing import share
from console.accounts import TRIES_FOR_A_NAME, create_token
from errors import UserError
from jobs.current_user import as_user
from jobs.queueing import enqueue
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db

ROLES = ["anonymous", "no staff", "stranger", "viewer", "collaborator", "owner", "superuser"]
# Open to anyone who has their secret, and tested with the pages of workers.
FOR_WORKERS = ("w/", "s/", "hit/", "prolific/", "mturk/")
PUBLIC = {"/login/", "/logout/", "/admin/login/", "/admin/logout/", "/api/openapi.json", "/api/", "/health/"}
VALUES = {"name": "hidden", "table": "votes", "suffix": "csv", "crowd": "mturk", "task": "classify"}
# Bodies that are valid, so that the API gets as far as asking who is calling.
BODIES = {
    "/api/datasets": {"name": "new", "items": [{"text": "Why?"}]},
    "/api/outputs": {
        "name": "two",
        "to": "rate",
        "outputs": [{"prompt": "Why?", "gpt": "So.", "llama": "No."}],
    },
    "/api/datasets/hidden/runs": {"model": "svm"},
    "/api/studies": {"name": "new", "dataset": "hidden", "preset": "tweets"},
    "/api/studies/hidden/state": {"action": "resume"},
    "/api/studies/hidden/predictions": {"model": "m", "predictions": [{"item": "t0", "label": "RQ"}]},
}
# The least role that gets past the check, for GET and for POST. Unlisted addresses of a study need a collaborator.
NEEDS = {
    r"/(new/.*|datasets/|account/.*|api/(datasets|outputs|jobs))?": ("stranger", "stranger"),
    r"/api/studies": ("stranger", "collaborator"),
    r"/admin/(password_change/.*|logout/|jsi18n/)?": ("stranger", "stranger"),
    r"/(people/.*|marketplace/.*|admin/.*)": ("superuser", "superuser"),
    r".*/delete/|(/api)?/jobs/.*": ("owner", "owner"),
    r".*/people/": ("collaborator", "owner"),
    r"/api/studies/hidden/(instructions|rounds)": ("viewer", "collaborator"),
    r".*/(preview|try)/": ("viewer", "viewer"),
    r"/(api/)?\w+/hidden/?(items(/.*)?|models/|runs|report.*|ranking.*|export/.*|votes|predictions)?": (
        "viewer",
        "collaborator",
    ),
    r".*": ("collaborator", "collaborator"),
}


def addresses(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from addresses(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


@pytest.fixture
def world():
    users = {
        role: User.objects.create_user(role.replace(" ", "-"), is_staff=role != "no staff")
        for role in ROLES[1:]
    }
    User.objects.filter(username="superuser").update(is_superuser=True)
    with as_user(users["owner"].id):
        study = text_study(1, "hidden", "A secret question {}?", title="A secret title")
        job = enqueue("train", "A secret job")
    Visitor(study).vote()
    for role in ("viewer", "collaborator"):
        share(study, role, role)
    return users, job


@pytest.mark.parametrize("role", ROLES)
def test_every_address_in_this_role(world, role):
    users, job = world
    client, values = Client(), {**VALUES, "number": str(job.id)}
    if role in users:
        client = Client(headers={"Authorization": f"Bearer {create_token(users[role], 'walk')}"})
    routes = [
        r for r in addresses(get_resolver().url_patterns) if not r.startswith(FOR_WORKERS) and "(?P" not in r
    ]
    paths = {
        "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: values.get(found[1], "1"), route) for route in routes
    }
    assert len(paths) > 70
    for path in sorted(paths - PUBLIC):
        needs = next(needs for pattern, needs in NEEDS.items() if re.fullmatch(pattern, path))
        for method, needed in zip(("get", "post"), needs, strict=True):
            if role in users:
                client.force_login(users[role])
            if method == "get":
                reply = client.get(path)
            elif path.startswith("/api"):
                reply = client.post(path, BODIES.get(path, {}), "application/json")
            else:
                reply = client.post(path, content_type="text/plain")
            if re.search(r"^/admin/(.*/change/)?$", reply.headers.get("Location", "")):
                continue  # The admin's answer for a row that is not there.
            turned_away = reply.status_code in (401, 403, 404) or "login/" in reply.headers.get(
                "Location", ""
            )
            # From the API, 422 would mean that the body was refused before the caller was looked at.
            assert reply.status_code < 500 and (reply.status_code != 422 or "/api/" not in path), (
                method,
                path,
            )
            if ROLES.index(role) < ROLES.index(needed):
                # A route that takes no such method says so before it asks who is calling.
                assert turned_away or reply.status_code == 405 or path.startswith("/admin/r/"), (
                    method,
                    path,
                )
            elif not re.search(r"/(1|mturk|file|predict|try/\d+)/|/admin/", path):
                assert not turned_away, (method, path)
            if ROLES.index(role) < ROLES.index("viewer"):
                assert b"A secret" not in reply.content, (method, path)
    assert Study.objects.get(name="hidden").state == "open"


def test_a_viewer_gets_neither_real_ids_nor_the_link_nor_a_say(world, client):
    client.force_login(world[0]["viewer"])
    assert client.get("/studies/hidden/export/votes.csv?real_ids").status_code == 403
    assert Study.objects.get().link not in client.get("/studies/hidden/").text
    client.logout()
    for role, status in (("viewer", 403), ("stranger", 404), ("collaborator", 200)):
        headers = {"Authorization": f"Bearer {create_token(world[0][role], 'test')}"}
        assert (
            client.post(
                "/api/studies/hidden/state", {"action": "pause"}, "application/json", headers=headers
            ).status_code
            == status
        )
    assert Event.objects.values_list("by", "what").latest("id") == ("collaborator", "Paused it")


def test_the_last_owner_stays(world):
    with pytest.raises(UserError, match="only owner"):
        share(Study.objects.get(), "owner", "none")


@pytest.mark.parametrize("path", ["/login/", "/admin/login/"])
def test_guessing_passwords_is_limited(client, path):
    (
        User.objects.create_superuser("ada", password="right"),
        User.objects.create_superuser("bo", password="right"),
    )
    for _ in range(TRIES_FOR_A_NAME):
        client.post(path, {"username": "ada", "password": "wrong"})
    assert "too many failed logins" in client.post(path, {"username": "ada", "password": "right"}).text
    assert client.post(path, {"username": "bo", "password": "right"}).status_code == 302


def test_the_admin_links_to_the_report(staff):
    text_study()
    assert 'href="/studies/study/report/"' in staff.get("/admin/annotation/study/").text
