"""The votes that a study had imported before uploads were recorded become one upload."""

from typing import Any

from django.db import migrations
from django.db.models import Count


def fill_uploads(apps: Any, editor: Any) -> None:
    for study in apps.get_model("annotation", "Study").objects.select_related("dataset"):
        votes = study.votes.filter(assignment=None)
        counts = votes.aggregate(
            vote_count=Count("id"), worker_count=Count("worker", distinct=True), item_count=Count("item", distinct=True)
        )
        if counts["vote_count"]:
            rejections = list(study.imported_rejections.values_list("digest", flat=True))
            votes.update(upload=study.uploads.create(added=counts["vote_count"], rejections=rejections, **counts))


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_uploads")]

    operations = [migrations.RunPython(fill_uploads)]
