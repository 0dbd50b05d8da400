"""A real PostgreSQL and a real Redis, on loopback, for one test run."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(check, seconds=30):
    """Wait for `check` to give something true, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


class Service:
    user = None
    process = None

    def __init__(self):
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="turnout-service-")

    def spawn(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(list(map(str, command)), user=self.user, cwd=self.folder, **quiet)

    def remove(self):
        if self.process:
            self.process.send_signal(signal.SIGINT)
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Service):
    def __init__(self):
        super().__init__()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/turnout"
        debian = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        self.bin = Path(debian or shutil.which("initdb")).resolve().parent
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "postgres"
            shutil.chown(self.folder, self.user)
        options = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        assert self.spawn(self.bin / "initdb", "-D", "data", *options).wait() == 0

    def start(self):
        self.process = self.spawn(
            self.bin / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""
        )
        until(lambda: self.spawn(self.bin / "pg_isready", "-h", "127.0.0.1", "-p", self.port).wait() == 0)


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        self.process = self.spawn("redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "")
        until(lambda: self.spawn("redis-cli", "-p", self.port, "ping").wait() == 0)
