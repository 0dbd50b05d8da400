from typing import Any

from django.db import migrations


def record_totals(apps: Any, editor: Any) -> None:
    for worker in apps.get_model("marketplace", "Worker").objects.filter(paid__gt=0):
        worker.payouts.create(amount=worker.paid, earned=worker.paid, state="paid")


class Migration(migrations.Migration):
    dependencies = [("marketplace", "0002_one_owner")]

    operations = [migrations.RunPython(record_totals)]
