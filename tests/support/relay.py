"""Stands between Turnout and a crowd's API on loopback, and spoils chosen calls."""

import json
import threading
from collections import Counter
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

THROTTLE = json.dumps({"__type": "ThrottlingException", "message": "Rate exceeded"}).encode()


class Relay(ThreadingHTTPServer):
    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target, self.url = urlsplit(target).netloc, f"http://127.0.0.1:{self.server_port}"
        self.calls, self.faults = Counter(), {}

    def spoil(self, operation, how, after=0, then=None):
        """Spoil the operation's call that comes `after` more good ones.

        `how` is "request lost", "reply lost", "fault after" or "throttle". `then` runs before the reply.
        """
        self.faults[operation, self.calls[operation] + after] = how, then


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        operation = self.headers.get(
            "X-Amz-Target", self.command + " " + self.path.split("?")[0].split("/")[-2]
        ).split(".")[-1]
        how, then = self.server.faults.pop((operation, self.server.calls[operation]), (None, None))
        self.server.calls[operation] += 1
        status, reply = (400, THROTTLE) if "X-Amz-Target" in self.headers else (429, b"{}")
        if how not in ("request lost", "throttle"):
            upstream = HTTPConnection(self.server.target)
            upstream.request(self.command, self.path, body, dict(self.headers))
            response = upstream.getresponse()
            status, reply = response.status, response.read()
            upstream.close()
        if then:
            then()
        if how == "fault after":
            status, reply = 500, b'{"__type": "ServiceFault", "Message": "Try later"}'
        if how not in ("request lost", "reply lost"):
            self.send_response(status)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    do_GET = do_PATCH = do_DELETE = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
