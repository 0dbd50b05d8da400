"""Turnout's processes with a home of their own, on the tests' database. Signals go only to those started here."""

import json
import os
import resource
import subprocess

import httpx
from django.conf import settings
from django.db import connection

from tests.support.processes import TURNOUT
from tests.support.services import children, free_port, kill_family, until

WEB_PROCESSES, CELERY_WORKERS = 2, 3


class Machine:
    process = None

    def __init__(self, home, **env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.with_suffix(".log")
        self.env = {
            **os.environ,
            "TURNOUT_HOME": str(home),
            "TURNOUT_SECRET_KEY": settings.SECRET_KEY,
            "TURNOUT_FILES": str(settings.MEDIA_ROOT),
            "DATABASE_URL": os.environ.get("DATABASE_URL") or f"sqlite:///{connection.settings_dict['NAME']}",
            **env,
        }

    def start(self, *arguments):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*TURNOUT, *map(str, arguments)], env=self.env, stdout=subprocess.DEVNULL, stderr=log
            )

    def serve(self, *arguments):
        self.start("serve", "--port", self.port, *arguments)

    def run(self, *arguments):
        """What the command printed."""
        done = subprocess.run(
            [*TURNOUT, *map(str, arguments), "--json"],
            env=self.env,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def health(self):
        """Empty while it does not answer."""
        assert self.process.poll() is None, "the server has exited"
        try:
            reply = httpx.get(f"{self.url}/health/", trust_env=False, verify=False, timeout=30)
        except httpx.TransportError:
            return {}
        return reply.json() if reply.is_success else {}

    def parts(self):
        """The ids of the web processes and of the Celery workers, once all are there."""

        def found():
            assert self.process.poll() is None, "the server has exited"
            spawned = [child for child in children(self.process.pid) if "spawn_main" in child.command]
            web = [child.pid for child in spawned if child.group != child.pid]
            celery = [child.pid for child in spawned if child.group == child.pid]
            return (len(web), len(celery)) == (WEB_PROCESSES, CELERY_WORKERS) and (web, celery)

        return until(found, 60)

    def limit_files(self, size):
        """No process of the server can write past this place in any file."""
        web, celery = self.parts()
        for pid in [self.process.pid, *web, *celery]:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def kill(self):
        if self.process:
            kill_family(self.process)
