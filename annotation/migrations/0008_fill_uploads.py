"""The votes that a study had imported before uploads were recorded become one upload."""

from typing import Any

from django.db import migrations
from django.db.models import Count


def brought(study: Any) -> dict[str, Any]:
    """The title and the known labels that came with the file that made a study."""
    if not study.imported:
        return {}
    truths = study.dataset.items.exclude(truth="").values_list("id", "truth")
    return {
        "title": study.title if study.title.startswith("Votes from ") else "",
        "truths": {str(item): truth for item, truth in truths},
    }


def fill_uploads(apps: Any, editor: Any) -> None:
    for study in apps.get_model("annotation", "Study").objects.select_related("dataset"):
        votes = study.votes.filter(assignment=None)
        counts = votes.aggregate(
            vote_count=Count("id"), worker_count=Count("worker", distinct=True), item_count=Count("item", distinct=True)
        )
        if counts["vote_count"]:
            rejections = list(study.imported_rejections.values_list("digest", flat=True))
            upload = study.uploads.create(added=counts["vote_count"], rejections=rejections, **counts, **brought(study))
            votes.update(upload=upload)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_uploads")]

    operations = [migrations.RunPython(fill_uploads)]
