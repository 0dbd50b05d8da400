"""The first password, and the certificate of a Redis server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.contrib.auth import authenticate

from tests.conftest import missing
from tests.support.services import Service, until
from turnout.first_login import create_admin, first_login


@pytest.fixture
def home(db, settings, tmp_path):
    settings.TURNOUT_HOME, settings.ALLOWED_HOSTS = tmp_path, ["localhost", "127.0.0.1"]


def works(password):
    return bool(authenticate(username="admin", password=password))


def test_the_password_goes_to_a_log_once_and_to_a_terminal_until_it_is_changed(home, django_user_model):
    create_admin()
    password = first_login("127.0.0.1", on_a_terminal=False)["password"]
    assert works(password) and "password" not in first_login("127.0.0.1", on_a_terminal=False)
    assert first_login("localhost", on_a_terminal=True)["password"] == password
    django_user_model.objects.update(password="!")
    assert first_login("127.0.0.1", on_a_terminal=True) == {}


@pytest.mark.parametrize(("host", "names"), [("0.0.0.0", []), ("127.0.0.1", ["turnout.example.org"])])
@pytest.mark.parametrize("was_local", [True, False])
def test_no_password_that_was_printed_works_in_public(home, settings, host, names, was_local):
    printed = first_login("127.0.0.1", on_a_terminal=False)["password"] if was_local else ""
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]
    login = first_login(host, on_a_terminal=True)
    password = Path(login["password_file"]).read_text()
    assert "password" not in login and not works(printed) and works(password)
    assert first_login(host, on_a_terminal=True) == login and works(password)


@pytest.fixture
def secure_redis():
    """A Redis server on loopback, with a certificate for localhost that it signed itself."""
    redis = Service()
    try:
        request = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-nodes"]
        assert (
            redis.spawn(
                "openssl", "req", "-x509", "-newkey", "rsa:2048", *request, "-keyout", "key", "-out", "cert"
            ).wait()
            == 0
        )
        tls = ["--tls-cert-file", "cert", "--tls-key-file", "key", "--tls-auth-clients", "no", "--save", ""]
        redis.process = redis.spawn(
            "redis-server", "--bind", "127.0.0.1", "--port", 0, "--tls-port", redis.port, *tls
        )
    except FileNotFoundError as error:
        missing(error.filename)
    until(lambda: redis.spawn("redis-cli", "--tls", "--insecure", "-p", redis.port, "ping").wait() == 0)
    yield redis
    redis.remove()


@pytest.mark.install
@pytest.mark.parametrize(
    ("host", "trusted", "connects"),
    [("localhost", False, False), ("127.0.0.1", True, False), ("localhost", True, True)],
)
def test_celery_checks_the_certificate_of_redis(secure_redis, tmp_path, host, trusted, connects):
    query = f"?ssl_ca_certs={secure_redis.folder}/cert" if trusted else ""
    env = {
        "REDIS_URL": f"rediss://{host}:{secure_redis.port}/0{query}",
        "DJANGO_SETTINGS_MODULE": "turnout.settings",
    }
    connect = (
        "from turnout.celery import app; app.connection().ensure_connection(max_retries=0).default_channel"
    )
    done = subprocess.run(
        [sys.executable, "-c", connect], env=os.environ | env, capture_output=True, text=True
    )
    assert (done.returncode == 0, "certificate" in done.stderr) == (connects, not connects), done.stderr
