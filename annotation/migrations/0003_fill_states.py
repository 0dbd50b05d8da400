import hashlib
import re
from typing import Any

from django.db import migrations
from django.db.models import F, Max, Q
from django.utils.crypto import salted_hmac

OWNER = 3


def mark_sources(apps: Any, editor: Any) -> None:
    for dataset in apps.get_model("annotation", "Dataset").objects.all():
        if dataset.settings == {"made_from": "votes"}:
            dataset.source = "votes"
            dataset.studies.filter(drawing={}).update(imported=True)
        elif set(dataset.settings) - {"columns", "context"}:
            dataset.source = "posts"
        dataset.save(update_fields=["source"])


def mirror_pairs(apps: Any, editor: Any) -> None:
    Item = apps.get_model("annotation", "Item")
    last = apps.get_model("annotation", "Assignment").objects.aggregate(id=Max("id"))["id"] or 0
    apps.get_model("annotation", "Study").objects.filter(kind="pair").update(last_lettered_assignment=last)
    mirrored = []
    of_tables = Item.objects.filter(Q(dataset=None) | Q(dataset__kind="pairs", dataset__source="table"))
    for item_id, key, options in of_tables.values_list("id", "key", "options").iterator():
        digests = [hashlib.sha256(f"{key}\n{option['text']}".encode()).digest() for option in options]
        if digests and digests[0] > digests[1]:
            mirrored.append(item_id)
    for start in range(0, len(mirrored), 900):
        Item.objects.filter(id__in=mirrored[start : start + 900]).update(mirrored=True)


def mark_work(apps: Any, editor: Any) -> None:
    workers = apps.get_model("annotation", "Worker").objects
    workers.filter(stage="consent").update(stage="instructions")
    workers.filter(pseudonym__startswith="erased-", outside_id=F("pseudonym"), blocked=True).update(erased=True)
    assignments = apps.get_model("annotation", "Assignment").objects
    assignments.filter(state="skipped").update(was_skipped=True)
    votes = apps.get_model("annotation", "Vote").objects
    with_file_votes = votes.filter(assignment=None).values("worker_id")
    assignments.filter(state="submitted", votes=None, worker__in=with_file_votes).update(state="imported", seated=False)
    barred = Q(worker__blocked=True) | Q(worker__page_limit=0, worker__finished=False)
    assignments.filter(barred, withdrawn="", votes__status="late").update(withdrawn="late")
    votes.filter(seconds__lt=0).update(seconds=None)


def give_pseudonyms(apps: Any, editor: Any) -> None:
    """Workers from a file went by the names in it, in exports and in the audit log."""
    for study in apps.get_model("annotation", "Study").objects.all():
        renamed = {}
        for worker in study.workers.filter(pseudonym=F("outside_id"), erased=False):
            if not re.fullmatch(r"w-[0-9a-f]{12}|simulated-[0-9a-f]{6}", worker.pseudonym):
                digest = salted_hmac("pseudonym", f"import:{worker.outside_id}", algorithm="sha256").hexdigest()
                worker.pseudonym = renamed[worker.outside_id] = f"w-{digest[:12]}"
                worker.save(update_fields=["pseudonym"])
        for event in study.events.filter(what__regex=r"^(Exclude|Include|Block|Unblock): ") if renamed else []:
            action, _, names = event.what.partition(": ")
            event.what = f"{action}: {', '.join(renamed.get(name, name) for name in names.split(', '))}"
            event.save(update_fields=["what"])


def adopt_clones(apps: Any, editor: Any) -> None:
    """A study that someone made from a dataset that was lent to them now has the lenders as owners too."""
    for study in apps.get_model("annotation", "Study").objects.select_related("dataset").order_by("id"):
        made = study.events.filter(what__startswith="Made ").order_by("id").first()
        maker = made and study.members.filter(user__username=made.by, user__is_superuser=False).first()
        earlier = study.dataset.studies.filter(id__lt=study.id).order_by("id")
        if not maker or maker.user_id == study.dataset.owner_id or not earlier.exists():
            continue
        study.parent = earlier.filter(members__user_id=maker.user_id).first() or earlier.first()
        study.save(update_fields=["parent"])
        owners = study.parent.members.filter(role=OWNER).values_list("user_id", flat=True)
        for user_id in filter(None, {*owners, study.dataset.owner_id}):
            study.members.update_or_create(user_id=user_id, defaults={"role": OWNER})


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_one_owner")]

    operations = [
        migrations.RunPython(step) for step in (mark_sources, mirror_pairs, mark_work, give_pseudonyms, adopt_clones)
    ]
