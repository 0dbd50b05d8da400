"""Each console page and API route, over HTTP, with 100 studies and a million votes in one of them."""

import statistics
import sys
import time

import django
import httpx

from benchmarks.harness import new_home, serving, turnout, write_items, write_votes

PAGES = [
    "/",
    "/new/",
    "/people/",
    *(
        f"/studies/big/{tab}"
        for tab in ("", "report/", "review/", "crowds/", "settings/", "people/", "delete/")
    ),
    *(f"/studies/s0/{tab}" for tab in ("", "report/", "preview/")),
    *(f"/datasets/big/{tab}" for tab in ("", "items/", "items/?q=zz", "models/", "design/")),
    *(
        f"/api/{route}"
        for route in ("studies", "datasets/big/items", "studies/big/votes", "studies/big/report")
    ),
]


def fill(votes: int) -> tuple[str, str]:
    """Returns a session and a token."""
    home = new_home()
    turnout("import_votes", "big", write_votes(home / "votes.csv", votes, votes // 200))
    turnout("import_items", "items", write_items(home / "items.csv", 500))
    token = turnout("create_token")["token"]
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from annotation.datasets.storing import find_dataset
    from annotation.models import Study
    from annotation.studies.design import preset
    from annotation.studies.editing import create_study

    for number in range(99):
        create_study(f"s{number}", find_dataset("items"), preset("tweets"))
    # So that the big study stands on the first page of the list.
    Study.objects.filter(name__in=[f"s{n}" for n in range(20, 99)]).update(state="archived")
    client = Client()
    client.force_login(User.objects.get())
    return client.cookies["sessionid"].value, token


def main() -> None:
    session, token = fill(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    headers = {"Cookie": f"sessionid={session}", "Authorization": f"Bearer {token}"}
    with (
        serving() as address,
        httpx.Client(base_url=address, headers=headers, timeout=120, trust_env=False) as client,
    ):
        client.get("/api/studies/big/report")
        for path in PAGES:
            times = []
            for _ in range(7):
                started = time.perf_counter()
                client.get(path).raise_for_status()
                times.append(time.perf_counter() - started)
            print(f"{1000 * statistics.median(times):5.0f} ms  {path}", flush=True)


if __name__ == "__main__":
    main()
