from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("marketplace", "0003_payouts_from_totals")]

    operations = [migrations.RemoveField(model_name="worker", name="paid")]
