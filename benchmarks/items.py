"""The table of items and the next item to adjudicate, over HTTP, in a small study and one of a million votes.

The votes are simulated. Each study has a model's labels, and rulings, flags and comments on some of its items.
"""

import csv
import random
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import django
import httpx

from benchmarks.harness import new_home, serving, turnout, write_items

VOTES_TO_AN_ITEM, WORKERS, TRIES = 3, 2000, 7
FILTERS = [
    "",
    "page={last}",
    "q=tao",
    "q=e&sort=field.text&page={middle}",
    "sort=-disagreement&page={middle}",
    "sort=-id&page={middle}",
    "sort=final.label&page={middle}",
    "sort=vote.label&page={middle}",
    "sort=model.label&page={middle}",
    "sort=-comments",
    *(
        f"only={kind}"
        for kind in ("disputed", "tie", "ruled", "unanswered", "flagged", "commented", "skipped")
    ),
    "only=model_differs&page={middle}",
    "final.label=a",
    "vote.label=b&vote.label=c",
    "field.prior=tao",
    "worker={worker}",
    "q=e&only=disputed&only=known_differs&vote.label=a&sort=-field.prior&page={middle}",
]


def write_votes(folder: Path, votes: int) -> tuple[Path, Path]:
    """A file of votes on made-up tweets, and one of a model's labels."""
    draw, paths = random.Random(votes), (folder / "votes.csv", folder / "model.csv")
    with write_items(folder / "items.csv", votes // VOTES_TO_AN_ITEM).open() as file:
        items = [(row, draw.choice("abc")) for row in csv.DictReader(file)]
    with paths[0].open("w") as by_people, paths[1].open("w") as by_model:
        by_people.write("item,prior,text,worker,label,truth,simulated\n")
        by_model.write("id,label\n")
        for row, truth in items:
            labels = [
                truth if draw.random() < 0.7 else draw.choice("abc") for _ in range(VOTES_TO_AN_ITEM + 1)
            ]
            by_model.write(f"i{row['id']},{labels.pop()}\n")
            for worker, label in zip(draw.sample(range(WORKERS), VOTES_TO_AN_ITEM), labels, strict=True):
                by_people.write(
                    f"i{row['id']},{row['prior']},{row['question']},w{worker},{label},{truth},true\n"
                )
    return paths


def fill(home: Path, name: str, votes: int) -> Any:
    """One item in a hundred gets a ruling, one a flag, one a comment, and one is asked about again."""
    from annotation.models import Comment, Remark, Ruling, Study

    by_people, by_model = write_votes(home, votes)
    turnout("import_votes", name, by_people)
    turnout("import_predictions", name, by_model)
    study = Study.objects.get(name=name)
    ids, workers = list(study.dataset.items.values_list("id", flat=True)), list(study.workers.all())
    Ruling.objects.bulk_create(Ruling(study=study, item_id=id_, answer="a", by="admin") for id_ in ids[::100])
    Comment.objects.bulk_create(
        Comment(study=study, item_id=id_, by="admin", text="Odd") for id_ in ids[1::100]
    )
    Remark.objects.bulk_create(
        Remark(worker=workers[id_ % len(workers)], item_id=id_, flag="broken") for id_ in ids[2::100]
    )
    return ask_again(study, ids[3::100], workers[:VOTES_TO_AN_ITEM])


def ask_again(study: Any, ids: list[int], workers: list[Any]) -> Any:
    """A second round on these items, whose votes take the place of the first's."""
    from annotation.models import Vote
    from annotation.studies.rounds import next_round

    study = next_round(study, among=ids)
    Vote.objects.bulk_create(
        Vote(study=study, round=2, item_id=id_, worker=worker, answers={"label": "a"}, status="counted")
        for id_ in ids
        for worker in workers
    )
    return study


def seconds_for(client: httpx.Client, path: str) -> float:
    started = time.perf_counter()
    client.get(path).raise_for_status()
    return time.perf_counter() - started


def measure(client: httpx.Client, study: Any) -> None:
    from annotation.studies.sharing import Role
    from reports.items.table import Table

    start, pages = f"/studies/{study.name}/", study.dataset.item_count // 50 + 1
    started = time.perf_counter()
    while "data-refresh" in client.get(f"{start}items/").text:
        time.sleep(0.5)
    print(
        f"\n{study.name}: {study.all_votes.count():,} votes, indexed in {time.perf_counter() - started:.1f} s"
    )
    print("median   worst")
    values = {"last": pages, "middle": pages // 5 + 1, "worker": study.workers.first().pseudonym}
    paths = [f"items/?{each.format(**values)}" for each in FILTERS]
    table = Table(study, Role.OWNER)
    ids = table.disputes(table.source("label"))["id"]
    item, ruled = ids[len(ids) // 2], study.all_rulings.first().item_id
    paths += [
        f"items/{item}/?sort=-disagreement",
        "adjudicate/",
        f"adjudicate/{item}/?question=label&last={ruled}",
    ]
    for path in paths:
        times = [1000 * seconds_for(client, start + path) for _ in range(TRIES)]
        print(f"{statistics.median(times):4.0f} ms {max(times):4.0f} ms  {path}", flush=True)


def main() -> None:
    home = new_home()
    turnout("create_token")
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    sizes = {"small": 3000, "big": int(sys.argv[1]) if sys.argv[1:] else 1_000_000}
    studies = [fill(home, name, votes) for name, votes in sizes.items()]
    (login := Client()).force_login(User.objects.get())
    cookies = {"sessionid": login.cookies["sessionid"].value}
    with (
        serving() as address,
        httpx.Client(
            base_url=address, cookies=cookies, timeout=120, trust_env=False, follow_redirects=True
        ) as client,
    ):
        for study in studies:
            measure(client, study)


if __name__ == "__main__":
    main()
