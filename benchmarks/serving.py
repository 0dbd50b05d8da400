"""Votes stored per second through the real worker pages, for Turnout and for Potato in turn.

32 workers each loop "get the next item, submit its answers" for 20 s with no think time: one item to a page, and
three votes to an item. With DATABASE_URL set, Turnout runs on that database, which must be a spare one.
"""

import argparse
import asyncio
import os
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from itertools import product
from pathlib import Path

import django

from benchmarks import potato
from benchmarks.forms import FORMS, Form
from benchmarks.harness import new_home, serving, turnout, write_items
from benchmarks.load import Browser, measure

WORKERS, ARRIVALS = 32, 500
ONE = FORMS["one question"]
ASSIGNMENT = re.compile(r'name="assignment" value="(\d+)"')


async def arrive(address: str, link: str) -> tuple[Browser, str, str]:
    browser = Browser(address)
    await browser.send("GET", link)
    await browser.send("POST", link, form={"start": "1"})
    path = browser.location
    return browser, path, await browser.send("GET", path)


async def voter(address: str, link: str, path: str = "", form: Form = ONE) -> Callable[[], Awaitable[bool]]:
    browser = Browser(address)
    browser, path, page = (
        (browser, path, await browser.send("GET", path)) if path else await arrive(address, link)
    )

    async def vote() -> bool:
        nonlocal page
        if held := ASSIGNMENT.search(page):
            page = await browser.send("POST", path, form={"assignment": held[1], **form.fields})
        return bool(held)

    return vote


def make_study(home: Path, items: int, form: Form = ONE) -> tuple[str, str]:
    name = f"s{items}-{secrets.token_hex(3)}"
    turnout("import_items", name, write_items(home / "items.csv", items))
    (file := home / "study.toml").write_text(form.study_file or "")
    source = ["--file", file] if form.study_file else ["--preset", "tweets"]
    return name, turnout("create_study", name, "--dataset", name, *source, "--items-per-page", 1)["path"]


def make_veteran(name: str, pages: int) -> str:
    """The address of a worker who has done so many pages."""
    from annotation import sql
    from annotation.studies.editing import find_study
    from annotation.work.workers import admit, work_path

    worker = admit(find_study(name), "link", "veteran", simulated=True, cursor=pages, pages_done=pages)
    done = f"annotation_page p WHERE p.study_id = {worker.study_id} AND p.ticket <= {pages}"
    sql.execute(
        f"""INSERT INTO annotation_assignment
            (study_id, page_id, worker_id, state, seated, draws, leased_at, expires_at)
            SELECT study_id, id, {worker.id}, 'submitted', TRUE, '[""]', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP
            FROM {done}"""
    )
    sql.execute(
        f"UPDATE annotation_page SET free_seats = 2 WHERE id IN (SELECT id FROM {done}) AND free_seats = 3"
    )
    return work_path(worker)


async def all_at_once(address: str, link: str) -> str:
    started = time.perf_counter()
    arrived = await asyncio.gather(*(arrive(address, link) for _ in range(ARRIVALS)))
    served = sum(bool(ASSIGNMENT.search(page)) for _, _, page in arrived)
    return (
        f"{served} of {ARRIVALS} who arrived at once had a page within {time.perf_counter() - started:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--potato", metavar="PYTHON", help="a Python that has potato-annotation and gunicorn")
    parser.add_argument("--items", type=int, nargs="+", default=[5000, 50_000, 1_000_000])
    parser.add_argument("--seconds", type=float, default=20)
    options, home = parser.parse_args(), new_home()
    for items, (title, form) in product(options.items, FORMS.items()):
        if options.potato and items <= 50_000:
            with potato.serving(options.potato, home / f"potato-{items}-{title[:3]}", items, form) as address:
                result = measure([potato.voter(address, form) for _ in range(WORKERS)], options.seconds)
                print(f"Potato, {items:,} items, {title}: {result}", flush=True)
    django.setup()
    from annotation.models import Vote

    turnout_on = "Turnout on " + ("PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite")
    with serving() as address:
        time.sleep(5)  # The Celery workers are still starting.
        for items, (title, form) in product(options.items, reversed(FORMS.items())):
            name, link = make_study(home, items, form)
            result = measure([voter(address, link, form=form) for _ in range(WORKERS)], options.seconds)
            assert Vote.objects.filter(study__name=name).count() == result.votes, (
                "an acknowledged vote is missing"
            )
            print(f"{turnout_on}, {items:,} items, {title}: {result}", flush=True)
        if items > 200_000:
            for who, path in (
                ("A new worker", ""),
                ("A worker who has done 100,000 pages", make_veteran(name, 100_000)),
            ):
                print(
                    f"{who}, alone: {measure([voter(address, link, path)], options.seconds / 4)}", flush=True
                )
        print(asyncio.run(all_at_once(address, make_study(home, 5000)[1])))


if __name__ == "__main__":
    main()
