"""Runs the web processes and the Celery workers together, and restarts any that dies."""

import logging
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any

import django

from annotation.address import remember_address
from errors import UserError

log = logging.getLogger(__name__)

THREADS_PER_PROCESS = 4


def free_port(host: str, port: int) -> int:
    """Granian would share a port that is in use, and the two servers would each get half of the requests."""
    try:
        with socket.create_server((host, port)) as probe:
            return probe.getsockname()[1]
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if getattr(error, "errno", 0) > 0 else error  # type: ignore[union-attr,arg-type]
        raise UserError(f"Cannot listen on {host}:{port} ({reason}): choose another --port.") from None


def serve(host: str, port: int, processes: int, with_workers: bool, ready: Callable[[str], None]) -> None:
    """Returns after Ctrl-C or SIGTERM. Calls `ready` with the address once it answers."""
    from granian import Granian
    from granian.constants import Interfaces

    from jobs.queueing import queues

    class Server(Granian):  # type: ignore[valid-type,misc]
        def _respawn_workers(self, workers: list[int], *arguments: Any, **options: Any) -> None:
            log.warning("%s of the web processes stopped, and will be restarted", len(workers))
            super()._respawn_workers(workers, *arguments, **options)
            # Granian would exit for good if a process that it remembers restarting died within seconds.
            self.respawned_wrks.clear()

    # A forked child would inherit this process's database connection and its threads' locks.
    multiprocessing.set_start_method("spawn", force=True)
    for queue in queues() if with_workers else []:
        threading.Thread(target=_keep_working, args=[queue], daemon=True).start()
    threading.Thread(target=_announce, args=[host, port, ready], daemon=True).start()
    server = Server(
        "turnout.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS_PER_PROCESS,
        backlog=4096,
        websockets=False,
        log_enabled=False,
        respawn_failed_workers=True,
        respawn_interval=0.1,
        workers_kill_timeout=3,
    )
    try:
        server.serve(target_loader=_web_application)
    finally:
        # A job that is cut short runs again at the next start.
        _stopping.set()
        for child in multiprocessing.active_children():
            child.kill()


_stopping = threading.Event()


def _keep_working(queue: str) -> None:
    while not _stopping.is_set():
        worker = multiprocessing.Process(target=_work, args=[queue], name=f"turnout-{queue}")
        worker.start()
        worker.join()
        if not _stopping.is_set():
            log.warning("The %s worker stopped with code %s, and is being restarted", queue, worker.exitcode)
        _stopping.wait(1)


def _announce(host: str, port: int, ready: Callable[[str], None]) -> None:
    host = "127.0.0.1" if host == "0.0.0.0" else host
    while True:
        try:
            probe = HTTPConnection(host, port, timeout=30)
            probe.request("GET", "/health/")
            probe.getresponse().read()
            probe.close()
            remember_address(f"http://{host}:{port}")
            return ready(f"http://{host}:{port}")
        except OSError:
            time.sleep(0.1)


def _web_application(target: str) -> Any:
    _exit_with_parent()
    from turnout.wsgi import application

    return application


def _work(queue: str) -> None:
    _exit_with_parent()
    if hasattr(os, "setpgrp"):
        os.setpgrp()  # Ctrl-C is for the parent, which stops the workers without Celery's remarks.
    django.setup()
    from turnout.celery import work

    work(queue)


def _exit_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
