"""Potato, served as its authors advise: one process with eight threads. It is installed apart."""

import csv
import json
import os
import re
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from benchmarks.forms import Form
from benchmarks.harness import write_items
from benchmarks.load import Browser, Vote

CONFIG = {
    "annotation_task_name": "benchmark",
    "task_dir": ".",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "question"},
    "output_annotation_dir": "out",
    "user_config": {"allow_all_users": True},
    "assignment_strategy": "random",
    "num_annotators_per_item": 3,
}
INSTANCE = re.compile(r'<input[^>]*instance_id[^>]*value="([^"]*)"')


@contextmanager
def serving(python: str, folder: Path, items: int, form: Form) -> Iterator[str]:
    folder.mkdir()
    with write_items(folder / "items.csv", items).open() as rows:
        (folder / "items.jsonl").write_text("".join(json.dumps(row) + "\n" for row in csv.DictReader(rows)))
    (folder / "config.yaml").write_text(json.dumps(CONFIG | {"annotation_schemes": form.potato_schemes}))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [
        python,
        "-m",
        "gunicorn",
        "-b",
        host,
        "--threads",
        "8",
        "--timeout",
        "600",
        "--keep-alive",
        "600",
    ]
    env = os.environ | {"POTATO_SECRET_KEY": secrets.token_hex(32)}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [*command, "potato.flask_server:create_app('config.yaml')"],
            cwd=folder,
            env=env,
            stdout=log,
            stderr=log,
        ) as server,
    ):
        try:
            while server.poll() is None:
                with suppress(httpx.ConnectError):
                    httpx.get(f"http://{host}/", timeout=600, trust_env=False)
                    break
                time.sleep(0.2)
            yield f"http://{host}"
        finally:
            server.terminate()


async def voter(address: str, form: Form) -> Vote:
    browser = Browser(address)
    await browser.send("POST", "/register", form={"email": secrets.token_hex(6), "pass": "benchmark"})
    page = await browser.send("GET", "/annotate")

    async def vote() -> bool:
        nonlocal page
        if not (shown := INSTANCE.search(page)):
            return False
        await browser.send(
            "POST", "/updateinstance", data={"instance_id": shown[1], "annotations": form.potato_annotations}
        )
        page = await browser.send(
            "POST", "/annotate", data={"action": "next_instance", "instance_id": shown[1]}
        )
        if browser.location:
            page = await browser.send("GET", "/annotate")
        return True

    return vote
