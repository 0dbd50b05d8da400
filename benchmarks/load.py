"""A load client that costs little, since it shares its cores with the server."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

# Casts one vote. False once there is nothing left to vote on.
Vote = Callable[[], Awaitable[bool]]


class Browser:
    """One connection, with cookies. Any status from 400 up is an error."""

    def __init__(self, address: str) -> None:
        self.server, self.location = urlsplit(address), ""
        self.cookies: dict[str, str] = {}
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(
        self, method: str, path: str, form: dict[str, str] | None = None, data: object = None
    ) -> str:
        self.streams = self.streams or await asyncio.open_connection(self.server.hostname, self.server.port)
        reader, writer = self.streams
        body = json.dumps(data) if data else urlencode(form or {})
        headers = {
            "Host": self.server.netloc,
            "Content-Type": "application/json" if data else "application/x-www-form-urlencoded",
            "Content-Length": len(body),
            "Cookie": "; ".join(self.cookies.values()),
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        writer.write(f"{method} {path} HTTP/1.1\r\n{lines}\r\n{body}".encode())
        status, *fields = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        reply = {}
        for name, _, value in (field.partition(": ") for field in fields):
            reply[name.lower()] = value
            if name.lower() == "set-cookie" and "Path=/s/" not in value:
                self.cookies[value.partition("=")[0]] = value.partition(";")[0]
        content = await reader.readexactly(int(reply["content-length"]))
        self.location = reply.get("location", "")
        if reply.get("connection") == "close":
            self.streams = None
        if int(status.split()[1]) >= 400:
            raise RuntimeError(f"{method} {path}: {status}")
        return content.decode()


@dataclass
class Result:
    votes: int
    seconds: float
    p95: float

    def __str__(self) -> str:
        return f"{self.votes / self.seconds:.0f} votes a second, p95 {1000 * self.p95:.0f} ms"


def measure(voters: Sequence[Awaitable[Vote]], seconds: float) -> Result:
    """Arriving is not timed. Any error ends the measurement."""
    cycles: list[float] = []

    async def keep_voting(vote: Vote, until: float) -> None:
        while (started := time.perf_counter()) < until and await vote():
            cycles.append(time.perf_counter() - started)

    async def run() -> float:
        ready = await asyncio.gather(*voters)
        started = time.perf_counter()
        await asyncio.gather(*(keep_voting(vote, started + seconds) for vote in ready))
        return time.perf_counter() - started

    elapsed = asyncio.run(run())
    return Result(len(cycles), elapsed, sorted(cycles)[int(0.95 * len(cycles))])
