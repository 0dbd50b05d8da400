"""A study that is under way goes on handing its pages to whoever comes first."""

from typing import Any

from django.db import migrations


def keep_first_come(apps: Any, editor: Any) -> None:
    under_way = apps.get_model("annotation", "Study").objects.filter(workers__isnull=False).distinct()
    for study in under_way:
        apps.get_model("annotation", "Team").objects.create(study=study, shares_equally=False)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0013_team")]

    operations = [migrations.RunPython(keep_first_come)]
