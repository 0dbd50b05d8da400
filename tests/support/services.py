"""A real PostgreSQL and a real Redis, on loopback, for one test run."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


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


class Child(NamedTuple):
    pid: int
    group: int
    command: str


def _living(*selection):
    listing = ["ps", "-ww", "-o", "stat=,pid=,pgid=,args=", *selection]
    rows = [
        line.split(None, 3)
        for line in subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
    ]
    # A process whose first thread is a zombie holds its files until the others (l) have gone too.
    return [
        Child(int(pid), int(group), command)
        for state, pid, group, command in rows
        if "Z" not in state or "l" in state
    ]


def children(pid):
    return _living("--ppid", str(pid))


def kill(pids):
    """kill -9, and wait until they are gone."""
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    until(lambda: not _living("-p", ",".join(map(str, pids))))


def kill_family(process):
    """A process of ours and its children. It is stopped first, so that it starts no more."""
    if process.poll() is None:
        process.send_signal(signal.SIGSTOP)
        kill([process.pid, *(child.pid for child in children(process.pid))])
        process.wait()


class Service:
    user = None
    process = None

    def __init__(self):
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="turnout-service-")

    def spawn(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(list(map(str, command)), user=self.user, cwd=self.folder, **quiet)

    def kill(self):
        kill_family(self.process)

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
        address = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        # Syncing is most of the time that emptying the tables takes, and guards only against a crash of the machine.
        self.process = self.spawn(self.bin / "postgres", "-D", "data", *address, "-c", "fsync=off")
        until(lambda: self.spawn(self.bin / "pg_isready", "-h", "127.0.0.1", "-p", self.port).wait() == 0)

    def create_database(self):
        address = ["-h", "127.0.0.1", "-p", self.port, "-U", "postgres"]
        assert self.spawn(self.bin / "createdb", *address, "turnout").wait() == 0

    def forbid_writing(self):
        """Until its next start. Only its own user is sure to be allowed to set its limits."""
        for pid in [self.process.pid, *(child.pid for child in children(self.process.pid))]:
            self.spawn("prlimit", "--pid", pid, "--fsize=0", "--core=0").wait()


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        self.process = self.spawn("redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "")
        until(lambda: self.spawn("redis-cli", "-p", self.port, "ping").wait() == 0)
