"""Publishing 2,000 HITs to the built-in marketplace, and syncing their 10,000 assignments."""

import django

from benchmarks.harness import new_home, serving, turnout, write_items

PAGES, VOTES = 2000, 5


def do_all_hits() -> None:
    """Through the marketplace's own functions: only the publisher's side is being timed."""
    django.setup()
    from django.db import transaction

    from marketplace import working
    from marketplace.accounts import invite
    from marketplace.models import HitType

    hit_type = HitType.objects.get()
    for number in range(VOTES):
        worker = invite(f"simulated-{number}")
        worker.country = "US"
        worker.save()
        with transaction.atomic():
            while assignment := working.accept(worker, hit_type):
                working.submit(assignment.code, {f"q{place}": ["RQ"] for place in (1, 2, 3)})


def main() -> None:
    home = new_home()
    turnout("import_items", "items", write_items(home / "items.csv", PAGES * 3))
    design = ["--preset", "tweets", "--items-per-page", 3, "--votes-per-item", VOTES]
    turnout("create_study", "study", "--dataset", "items", *design)
    with serving():
        print(
            "Published {published:,} HITs in {seconds:.1f} s".format(
                **turnout("publish", "study", "--crowd", "mturk", "--yes")
            )
        )
    do_all_hits()
    with serving("--no-workers"):
        synced = turnout("sync", "study")
        print(f"Synced {synced['votes'] // 3:,} assignments in {synced['seconds']:.1f} s")


if __name__ == "__main__":
    main()
