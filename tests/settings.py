"""Turnout's own settings, in a home that is thrown away.

With TURNOUT_TEST_SERVICES=1 the tests start their own PostgreSQL and Redis, and run on those.
"""

import atexit
import os
import shutil
import tempfile

from tests.support.services import Postgres, Redis

# The tests empty their database, so they must never inherit a real one.
for name in (
    "DATABASE_URL",
    "REDIS_URL",
    "TURNOUT_URL",
    "TURNOUT_MTURK_ENDPOINT",
    "AWS_PROFILE",
    "TURNOUT_FILES",
    "TURNOUT_INTERNAL_URL",
    "TURNOUT_LLM_KEY",
    "TURNOUT_LLM_ENDPOINT",
):
    os.environ.pop(name, None)
os.environ["TURNOUT_HOME"] = tempfile.mkdtemp(prefix="turnout-test-")
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["TURNOUT_PROLIFIC_TOKEN"] = "test-token-that-must-stay-secret"
os.environ["TURNOUT_PROLIFIC_ENDPOINT"] = "http://127.0.0.1:9"
os.environ["TURNOUT_SYNC_SECONDS"] = "1"
os.environ["TURNOUT_CROWD_TIMEOUT_SECONDS"] = "5"
os.environ["TURNOUT_JOB_LAPSE_SECONDS"] = "3"
# Playwright keeps an event loop in the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
atexit.register(shutil.rmtree, os.environ["TURNOUT_HOME"], ignore_errors=True)

if os.environ.pop("TURNOUT_TEST_SERVICES", ""):
    for name, service in {"DATABASE_URL": Postgres(), "REDIS_URL": Redis()}.items():
        atexit.register(service.remove)
        service.start()
        os.environ[name] = service.url

from turnout.settings import *  # noqa: E402, F403
from turnout.settings import DATABASES  # noqa: E402

# The database that the environment names, so that servers and workers in other processes share it.
DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
