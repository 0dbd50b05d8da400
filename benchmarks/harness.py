"""A throwaway install for a benchmark to measure."""

import atexit
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TURNOUT = [sys.executable, "-m", "turnout"]


def new_home() -> Path:
    home = Path(tempfile.mkdtemp(prefix="turnout-benchmark-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    os.environ.update(TURNOUT_HOME=str(home), DJANGO_SETTINGS_MODULE="turnout.settings")
    return home


def turnout(*arguments: object) -> dict[str, Any]:
    """What the command printed, with the `seconds` that it took and its peak `megabytes`."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen([*TURNOUT, *map(str, arguments), "--json"], stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        out.seek(0), errors.seek(0)
        if status:
            sys.exit(errors.read().decode())
        return {**json.load(out), "seconds": seconds, "megabytes": usage.ru_maxrss / 1024}


@contextmanager
def serving(*arguments: str) -> Iterator[str]:
    with subprocess.Popen(
        [*TURNOUT, "serve", "--port", "0", "--json", *arguments], stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())["address"].rstrip("/")
        finally:
            server.terminate()


def write_items(path: Path, count: int) -> Path:
    """A seeded table of made-up tweets."""
    draw = random.Random(count)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 8))) for _ in range(5000)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "prior", "question", "label"])
        for number in range(count):
            prior, question = (" ".join(draw.choices(words, k=13)) for _ in range(2))
            writer.writerow([number, prior, question + "?", draw.choice(["IQ", "RQ"])])
    return path


def write_votes(path: Path, votes: int, workers: int) -> Path:
    """Seeded, simulated votes: five to an item, from workers of differing care."""
    draw = random.Random(votes)
    care = [draw.uniform(0.4, 0.95) for _ in range(workers)]
    with path.open("w") as file:
        file.write("item,worker,label,truth,simulated\n")
        for item in range(votes // 5):
            truth = draw.choice("abc")
            for worker in draw.sample(range(workers), 5):
                file.write(
                    f"i{item},w{worker},{truth if draw.random() < care[worker] else draw.choice('abc')},{truth},true\n"
                )
    return path
