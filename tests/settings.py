"""Turnout's own settings, in a home that is thrown away. DATABASE_URL and REDIS_URL apply as usual."""

import atexit
import os
import shutil
import tempfile

os.environ["TURNOUT_HOME"] = tempfile.mkdtemp(prefix="turnout-test-")
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
atexit.register(shutil.rmtree, os.environ["TURNOUT_HOME"], ignore_errors=True)

from turnout.settings import *  # noqa: F403
from turnout.settings import DATABASES, TURNOUT_HOME

# A file, not memory, so that servers and workers in other processes can share it.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(TURNOUT_HOME / "turnout.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
