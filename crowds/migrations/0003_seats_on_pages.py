from typing import Any

from django.db import migrations
from django.db.models import Count, Max, Q


def move_reserved_seats(apps: Any, editor: Any) -> None:
    pages = apps.get_model("annotation", "Page").objects
    for page_id, reserved in apps.get_model("crowds", "Hit").objects.filter(reserved__gt=0).values_list("page_id", "reserved"):
        pages.filter(id=page_id).update(reserved_seats=reserved)
    apps.get_model("crowds", "Submission").objects.filter(seconds__lt=0).update(seconds=None)


def mark_lettered_hits(apps: Any, editor: Any) -> None:
    apps.get_model("crowds", "Hit").objects.filter(publication__study__kind="pair").update(takes_letters=True)


def recount_imported_seats(apps: Any, editor: Any) -> None:
    """Excluded votes from a file kept their seats, and undoing an exclusion could miscount them."""
    for study in apps.get_model("annotation", "Study").objects.all():
        from_files = study.votes.filter(assignment=None)
        if not from_files.exists():
            continue
        counted = dict(from_files.filter(status="counted").values_list("item_id").annotate(Count("id")))
        ticket = study.pages.aggregate(last=Max("ticket"))["last"]
        pages = study.pages.filter(purpose="work").annotate(taken=Count("assignments", filter=Q(assignments__seated=True)))
        for page in list(pages):
            taken = page.taken + max(counted.get(item, 0) for item in page.item_ids)
            free = max(study.votes_per_item - page.withheld_seats - page.reserved_seats - taken, 0)
            if free != page.free_seats:
                ticket += 1
                study.pages.filter(id=page.id).update(free_seats=free, ticket=ticket)


class Migration(migrations.Migration):
    dependencies = [("crowds", "0002_one_owner"), ("annotation", "0003_fill_states")]
    run_before = [("annotation", "0004_questions")]

    operations = [migrations.RunPython(step) for step in (move_reserved_seats, mark_lettered_hits, recount_imported_seats)]
